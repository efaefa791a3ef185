"""Pre-tokenizers cut text into words. No token ever crosses a cut."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import ClassVar, Literal

import regex

from minitok.compat.scripts import script_of
from minitok.core.byte_fallback import mark_spaces
from minitok.core.byte_level import GPT2_WORD, STAND_IN, to_stand_ins
from minitok.core.cutting import cut_in_turn, join_stretches, label_stretches
from minitok.core.oniguruma import find_spans
from minitok.core.spans import Span, Traced, character_edits, rewrite, source, trace
from minitok.core.words import WORD
from minitok.errors import MinitokError
from minitok.fast.text import find_all
from minitok.shared.alignment import follow_own
from minitok.shared.arguments import describe, require_many, require_text
from minitok.shared.patterns import Regex, compile_pattern
from minitok.shared.stage import Chain, Stage, one_character

__all__ = [
    "BertPreTokenizer",
    "ByteLevel",
    "CharDelimiterSplit",
    "Digits",
    "FixedLength",
    "Metaspace",
    "PreTokenizer",
    "Punctuation",
    "Sequence",
    "Split",
    "UnicodeScripts",
    "Whitespace",
    "WhitespaceSplit",
]

Behavior = Literal["removed", "isolated", "merged_with_previous", "merged_with_next", "contiguous"]
PrependScheme = Literal["always", "first", "never"]

PUNCTUATION = r"\p{P}$+<=>^`|~"  # Unicode calls these nine ASCII marks symbols
PUNCTUATION_MARK = regex.compile(f"[{PUNCTUATION}]")
DIGIT = regex.compile(r"\p{N}")


def _cut(text: str, pattern: regex.Pattern[str], behavior: str, invert: bool = False) -> list[Span]:
    stretches = label_stretches(find_spans(pattern, text), len(text))
    if invert:
        stretches = [(start, end, not found) for start, end, found in stretches]
    return join_stretches(stretches, behavior)


def _prefixed(traced: Traced, text: str) -> Traced:
    """Give `text` the spans of `traced`. Any extra prefix borrows the first character's span."""
    return Traced(text, traced.spans[:1] * (len(text) - len(traced.text)) + traced.spans)


class PreTokenizer(Stage):
    """The base of all pre-tokenizers. One of your own needs only `pre_tokenize_str`."""

    def pre_tokenize_str(self, sequence: str) -> list[tuple[str, Span]]:
        """Each word, with its span in the text."""
        words = self._trace(trace(require_text(sequence))) if sequence != "" else []
        return [(word.text, source(word, 0, len(word.text))) for word in words]

    def _spans(self, text: str) -> list[Span]:
        raise self._lacks("pre_tokenize_str")

    def _apply(self, text: str) -> list[str]:
        """Cut a text that is not empty."""
        return [text[start:end] for start, end in self._spans(text)]

    def _trace(self, traced: Traced) -> list[Traced]:
        """As `_apply`, keeping spans."""
        return [traced[start:end] for start, end in self._spans(traced.text)]

    def _run(self, text: str) -> list[str]:
        """As `_apply`, but through a subclass's own method if it has one."""
        if not self._overrides("pre_tokenize_str"):
            return self._apply(text)
        return [word for word, _ in self._own_words(text)]

    def _follow(self, traced: Traced) -> list[Traced]:
        """As `_run`, keeping spans."""
        if not self._overrides("pre_tokenize_str"):
            return self._trace(traced)
        words = self._own_words(traced.text)
        return [follow_own(traced[start:end], word) for word, (start, end) in words]

    def _own_words(self, text: str) -> Iterator[tuple[str, Span]]:
        """The words that a subclass's own `pre_tokenize_str` gives, checked, with their spans."""
        name = f"What {type(self).__name__}.pre_tokenize_str returns"
        for item in require_many(self.pre_tokenize_str(text), name):
            match item:
                case (str(word), (int(start), int(end))) if 0 <= start <= end <= len(text):
                    start = min(start, len(text) - 1)  # an empty span borrows a neighbour
                    if require_text(word, name):
                        yield word, (start, max(end, start + 1))
                case _:
                    raise MinitokError(
                        f"{name} must be a list of (word, (start, end)), with each span inside "
                        f"the text. It holds {describe(item)}."
                    )


class _Matches(PreTokenizer):
    """The words are the matches of a fixed pattern."""

    _word: ClassVar[regex.Pattern[str]]

    def _spans(self, text: str) -> list[Span]:
        return [match.span() for match in self._word.finditer(text)]

    def _apply(self, text: str) -> list[str]:
        return find_all(self._word, text)


class Whitespace(_Matches):
    """Runs of word characters, and runs of punctuation. White space is dropped."""

    _word = WORD


class WhitespaceSplit(_Matches):
    """Whatever lies between white space."""

    _word = regex.compile(r"\S+")


class BertPreTokenizer(_Matches):
    """Cut at white space, and make each punctuation mark a word of its own."""

    _word = regex.compile(rf"[{PUNCTUATION}]|[^\s{PUNCTUATION}]+")


@dataclass
class Split(PreTokenizer):
    """Cut at a literal string or a `Regex`. With `invert`, at whatever does not match."""

    pattern: str | Regex
    behavior: Behavior
    invert: bool = False

    @cached_property
    def _compiled(self) -> regex.Pattern[str]:
        return compile_pattern(self.pattern)

    def _spans(self, text: str) -> list[Span]:
        return _cut(text, self._compiled, self.behavior, self.invert)

    def _apply(self, text: str) -> list[str]:
        if self.behavior == "isolated":  # the patterns of GPT-4 and its like match everything
            words = [match[0] for match in self._compiled.finditer(text)]
            if all(words) and sum(map(len, words)) == len(text):
                return words
        return super()._apply(text)


@dataclass
class CharDelimiterSplit(PreTokenizer):
    """Cut at one character, and drop it."""

    delimiter: str = one_character()

    def _spans(self, text: str) -> list[Span]:
        return _cut(text, compile_pattern(self.delimiter), "removed")


@dataclass
class Punctuation(PreTokenizer):
    """Cut at each punctuation mark."""

    behavior: Behavior = "isolated"

    def _spans(self, text: str) -> list[Span]:
        return _cut(text, PUNCTUATION_MARK, self.behavior)


@dataclass
class Digits(PreTokenizer):
    """Cut numbers off from other text, and optionally into single digits."""

    individual_digits: bool = False

    def _spans(self, text: str) -> list[Span]:
        return _cut(text, DIGIT, "isolated" if self.individual_digits else "contiguous")


@dataclass
class FixedLength(PreTokenizer):
    """Cut after every `length` characters."""

    length: int = 5

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.length:
            raise MinitokError("FixedLength's length must be at least 1.")

    def _spans(self, text: str) -> list[Span]:
        return list(pairwise([*range(0, len(text), self.length), len(text)]))


class UnicodeScripts(PreTokenizer):
    """Cut where the script changes. Spaces stay with what is before them, or are dropped."""

    def _spans(self, text: str) -> list[Span]:
        starts, current = [], None
        for at, script in enumerate(map(script_of, text)):
            if script not in (None, current):
                starts.append(at)
                current = script
        return list(pairwise([*starts, len(text)]))


@dataclass
class ByteLevel(PreTokenizer):
    """Cut as GPT-2 does, and write each UTF-8 byte as its printable stand-in."""

    add_prefix_space: bool = True
    trim_offsets: bool = True  # stored in the file, but only the processor of this name acts on it
    use_regex: bool = True

    @staticmethod
    def alphabet() -> list[str]:
        """The 256 stand-ins, for a trainer's `initial_alphabet`."""
        return sorted(STAND_IN.values())

    def _spaced(self, text: str) -> str:
        return " " + text if self.add_prefix_space and not text.startswith(" ") else text

    def _spans(self, text: str) -> list[Span]:
        return find_spans(GPT2_WORD, text) if self.use_regex else [(0, len(text))]

    def _apply(self, text: str) -> list[str]:
        return list(map(to_stand_ins, super()._apply(self._spaced(text))))

    def _trace(self, traced: Traced) -> list[Traced]:
        words = super()._trace(_prefixed(traced, self._spaced(traced.text)))
        return [rewrite(word, character_edits(word.text, to_stand_ins)) for word in words]


@dataclass
class Metaspace(PreTokenizer):
    """Write spaces as a visible marker, and cut in front of each."""

    replacement: str = one_character("▁")
    prepend_scheme: PrependScheme = "always"
    split: bool = True

    @cached_property
    def _marker(self) -> regex.Pattern[str]:
        return compile_pattern(self.replacement)

    def _marked(self, text: str, at_start: bool) -> str:
        if self.prepend_scheme == "always" or (self.prepend_scheme == "first" and at_start):
            return mark_spaces(text, self.replacement)
        return text.replace(" ", self.replacement)

    def _spans(self, text: str) -> list[Span]:
        return _cut(text, self._marker, "merged_with_next") if self.split else [(0, len(text))]

    def _apply(self, text: str) -> list[str]:
        marked = self._marked(text, at_start=True)
        if not self.split or marked.rfind(self.replacement) <= 0:
            return [marked]
        first, *others = marked.split(self.replacement)
        words = [self.replacement + word for word in others]
        return [first, *words] if first else words

    def _trace(self, traced: Traced) -> list[Traced]:
        marked = self._marked(traced.text, at_start=traced.spans[0][0] == 0)
        return super()._trace(_prefixed(traced, marked))


@dataclass
class Sequence(Chain[PreTokenizer], PreTokenizer):
    """Several pre-tokenizers, each cutting the words of the one before."""

    pretokenizers: Iterable[PreTokenizer]

    def _apply(self, text: str) -> list[str]:
        return cut_in_turn(text, [member._run for member in self])

    def _trace(self, traced: Traced) -> list[Traced]:
        words = [traced]
        for member in self:
            words = [part for word in words for part in member._follow(word)]
        return words
