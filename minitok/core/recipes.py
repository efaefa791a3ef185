"""Given with chapter 1: training a tokenizer with one id for each character, or for each word."""

from collections.abc import Iterable

from .tokenizer import Tokenizer
from .vocabulary import Vocabulary, build_vocabulary
from .words import count_words, split_words


def character_tokenizer(texts: Iterable[str]) -> Tokenizer:
    """Train a tokenizer that has an id for each character of these texts."""
    ids = build_vocabulary(count_words(texts, list), ["[UNK]"])
    return Tokenizer(Vocabulary(ids), "[UNK]", pre_tokenizer=list)


def word_tokenizer(texts: Iterable[str], size: int | None = None) -> Tokenizer:
    """Train a tokenizer that has an id for each of the most common words."""
    ids = build_vocabulary(count_words(texts, split_words), ["[UNK]"], size)
    return Tokenizer(Vocabulary(ids), "[UNK]", pre_tokenizer=split_words, decoder=" ".join)
