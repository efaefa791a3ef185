"""Byte-pair encoding in its plainest form: learning merges, then applying them."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from itertools import pairwise
from typing import Any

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
    characters = set(alphabet)
    for word in counts:
        characters.update(word)
    vocabulary: dict[str, int] = {}
    for token in list(special_tokens) + sorted(characters):
        if token not in vocabulary:
            vocabulary[token] = len(vocabulary)
    return vocabulary


def best_pair(pair_counts: Mapping[Pair, float], vocabulary: Mapping[str, int]) -> Pair:
    """The most common pair. A tie goes to the smallest left id, then the smallest right id."""
    highest = max(pair_counts.values())
    tied = [pair for pair, count in pair_counts.items() if count == highest]
    return min(tied, key=lambda pair: (vocabulary[pair[0]], vocabulary[pair[1]]))


def train_bpe(
    counts: Mapping[str, int], start: Mapping[str, int], vocab_size: int, min_frequency: int = 0
) -> tuple[dict[str, int], list[Pair]]:
    """Grow the starting vocabulary one merge at a time. Return it, and the merges in order."""
    words = spell(counts)
    vocabulary = dict(start)
    merges = []
    while len(vocabulary) < vocab_size:
        pair_counts = count_pairs(words)
        if not pair_counts or max(pair_counts.values()) < min_frequency:
            break
        pair = best_pair(pair_counts, vocabulary)
        words = merge_words(words, pair)
        token = pair[0] + pair[1]
        if token not in vocabulary:
            vocabulary[token] = len(vocabulary)
        merges.append(pair)
    return vocabulary, merges


def rank_merges(merges: Iterable[Pair]) -> dict[Pair, int]:
    """Each merge's position in the list: 0 for the first that was learned."""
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
        merged = (word[at] + word[at + 1],)
        word = word[:at] + merged + word[at + 2 :]


def split_before_spaces(text: str) -> list[str]:
    """Split in front of every space, so that a word keeps its space and nothing is lost."""
    return regex.findall(r" [^ ]*|[^ ]+", text)


class BPE:
    """A vocabulary and its merges. Call it with a word to get that word's tokens."""

    def __init__(self, vocab: dict[str, int], merges: list[Pair], unk_token: str | None = None):
        self.vocab = vocab
        self.merges = merges
        self.ranks = rank_merges(merges)
        self.unk_token = unk_token
        self.drop_unknown = False

    def spell(self, character: str) -> list[str]:
        """The tokens for one character, before any merge."""
        if character in self.vocab:
            return [character]
        if self.unk_token:
            return [self.unk_token]
        if self.drop_unknown:
            return []
        raise NoTokenError(f"{character!r} has no token, and there is no unk_token.")

    def start(self, word: str) -> Word:
        """The tokens that merging starts from."""
        tokens = []
        for character in word:
            tokens += self.spell(character)
        return tuple(tokens)

    def __call__(self, word: str) -> Word:
        return apply_merges(self.start(word), self.ranks)


def bpe_tokenizer(
    texts: Iterable[str], vocab_size: int, learn: Callable[..., Any] = train_bpe
) -> Tokenizer:
    """Train a tokenizer that merges characters."""
    counts = count_words(texts, split_before_spaces)
    vocab, merges = learn(counts, starting_vocabulary(counts, ["[UNK]"]), vocab_size)
    model = BPE(vocab, merges, "[UNK]")
    return Tokenizer(Vocabulary(vocab), "[UNK]", pre_tokenizer=split_before_spaces, model=model)
