"""Text that remembers where each of its characters came from."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

Span = tuple[int, int]  # the start and end of a slice, as in text[start:end]


@dataclass(frozen=True)
class Traced:
    """A text and, for each of its characters, the span of the raw text that it came from."""

    text: str
    spans: list[Span]

    def __getitem__(self, part: slice) -> "Traced":
        return Traced(self.text[part], self.spans[part])


def trace(text: str) -> Traced:
    """Raw text, in which each character comes from itself."""
    return Traced(text, [(index, index + 1) for index in range(len(text))])


def source(traced: Traced, start: int, end: int) -> Span:
    """The smallest span of the raw text that covers all that traced[start:end] came from."""
    spans = traced.spans[start:end]
    return min(left for left, _ in spans), max(right for _, right in spans)


Edit = tuple[str, Span]  # a bit of new text, and the span of the old text that it stands for


def character_edits(text: str, change: Callable[[str], str]) -> list[Edit]:
    """The edits of a change that treats each character by itself."""
    return [(change(character), (at, at + 1)) for at, character in enumerate(text)]


def rewrite(traced: Traced, edits: Iterable[Edit]) -> Traced:
    """Join the edits into a new text whose characters still point into the raw text."""
    texts = []
    spans = []
    for text, (start, end) in edits:
        texts.append(text)
        spans += [source(traced, start, end)] * len(text)
    return Traced("".join(texts), spans)
