"""Given with chapter 7: finding the edits of a stage that is only a function from text to text."""

from collections.abc import Callable
from difflib import SequenceMatcher

import regex

from .spans import Edit


def cluster_edits(text: str, change: Callable[[str], str]) -> list[Edit]:
    """The edits of a change that may join a letter to its marks."""
    return [(change(cluster[0]), cluster.span()) for cluster in regex.finditer(r"\X", text)]


def compared_edits(text: str, changed: str) -> list[Edit]:
    """The edits of any change, guessed by reading the old and the new text side by side."""
    edits = []
    at = new_at = 0  # how far we have read in each
    while new_at < len(changed):
        taken = written = 1  # how many characters of each this edit covers
        if text[at : at + 1] != changed[new_at]:
            ahead = SequenceMatcher(None, text[at : at + 100], changed[new_at : new_at + 100])
            match = ahead.get_matching_blocks()[0]  # where the two agree again
            if match.a != match.b:  # if it is as far in both, the characters pair off one by one
                taken, written = match.a, match.b
        start = min(at, len(text) - 1)
        end = max(at + taken, start + 1)  # inserted text borrows the span of a neighbour
        edits.append((changed[new_at : new_at + written], (start, end)))
        at += taken
        new_at += written
    return edits


def guess_edits(text: str, change: Callable[[str], str]) -> list[Edit]:
    """The edits of a change that does not treat each character separately."""
    changed = change(text)
    edits = cluster_edits(text, change)
    if "".join([new for new, _ in edits]) == changed:
        return edits
    return compared_edits(text, changed)
