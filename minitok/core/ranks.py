"""Tokenizers with no merges: a token's own rank, or its score, says when it is made."""

from collections.abc import Mapping
from itertools import pairwise

import regex

from .bpe import Word
from .byte_fallback import fall_back, join_fallback
from .byte_level import join_byte_level, to_stand_ins
from .cutting import label_stretches
from .tokenizer import Tokenizer
from .vocabulary import Vocabulary


def merge_by_rank(word: Word, ranks: Mapping[str, float]) -> Word:
    """Join the neighbours that make the lowest-ranked token, the leftmost in a tie, and repeat."""
    while True:
        joined = [left + right for left, right in pairwise(word)]
        choices = [(ranks[token], at) for at, token in enumerate(joined) if token in ranks]
        if not choices:
            return word
        _, at = min(choices)
        word = (*word[:at], joined[at], *word[at + 2 :])


def cut_by_pattern(text: str, pattern: str) -> list[str]:
    """The pattern's matches, and whatever lies between them, so that no text is lost."""
    # Version 1 of `regex` knows sets within sets, as in [\p{L}&&[^\p{Han}]].
    matches = [match.span() for match in regex.finditer(pattern, text, regex.VERSION1)]
    return [text[start:end] for start, end, _ in label_stretches(matches, len(text)) if start < end]


def rank_tokenizer(ranks: dict[str, int], pattern: str) -> Tokenizer:
    """As `tiktoken`: the tokens are in stand-ins, and a token's rank is also its id."""
    return Tokenizer(
        Vocabulary(ranks),
        pre_tokenizer=lambda text: [to_stand_ins(word) for word in cut_by_pattern(text, pattern)],
        model=lambda word: [word] if word in ranks else merge_by_rank(tuple(word), ranks),
        decoder=join_byte_level,
    )


def score_tokenizer(ids: dict[str, int], scores: Mapping[str, float]) -> Tokenizer:
    """As SentencePiece's BPE with byte fallback. Merging makes only pieces that have a score."""
    ranks = {piece: -score for piece, score in scores.items()}

    def model(word: str) -> list[str]:
        pieces = merge_by_rank(tuple(word), ranks)
        return [token for piece in pieces for token in fall_back(piece, ids) or [piece]]

    return Tokenizer(
        Vocabulary(ids),
        normalizer=lambda text: "▁" + text.replace(" ", "▁") if text else "",
        pre_tokenizer=lambda text: regex.findall(r"▁+[^▁]*", text),
        model=model,
        decoder=join_fallback,
    )


def safe_cuts(text: str, neighbours: set[str]) -> list[str]:
    """Cut between any two characters that are not neighbours in some token."""
    cuts = [at for at in range(1, len(text)) if text[at - 1 : at + 1] not in neighbours]
    return [text[start:end] for start, end in pairwise([0, *cuts, len(text)]) if start < end]
