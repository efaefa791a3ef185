"""What `Split` and `Replace` look for: a literal string, or a `Regex`."""

from dataclasses import dataclass, field

import regex

from minitok.core.oniguruma import compile_oniguruma
from minitok.errors import raising_minitok_error
from minitok.shared.arguments import require_text

LEADING_SPACE = regex.compile(r"\s*")  # str.strip would also take U+001C to U+001F
TRAILING_SPACE = regex.compile(r"\s*", regex.REVERSE)


@dataclass(frozen=True)
class Regex:
    """A regular expression in the dialect of tokenizer.json, which is Oniguruma's."""

    pattern: str
    _compiled: regex.Pattern[str] = field(init=False, repr=False, compare=False)

    @raising_minitok_error
    def __post_init__(self) -> None:
        vars(self)["_compiled"] = compile_oniguruma(require_text(self.pattern, "The pattern"))


def compile_pattern(pattern: str | Regex) -> regex.Pattern[str]:
    return pattern._compiled if isinstance(pattern, Regex) else regex.compile(regex.escape(pattern))


def escape(text: str) -> str:
    """A pattern in Oniguruma's dialect for just this text."""
    return regex.sub(r"[\\^$.|?*+()\[\]{}]", r"\\\g<0>", text)
