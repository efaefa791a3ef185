"""What pre-tokenizers do to text: find the delimiters, then decide who keeps them."""

from collections.abc import Callable, Iterable

import regex

from .spans import Span

Stretch = tuple[int, int, bool]  # a start, an end, and whether this stretch is a delimiter


def label_stretches(matches: Iterable[Span], length: int) -> list[Stretch]:
    """Cover a text of this length with the matches and the gaps between them."""
    stretches = []
    position = 0
    for start, end in matches:
        if position < start:
            stretches.append((position, start, False))
        stretches.append((start, end, True))
        position = end
    if position < length:
        stretches.append((position, length, False))
    return stretches


# Given whether the previous stretch and this one are delimiters: do the two stay together?
STAY_TOGETHER: dict[str, Callable[[bool, bool], bool]] = {
    "removed": lambda previous, this: False,
    "isolated": lambda previous, this: False,
    "merged_with_previous": lambda previous, this: this and not previous,
    "merged_with_next": lambda previous, this: previous and not this,
    "contiguous": lambda previous, this: previous == this,
}


def join_stretches(stretches: Iterable[Stretch], behavior: str) -> list[Span]:
    """The spans of the words, with each delimiter placed as the behaviour says."""
    spans: list[Span] = []
    previous = False
    for start, end, is_delimiter in stretches:
        if spans and STAY_TOGETHER[behavior](previous, is_delimiter):
            spans[-1] = (spans[-1][0], end)
        elif not (is_delimiter and behavior == "removed"):
            spans.append((start, end))
        previous = is_delimiter
    return [(start, end) for start, end in spans if start < end]


def split(text: str, pattern: str, behavior: str) -> list[str]:
    """Split the text at the delimiters that the pattern finds."""
    matches = [match.span() for match in regex.finditer(pattern, text)]
    spans = join_stretches(label_stretches(matches, len(text)), behavior)
    return [text[start:end] for start, end in spans]


def split_digits(text: str) -> list[str]:
    """Make each digit a word of its own."""
    return regex.findall(r"\p{N}|\P{N}+", text)


def cut_in_turn(text: str, steps: Iterable[Callable[[str], list[str]]]) -> list[str]:
    """Let each pre-tokenizer split the words that the one before it gave."""
    words = [text]
    for step in steps:
        parts = []
        for word in words:
            parts += step(word)
        words = parts
    return words


class PreTokenizers:
    """Several pre-tokenizers as one."""

    def __init__(self, steps: list[Callable[[str], list[str]]]) -> None:
        self.steps = steps

    def __call__(self, text: str) -> list[str]:
        return cut_in_turn(text, self.steps)
