"""Given with chapter 8: the options that real files give to their added tokens."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import regex

Entries = Sequence[Mapping[str, Any]]
Parts = list[tuple[str, bool]]  # each with whether it is an added token
Split = Callable[[str, list[str]], Parts]
SPACE_AT_END = regex.compile(r"\s+\Z", regex.REVERSE)


def split_and_strip(split: Split, text: str, entries: Entries) -> Parts:
    """A token with `lstrip`, such as RoBERTa's <mask>, swallows the white space before it."""
    lstrip = {entry["content"]: entry.get("lstrip") for entry in entries}
    parts = split(text, [token for token in lstrip if token in text])
    for at, (part, is_added) in enumerate(parts[:-1]):
        next_part, _ = parts[at + 1]
        if not is_added and lstrip[next_part]:
            parts[at] = (SPACE_AT_END.sub("", part), False)
    return parts


def split_with_options(split: Split, text: str, entries: Entries) -> Parts:
    """As in Hugging Face, the `normalized` tokens are looked for only between the others."""
    first = [entry for entry in entries if not entry.get("normalized")]
    second = [entry for entry in entries if entry.get("normalized")]
    parts = []
    for part, is_added in split_and_strip(split, text, first):
        if is_added or not second:
            parts.append((part, is_added))
        else:
            parts += split_and_strip(split, part, second)
    return parts


def with_earlier_entries(new: Any, old: Any) -> Any:
    """One `added_tokens` stage with the entries of both, and one entry for each id."""
    by_id = {entry["id"]: entry for entry in [*getattr(old, "entries", []), *new.entries]}
    return replace(old if hasattr(old, "entries") else new, entries=list(by_id.values()))
