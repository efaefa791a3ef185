"""Checks for chapter 3: applying merges to a word."""

from collections.abc import Callable, Collection, Mapping
from functools import reduce
from itertools import pairwise
from random import Random
from typing import Any, NamedTuple

from minitok.core import bpe
from minitok.core.bpe import Pair, Word
from minitok.course.checks import cases
from minitok.course.checks.answer_check import AnswerCheck, by_hand
from minitok.course.checks.attempts import Function
from minitok.course.checks.function_check import FunctionCheck
from minitok.course.translation.language import say

# The merges that the exercises hand_tokens and hasty_word give.
RANKS = bpe.rank_merges(
    [
        ("e", "r"),
        ("t", "h"),
        ("h", "e"),
        ("th", "e"),
        ("e", "a"),
        ("ea", "t"),
        ("th", "er"),
        ("r", "e"),
    ]
)


class Candidate(NamedTuple):
    """A pair in a word that could be merged next."""

    rank: int
    position: int


def wrong_merger(choose: Callable[[list[Candidate]], Candidate], rounds: int = 99) -> Function:
    """Make a mistaken `apply_merges`, which merges what `choose` picks, up to `rounds` times."""

    def apply(word: Word, ranks: Mapping[Pair, int]) -> Word:
        for _ in range(rounds):
            pairs = enumerate(pairwise(word))
            candidates = [Candidate(ranks[pair], at) for at, pair in pairs if pair in ranks]
            if not candidates:
                break
            at = choose(candidates).position
            word = (*word[:at], word[at] + word[at + 1], *word[at + 2 :])
        return word

    return apply


leftmost_first = wrong_merger(lambda candidates: candidates[0])


def judge_hasty_word(word: Any) -> str | None:
    """Wanted: a word that comes out wrong if the leftmost pair with a rank is merged first."""
    if not word.isalpha():
        return say("Give one word, in letters only. It need not be English.")
    tokens = bpe.apply_merges(tuple(word), RANKS)
    if leftmost_first(tuple(word), RANKS) != tokens:
        return None
    if len(tokens) == len(word):
        return say("No merge applies to this word, so there is nothing to get wrong.")
    if any(left in RANKS and right in RANKS for left, right in pairwise(pairwise(word))):
        return say(
            "Both give {tokens}. Two merges compete here, but the left one has the smaller rank, "
            "so both methods pick it. The merge on the right must have the smaller rank.",
            tokens=tokens,
        )
    return say("Both give {tokens}. You need two merges that use the same letter.", tokens=tokens)


def ancestry(token: str, merges: list[Pair]) -> list[Pair]:
    """The merges that went into making this token, in the order in which they were learned."""
    needed = {token}
    found = []
    for pair in reversed(merges):
        if "".join(pair) in needed:
            needed.update(pair)
            found.append(pair)
    return found[::-1]


def ancestry_case(random: Random) -> tuple[str, list[Pair]]:
    merges = cases.merges(random)
    token = "".join(random.choice(merges)) if merges else "a"
    return token, merges


def fewest_tokens(word: str, vocabulary: Collection[str]) -> int:
    best = [0]  # the fewest tokens for each start of the word, by its length
    for end in range(1, len(word) + 1):
        best.append(1 + min(best[start] for start in range(end) if word[start:end] in vocabulary))
    return best[-1]


def greedy_count(word: str, vocabulary: Collection[str]) -> int:
    """Mistake: always take the longest token that fits."""
    size = max((size for size in range(1, len(word) + 1) if word[:size] in vocabulary), default=0)
    if size == 0:
        return 0
    return 1 + greedy_count(word[size:], vocabulary)


CHECKS: dict[str, FunctionCheck | AnswerCheck] = {
    "apply_merges": FunctionCheck(
        bpe.apply_merges,
        [
            (("a",), {}),
            (tuple("ab"), {("a", "b"): 0}),
            (tuple("aaa"), {("a", "a"): 0}),
            (tuple("abc"), {("a", "b"): 1, ("b", "c"): 0}),
            (tuple("abc"), {("a", "b"): 0, ("ab", "c"): 1}),
            (tuple("abcc"), {("abc", "c"): 0, ("a", "b"): 1, ("ab", "c"): 2}),
        ],
        lambda random: (tuple(cases.text(random)), bpe.rank_merges(cases.merges(random))),
        {
            say("Merge the pair with the lowest rank, wherever in the word it is."): leftmost_first,
            say("Rank 0 was learned first, so the lowest rank wins, not the highest."): (
                wrong_merger(max)
            ),
            say(
                "This goes through the merges only once. Search the word again after each merge."
            ): (lambda word, ranks: reduce(bpe.merge_pair, sorted(ranks, key=ranks.get), word)),
            say("Do not stop after one merge. Repeat until no pair has a rank."): (
                wrong_merger(min, rounds=1)
            ),
            say("If the best pair occurs twice, merge the leftmost one first."): (
                wrong_merger(
                    lambda candidates: min(reversed(candidates), key=lambda each: each.rank)
                )
            ),
            say("Rank 0 is a rank too, but `if ranks.get(pair)` treats it as false."): (
                lambda word, ranks: bpe.apply_merges(
                    word, {pair: rank for pair, rank in ranks.items() if rank}
                )
            ),
        },
        rare={
            say(
                "Merge only the leftmost occurrence, and then search again. "
                "Here the first merge makes a new pair with a lower rank."
            ): [
                (tuple("abab"), {("ab", "a"): 0, ("a", "b"): 1}),
                (tuple("aaaa"), {("aa", "a"): 0, ("a", "a"): 1}),
            ],
            say("A rank can be very large. Your number for a pair with no rank must be larger."): [
                (tuple("abc"), {("b", "c"): 500_000})
            ],
        },
    ),
    "hand_tokens": by_hand(
        lambda: bpe.apply_merges(tuple("reheather"), RANKS),
        say("Look again at the {ordinal} token."),
        {
            say("`r` + `e` has the last rank. Are both letters still free when its turn comes?"): (
                ["r"]
            ),
            say("`h` + `e` has a lower rank than `e` + `a`."): ["re", "h"],
            say("`t` was merged into `th` earlier, and `ea` was never made."): ["re", "he", "at"],
            say("`e` + `r` has the lowest rank of all, so that `e` is already merged."): (
                ["re", "he", "a", "the"]
            ),
            say("Two merged tokens can form a new pair. Is it in the list?"): (
                ["re", "he", "a", "th"]
            ),
        },
        say('a list of tokens, such as ["ab", "c"]'),
    ),
    "hasty_word": AnswerCheck(judge_hasty_word, say("a word in quotes")),
    "ancestry": FunctionCheck(
        ancestry,
        [
            ("a", [("a", "b")]),
            ("abc", [("a", "b"), ("b", "c"), ("ab", "c")]),
            ("abab", [("a", "b"), ("ab", "ab")]),
        ],
        ancestry_case,
        {
            say("A merge can spell a part of the token and still not be in its tree."): (
                lambda token, merges: [pair for pair in merges if "".join(pair) in token]
            ),
            say("Also list the merges that made the two halves."): (
                lambda token, merges: ancestry(token, merges)[-1:]
            ),
            say("List each merge once, even if the tree uses it twice."): lambda token, merges: [
                pair for pair in ancestry(token, merges) for _ in range(token.count("".join(pair)))
            ],
            say("List them in the order in which they were learned."): (
                lambda token, merges: ancestry(token, merges)[::-1]
            ),
        },
    ),
    "fewest_tokens": FunctionCheck(
        fewest_tokens,
        [
            ("", ["a"]),
            ("aa", ["a"]),
            ("a" * 9, ["a", "a" * 8]),
            ("abcc", ["a", "b", "c", "ab", "bcc"]),
        ],
        lambda random: (
            cases.text(random, longest=9),
            sorted({*"abc", *(cases.text(random, longest=3) for _ in range(8))}),
        ),
        {
            say("That is longest match. A shorter first token can give fewer tokens in all."): (
                greedy_count
            ),
            say("Count the tokens, not the boundaries between them."): (
                lambda word, vocabulary: max(fewest_tokens(word, vocabulary) - 1, 0)
            ),
        },
    ),
}
