"""Joining lines into whole texts, and splitting texts that are too long."""

import re
from collections.abc import Iterable, Iterator

LONGEST_LINE = 2_000  # characters to search for the end of a line
# A split comes before the whitespace, so that a newline stays with the indentation after it.
LINE_END = re.compile(r"(?<=\S)[^\S\n]*\n\s*\S")
WORD_END = re.compile(r"(?<=\S)\s")


def split_point(text: str, size: int) -> int | None:
    """The first good place to split after `size` characters, or None if the text is too short."""
    limit = size + LONGEST_LINE
    if found := LINE_END.search(text, size, limit):
        return found.start()
    if len(text) <= limit:
        return None
    found = WORD_END.search(text, size, limit)
    return found.start() if found else limit


def passages(parts: Iterable[str], size: int) -> Iterator[str]:
    """The parts joined into one text, which is split about every `size` characters."""
    text = ""
    for part in parts:
        text += part
        while end := split_point(text, size):
            yield text[:end]
            text = text[end:]
    if text:
        yield text
