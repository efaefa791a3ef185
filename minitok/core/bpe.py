"""Byte-pair encoding in its plainest form: learning merges, then applying them."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

import regex

from .tokenizer import Tokenizer
from .unknown import NoTokenError
from .vocabulary import Vocabulary
from .words import count_words

Word = tuple[str, ...]  # a word as it is split so far, such as ("l", "o", "w")
Pair = tuple[str, str]  # two tokens that stand side by side


def spell(counts: Mapping[str, int]) -> dict[Word, int]:
    """Split each word into single characters, and keep its count."""
    return {tuple(word): count for word, count in counts.items()}


def count_pairs(words: Mapping[Word, int]) -> Counter[Pair]:
    """How often each pair of neighbouring tokens occurs in the corpus."""
    pair_counts: Counter[Pair] = Counter()
    for word, count in words.items():
        for pair in pairwise(word):
            pair_counts[pair] += count
    return pair_counts


def merge_pair(word: Word, pair: Pair) -> Word:
    """Join the pair into one token wherever it occurs, going from left to right."""
    merged: list[str] = []
    for token in word:
        if merged and (merged[-1], token) == pair:
            merged[-1] += token
        else:
            merged.append(token)
    return tuple(merged)


def merge_words(words: Mapping[Word, int], pair: Pair) -> dict[Word, int]:
    """Merge the pair in every word of the corpus."""
    return {merge_pair(word, pair): count for word, count in words.items()}


def starting_vocabulary(
    counts: Mapping[str, int], special_tokens: Iterable[str] = (), alphabet: Iterable[str] = ()
) -> dict[str, int]:
    """Number the special tokens, then the characters of the words and of `alphabet`, sorted."""
    characters = {character for word in counts for character in word} | set(alphabet)
    tokens = dict.fromkeys([*special_tokens, *sorted(characters)])  # drops repeats, keeps order
    return {token: token_id for token_id, token in enumerate(tokens)}


def best_pair(pair_counts: Mapping[Pair, float], vocabulary: Mapping[str, int]) -> Pair:
    """The commonest pair. A tie goes to the smallest left id, then the smallest right id."""
    highest = max(pair_counts.values())
    tied = [pair for pair, count in pair_counts.items() if count == highest]
    return min(tied, key=lambda pair: (vocabulary[pair[0]], vocabulary[pair[1]]))


def train_bpe(
    counts: Mapping[str, int], start: Mapping[str, int], vocab_size: int, min_frequency: int = 0
) -> tuple[dict[str, int], list[Pair]]:
    """Grow the starting vocabulary one merge at a time. Return it, and the merges in order."""
    words, vocabulary, merges = spell(counts), dict(start), []
    while len(vocabulary) < vocab_size:
        pair_counts = count_pairs(words)
        if not pair_counts or max(pair_counts.values()) < min_frequency:
            break
        pair = best_pair(pair_counts, vocabulary)
        words = merge_words(words, pair)
        vocabulary.setdefault("".join(pair), len(vocabulary))
        merges.append(pair)
    return vocabulary, merges


def rank_merges(merges: Iterable[Pair]) -> dict[Pair, int]:
    """Each merge's place in the list: 0 for the first that was learned."""
    return {pair: rank for rank, pair in enumerate(merges)}


NEVER = 10**9  # the rank of a pair that does not merge


def apply_merges(word: Word, ranks: Mapping[Pair, int]) -> Word:
    """Merge the lowest-ranked pair, the leftmost if it repeats, until no pair has a rank."""
    while True:
        found = [ranks.get(pair, NEVER) for pair in pairwise(word)]
        lowest = min(found, default=NEVER)
        if lowest == NEVER:
            return word
        at = found.index(lowest)
        word = (*word[:at], word[at] + word[at + 1], *word[at + 2 :])


def split_before_spaces(text: str) -> list[str]:
    """Cut in front of every space, so that a word carries its space and nothing is lost."""
    return regex.findall(r" [^ ]*|[^ ]+", text)


@dataclass
class BPE:
    """A model: called with a word, it spells it out and applies the merges."""

    vocab: dict[str, int] = field(repr=False)
    merges: list[Pair] = field(repr=False)
    unk_token: str | None = None
    drop_unknown: bool = field(default=False, repr=False)

    @cached_property
    def ranks(self) -> dict[Pair, int]:
        return rank_merges(self.merges)

    def spell(self, character: str) -> list[str]:
        """The character if it is known, or else the unknown token, or else an error."""
        if character in self.vocab:
            return [character]
        if self.unk_token:
            return [self.unk_token]
        if self.drop_unknown:
            return []
        raise NoTokenError(f"{character!r} has no token, and there is no unk_token.")

    def start(self, word: str) -> Word:
        """The tokens that merging starts from."""
        return tuple([token for character in word for token in self.spell(character)])

    def __call__(self, word: str) -> Word:
        return apply_merges(self.start(word), self.ranks)


# `train_bpe`, or a quicker function that gives the same
Learn = Callable[[Mapping[str, int], Mapping[str, int], int], tuple[dict[str, int], list[Pair]]]


def bpe_tokenizer(texts: Iterable[str], vocab_size: int, learn: Learn = train_bpe) -> Tokenizer:
    """Train a tokenizer that merges characters."""
    counts = count_words(texts, split_before_spaces)
    vocab, merges = learn(counts, starting_vocabulary(counts, ["[UNK]"]), vocab_size)
    model = BPE(vocab, merges, "[UNK]")
    return Tokenizer(Vocabulary(vocab), "[UNK]", pre_tokenizer=split_before_spaces, model=model)
