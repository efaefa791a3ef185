"""Splitting texts into words, and counting them."""

from collections import Counter
from collections.abc import Callable, Iterable

import regex

WORD = regex.compile(r"\w+|[^\w\s]+")


def split_words(text: str) -> list[str]:
    """Runs of letters, digits and underscores, and runs of other signs. White space is dropped."""
    return WORD.findall(text)


def count_words(texts: Iterable[str], split: Callable[[str], list[str]]) -> Counter[str]:
    """Split each text, and count the words."""
    if isinstance(texts, str):
        raise ValueError("Training takes a list of texts. Write [text].")
    counts: Counter[str] = Counter()
    for text in texts:
        counts.update(split(text))
    return counts
