"""Checks for chapter 2: learning the merges of BPE."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from itertools import pairwise
from typing import Any, Literal

from minitok.core import bpe
from minitok.core.bpe import Pair, Word
from minitok.course.checks import cases
from minitok.course.checks.answer_check import AnswerCheck, by_hand, first_difference
from minitok.course.checks.attempts import Function
from minitok.course.checks.function_check import EXPECTED, GOT, FunctionCheck
from minitok.course.translation.language import say
from minitok.shared.arguments import require_text

TrainingMistake = Literal["stops early", "first wins ties", "gives no ids"]


def wrong_pairs(pairs_of: Callable[[Word], Any]) -> Function:
    """Make a mistaken `count_pairs`, which takes `pairs_of(word)` for the pairs of a word."""
    return lambda words: Counter(
        pair for word, count in words.items() for pair in list(pairs_of(word)) * count
    )


def count_only_first_pair(words: Mapping[Word, int]) -> Counter[Pair]:
    """Mistake: return from inside the loop over pairs."""
    for word, count in words.items():
        for pair in pairwise(word):
            return Counter({pair: count})
    return Counter()


def merge_only_first(word: Word, pair: Pair) -> Word:
    """Mistake: stop after the pair's first occurrence."""
    for at, neighbours in enumerate(pairwise(word)):
        if neighbours == pair:
            return (*word[:at], "".join(pair), *word[at + 2 :])
    return word


def merge_backwards(word: Word, pair: Pair) -> Word:
    """Mistake: go through the word from right to left."""
    left, right = pair
    mirrored = tuple(token[::-1] for token in reversed(word))
    merged = bpe.merge_pair(mirrored, (right[::-1], left[::-1]))
    return tuple(token[::-1] for token in reversed(merged))


def merge_losing_last(word: Word, pair: Pair) -> Word:
    """Mistake: drop the last token, unless it was merged."""
    merged = bpe.merge_pair(word, pair)
    return merged[:-1] if merged[-1:] == word[-1:] else merged


def merge_without_skipping(word: Word, pair: Pair) -> Word:
    """Mistake: after a merge, step past only one of its two tokens."""
    return tuple(
        "".join(pair) if word[at : at + 2] == pair else word[at] for at in range(len(word))
    )


def merge_by_replacing(word: Word, pair: Pair) -> Word:
    """Mistake: search the joined tokens as one string, which also finds parts of tokens."""
    return tuple(" ".join(word).replace(" ".join(pair), "".join(pair)).split())


def hand_merges() -> list[Pair]:
    counts = {"banana": 2, "band": 3, "nab": 1, "aaaa": 1}
    _, merges = bpe.train_bpe(counts, bpe.starting_vocabulary(counts), vocab_size=8)
    return merges


def judge_breaking_case(answer: Any) -> str | None:
    """Wanted: a word and a pair that `merge_by_replacing` gets wrong."""
    word, pair = answer
    if isinstance(word, str) or isinstance(pair, str) or len(pair) != 2:
        raise TypeError
    if not all(require_text(token, "A token").isalpha() for token in [*word, *pair]):
        return say("Use only letters in the tokens. The bug does not need anything unusual.")
    quick = merge_by_replacing(word, pair)
    if quick != bpe.merge_pair(tuple(word), tuple(pair)):
        return None
    if all(len(token) == 1 for token in word):
        return say(
            "Both give {quick}. Try a word in which some letters are already merged.", quick=quick
        )
    return say(
        "Both give {quick}. Can the string that it looks for begin in the middle of a token?",
        quick=quick,
    )


def train_short(counts: Mapping[str, int], merge_count: int, longest: int) -> list[Pair]:
    """The merges that BPE learns if no token may have more than `longest` characters."""
    return train_variant(counts, merge_count, longest, mistake=None)


def train_variant(
    counts: Mapping[str, int], merge_count: int, longest: int, mistake: TrainingMistake | None
) -> list[Pair]:
    """`train_short`, with one mistake or with none."""
    words = bpe.spell(counts)
    vocabulary = bpe.starting_vocabulary(counts)
    merges: list[Pair] = []
    for _ in range(merge_count):
        pair_counts = bpe.count_pairs(words)
        short = {
            pair: count for pair, count in pair_counts.items() if len("".join(pair)) <= longest
        }
        if not short:
            break
        if mistake == "stops early" and bpe.best_pair(pair_counts, vocabulary) not in short:
            break
        if mistake == "first wins ties":
            pair = max(short, key=short.__getitem__)
        else:
            pair = bpe.best_pair(short, vocabulary)
        words = bpe.merge_words(words, pair)
        if mistake != "gives no ids":
            vocabulary.setdefault("".join(pair), len(vocabulary))
        merges.append(pair)
    return merges


def training_arguments(
    counts: dict[str, int], room: int, min_frequency: int, special_tokens: Iterable[str] = ()
) -> tuple[Any, ...]:
    """Arguments for `train_bpe`, with room for this many new tokens."""
    start = bpe.starting_vocabulary(counts, special_tokens)
    return counts, start, len(start) + room, min_frequency


def first_different_merge(expected: list[Pair], got: list[Pair]) -> dict[str, str]:
    """The report's rows for two lists of merges: only the first merge in which they differ."""
    at = first_difference(expected, list(got))
    if not isinstance(got, list) or not all(isinstance(pair, tuple) for pair in got):
        raise TypeError

    def describe(merges: list[Pair]) -> str:
        if at < len(merges):
            return say("merge {number} is {pair}", number=at + 1, pair=merges[at])
        return say("no merge {number}", number=at + 1)

    return {EXPECTED: describe(expected), GOT: describe(got)}


def training_difference(expected: Any, got: Any) -> dict[str, str]:
    """The report's rows for two results of `train_bpe`, or none if their merges are the same."""
    expected_merges, got_merges = expected[1], got[1]
    if expected_merges == got_merges:
        return {}
    return first_different_merge(expected_merges, got_merges)


def judge_overrated(counts: Any) -> str | None:
    """Wanted: word counts for which BPE's first merge is not the one that saves most tokens."""
    words = bpe.spell(counts)
    if not all(isinstance(count, int) and count > 0 for count in counts.values()):
        raise TypeError
    pair_counts = bpe.count_pairs(words)
    if not pair_counts:
        return say("These words have no pairs.")
    tokens_after = {
        pair: sum(len(word) * count for word, count in bpe.merge_words(words, pair).items())
        for pair in pair_counts
    }
    chosen = bpe.best_pair(pair_counts, bpe.starting_vocabulary(counts))
    if tokens_after[chosen] > min(tokens_after.values()):
        return None
    left, right = chosen
    if left != right:
        return say(
            "BPE picks {chosen}, which saves as many tokens as its count. Do all pairs?",
            chosen=chosen,
        )
    return say(
        "BPE picks {chosen}, and no pair saves more. Add a pair with a slightly lower count.",
        chosen=chosen,
    )


CHECKS: dict[str, FunctionCheck | AnswerCheck] = {
    "count_pairs": FunctionCheck(
        bpe.count_pairs,
        [({("a",): 2},), ({("a", "b"): 3},), ({("a", "a", "a"): 1},), ({tuple("abab"): 1},)],
        lambda random: (cases.words(random),),
        {
            say("Each pair should count as often as its word occurs."): lambda words: (
                bpe.count_pairs(dict.fromkeys(words, 1))
            ),
            say(
                "A pair that occurs twice in a word counts twice. Add to its count each time."
            ): wrong_pairs(lambda word: set(pairwise(word))),
            say("Every count is 1. Add the word's count each time that you meet the pair."): (
                lambda words: dict.fromkeys(bpe.count_pairs(words), 1)
            ),
            say("Pairs overlap. Every token except the last is the start of a pair."): (
                wrong_pairs(lambda word: zip(word[::2], word[1::2], strict=False))
            ),
            say("Only the first word is counted. Is the `return` inside the loop over words?"): (
                lambda words: bpe.count_pairs(dict(list(words.items())[:1]))
            ),
            say("Only the first pair is counted. Is the `return` inside the loop over pairs?"): (
                count_only_first_pair
            ),
            say("The last pair of a word is missing."): (
                wrong_pairs(lambda word: pairwise(word[:-1]))
            ),
            say(
                "Keep a pair as a tuple of two tokens. "
                "As one string, (a, bc) and (ab, c) would be the same."
            ): wrong_pairs(lambda word: map("".join, pairwise(word))),
        },
    ),
    "merge_pair": FunctionCheck(
        bpe.merge_pair,
        [
            (tuple("ab"), ("a", "b")),
            (tuple("aaa"), ("a", "a")),
            (tuple("abab"), ("a", "b")),
            (("ab", "c"), ("a", "bc")),
        ],
        lambda random: (cases.word(random), cases.pair(random)),
        {
            say("Merge every occurrence, not only the first."): merge_only_first,
            say("Where occurrences overlap, the leftmost wins."): merge_backwards,
            say("The last token is lost when it is not part of a merge."): merge_losing_last,
            say(
                "A merge replaces two tokens. Do not copy the second one again."
            ): merge_without_skipping,
            say("Compare whole tokens. Searching a joined string also finds parts of tokens."): (
                merge_by_replacing
            ),
        },
    ),
    "train_bpe": FunctionCheck(
        bpe.train_bpe,
        [
            training_arguments({"ab": 1}, 5, 0),
            training_arguments({"ab": 2}, 1, 2),
            training_arguments({"ba": 1, "ab": 1}, 1, 0),
            training_arguments({"abc": 1}, 2, 0),
            training_arguments({"abc": 1}, 1, 0, ["[UNK]"]),
        ],
        lambda random: training_arguments(
            cases.counts(random), random.randint(0, 6), random.randint(0, 3)
        ),
        {
            say("`vocab_size` counts the starting tokens too. It is not the number of merges."): (
                lambda counts, start, size, min_frequency: bpe.train_bpe(
                    counts, start, size + len(start), min_frequency
                )
            ),
            say("A pair that occurs exactly `min_frequency` times is still merged."): (
                lambda counts, start, size, min_frequency: bpe.train_bpe(
                    counts, start, size, min_frequency + 1
                )
            ),
            say("Stop when the best pair is rarer than `min_frequency`."): (
                lambda counts, start, size, min_frequency: bpe.train_bpe(counts, start, size)
            ),
            say("Stop as soon as the vocabulary is full. That is one token too many."): (
                lambda counts, start, size, min_frequency: bpe.train_bpe(
                    counts, start, size + 1, min_frequency
                )
            ),
        },
        rare={
            say(
                "Here a special token has the same spelling as a merged token. "
                "The merge goes in the list, but the token keeps its id, and training goes on."
            ): [
                training_arguments({"ab": 1}, 1, 0, ["ab"]),
                training_arguments({"abc": 1}, 1, 0, ["ab"]),
                training_arguments({"abcd": 2, "da": 1}, 3, 0, ["[UNK]", "cd"]),
            ]
        },
        difference=training_difference,
    ),
    "hand_merges": by_hand(
        hand_merges,
        say("Look again at the {ordinal} merge."),
        {
            say("One pair is in `banana` twice, and the word occurs twice."): [("b", "a")],
            say("Count again after each merge, because a merge changes the pairs."): (
                [("a", "n"), ("b", "a")]
            ),
            say("Two pairs tie here, because `aaaa` has three overlapping pairs. Compare ids."): [
                ("a", "n"),
                ("b", "an"),
                ("ban", "d"),
            ],
        },
        say('a list of four pairs, such as [("x", "y"), ("xy", "z"), ...]'),
    ),
    "breaking_case": AnswerCheck(
        judge_breaking_case, say('a word and a pair: (("x", "y", "z"), ("x", "y"))')
    ),
    "train_short": FunctionCheck(
        train_short,
        [({"abc": 1}, 2, 2), ({"abc": 2, "de": 1}, 2, 2), ({"ba": 1, "ab": 1}, 1, 2)],
        lambda random: (cases.counts(random), random.randint(1, 6), random.randint(2, 4)),
        {
            say("A token of exactly `longest` characters is allowed."): (
                lambda counts, merge_count, longest: train_short(counts, merge_count, longest - 1)
            ),
            say(
                "This makes a token that is too long. Add up the lengths of the two tokens."
            ): lambda counts, merge_count, longest: train_short(counts, merge_count, longest=99),
            say("When the best pair is too long, take the best one that is short enough."): (
                partial(train_variant, mistake="stops early")
            ),
            say("Each new token needs an id before the next `best_pair`."): (
                partial(train_variant, mistake="gives no ids")
            ),
            say("This is a tie, so the smallest ids should win. Use `best_pair`."): (
                partial(train_variant, mistake="first wins ties")
            ),
        },
        difference=first_different_merge,
    ),
    "overrated": AnswerCheck(judge_overrated, say('a dict from word to count, such as {"low": 2}')),
}
