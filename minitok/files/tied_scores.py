"""Whether equal scores in a SentencePiece BPE model can give other ids than a list of merges.

Of equal scores SentencePiece merges the leftmost in the text, but a list has one fixed order.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from minitok.core.bpe import Pair, apply_merges, rank_merges
from minitok.core.ranks import merge_by_rank

RUN_FACTOR = 4  # runs are compared up to this many times the length of their longest piece


def harmful_tie(scores: Mapping[str, float], merges: Sequence[Pair]) -> Pair | None:
    """Two pieces with one score whose order can change the ids, if there are any."""
    by_score = defaultdict(list)
    for text, score in scores.items():
        if len(text) > 1:
            by_score[score].append(text)
    tied = {text: group for group in by_score.values() if len(group) > 1 for text in group}
    return overlapping(tied, scores) or enabling(tied, scores) or in_runs(tied, scores, merges)


def are_one_run(one: str, other: str) -> bool:
    return len(set(one + other)) == 1


def overlapping(tied: Mapping[str, list[str]], scores: Mapping[str, float]) -> Pair | None:
    """Two tied pieces that can compete for the same characters."""
    starting_with = defaultdict(list)
    for text in tied:
        for end in range(1, len(text)):
            starting_with[text[:end], scores[text]].append(text)
    for text in tied:
        for start in range(1, len(text)):
            for other in starting_with[text[start:], scores[text]]:
                if other != text and not are_one_run(text, other):
                    return text, other
    return None


def enabling(tied: Mapping[str, list[str]], scores: Mapping[str, float]) -> Pair | None:
    """A tied piece, and its rival, if the first is part of a piece that can then go ahead."""
    beginnings = {text[:2] for text in tied}
    for text, score in scores.items():
        for start in range(len(text) - 1):
            if text[start : start + 2] not in beginnings:
                continue
            for part in (text[start:end] for end in range(start + 2, len(text) + 1)):
                if part == text or part not in tied or score < scores[part]:
                    continue
                for rival in tied[part]:
                    if rival != part and not are_one_run(text, rival):
                        return part, rival
    return None


def in_runs(
    tied: Mapping[str, list[str]], scores: Mapping[str, float], merges: Sequence[Pair]
) -> Pair | None:
    """Tied runs of one character, as Llama has of spaces, if the merges split a run differently."""
    for character in sorted({text[0] for text in tied if len(set(text)) == 1}):
        runs = [text for text in tied if not text.strip(character)]
        if len(runs) == 1:
            continue
        ranks = rank_merges(pair for pair in merges if not "".join(pair).strip(character))
        # SentencePiece makes the piece with the highest score first, so that has the lowest rank.
        by_score = {text: -score for text, score in scores.items() if not text.strip(character)}
        for length in range(RUN_FACTOR * max(map(len, runs))):
            word = (character,) * length
            if apply_merges(word, ranks) != merge_by_rank(word, by_score):
                return runs[0], next(text for text in tied[runs[0]] if text != runs[0])
    return None
