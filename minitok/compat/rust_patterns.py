"""Compatibility: the patterns of `tiktoken`, which are in Rust's dialect."""

import regex

from minitok.core.case_folding import SEVERAL
from minitok.core.oniguruma import ESCAPE, compile_oniguruma
from minitok.errors import MinitokError, raising_minitok_error

RUST_ITEM = regex.compile(
    rf"(?P<atom>{ESCAPE}|(?P<set>\[\^?\]?(?:\\.|(?&set)|[^\]])*+\])|\(\?[a-zA-Z-]+|.)"
    r"(?P<possessive>\{\d+,?\d*\}\+)?",
    regex.DOTALL,
)


@raising_minitok_error
def from_rust(pattern: str) -> str:
    """Translate a `tiktoken` pattern, which is in Rust's dialect, into Oniguruma's."""

    def translated(match: regex.Match[str]) -> str:
        atom, repeat = match["atom"], match["possessive"]
        if regex.match(r"\(\?[i-]*[^i-]|\[.*\[:", atom) or (repeat and atom == ")"):
            raise MinitokError(f"{match[0]} is not supported in the pattern. Write it another way.")
        atom = {"^": r"\A", "$": r"\z"}.get(atom, atom)
        return f"(?>{atom}{repeat[:-1]})" if repeat else atom

    result = RUST_ITEM.sub(translated, pattern)
    if SEVERAL in compile_oniguruma(result).pattern:
        raise MinitokError(
            "Under (?i), this pattern lets one character match several, as ß does ss, in "
            "tokenizer.json but not in tiktoken. Write the cases out, as in [sS][sS]."
        )
    return result
