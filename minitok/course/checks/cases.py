"""Small random inputs for checks. Few letters, so that repeats and ties are common."""

from itertools import pairwise
from random import Random

from minitok.core import bpe
from minitok.core.bpe import Pair, Word
from minitok.core.spans import Span

MIXED = "ab Z\n.1é你😀"  # characters of 1, 2, 3 and 4 bytes


def text(random: Random, letters: str = "abc", longest: int = 7) -> str:
    """A text of 1 to `longest` characters, drawn from `letters`."""
    return "".join(random.choices(letters, k=random.randint(1, longest)))


def counts(random: Random) -> dict[str, int]:
    """A few words, each with how often it occurs."""
    return {text(random): random.randint(1, 4) for _ in range(random.randint(1, 4))}


def word(random: Random) -> Word:
    """A word as a tuple of tokens, some of which may be merged already."""
    return tuple(random.choices(["a", "a", "b", "c", "ab"], k=random.randint(1, 6)))


def words(random: Random) -> dict[Word, int]:
    """A few words as tuples of tokens, each with how often it occurs."""
    return {word(random): random.randint(1, 4) for _ in range(random.randint(1, 3))}


def pair(random: Random) -> Pair:
    return random.choice(["a", "b", "ab"]), random.choice(["a", "b", "c"])


def merges(random: Random) -> list[Pair]:
    """The merges that BPE learns from a few random words."""
    corpus = counts(random) | counts(random)
    _, learned = bpe.train_bpe(corpus, bpe.starting_vocabulary(corpus), random.randint(4, 9))
    return learned


def matches(random: Random) -> list[Span]:
    """Some spans within a text of 8 characters, in order and not overlapping."""
    cuts = sorted(random.sample(range(9), random.randint(2, 6)))
    return [span for span in pairwise(cuts) if random.random() < 0.6]


def in_twos(text: str) -> list[str]:
    """(a function that splits after every two characters)"""
    return [text[at : at + 2] for at in range(0, len(text), 2)]
