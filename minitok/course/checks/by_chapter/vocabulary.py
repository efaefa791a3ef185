"""Checks for chapter 1: a vocabulary, from tokens to ids."""

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import accumulate

from minitok.core.vocabulary import build_vocabulary, look_up
from minitok.core.words import split_words
from minitok.course.checks import cases
from minitok.course.checks.answer_check import AnswerCheck, by_hand
from minitok.course.checks.function_check import FunctionCheck
from minitok.course.translation.language import say


def numbered(tokens: Iterable[str], size: int | None = None) -> dict[str, int]:
    """A vocabulary of the first `size` distinct tokens, with ids in their order."""
    return {token: at for at, token in enumerate(list(dict.fromkeys(tokens))[:size])}


def most_common_first(counts: Mapping[str, int]) -> list[str]:
    return list(build_vocabulary(counts))


def hand_ids() -> list[int]:
    counts = Counter(split_words("the sea, the sky, the sun. a sea"))
    vocabulary = build_vocabulary(counts, ["[UNK]"], 6)
    return [look_up(word, vocabulary, "[UNK]") for word in split_words("the sea, a sky. The")]


def extend_vocabulary(vocabulary: dict[str, int], tokens: list[str]) -> dict[str, int]:
    return numbered([*sorted(vocabulary, key=vocabulary.__getitem__), *tokens])


def numbering_repeats(vocabulary: dict[str, int], tokens: list[str]) -> dict[str, int]:
    """Mistake: use up an id each time that a new token is listed."""
    new = [token for token in tokens if token not in vocabulary]
    return vocabulary | {token: at for at, token in enumerate(new, len(vocabulary))}


def size_for_coverage(counts: Mapping[str, int], percent: int) -> int:
    """The fewest distinct words that make up this percentage of the text."""
    return words_needed(sorted(counts.values(), reverse=True), percent)


def words_needed(counts: list[int], percent: int, must_exceed: bool = False) -> int:
    """How many of the counts, from the first on, it takes to reach this percentage of their sum."""
    goal = percent * sum(counts)
    for taken, total in enumerate(accumulate(counts, initial=0)):
        if 100 * total > goal or (100 * total == goal and not must_exceed):
            return taken
    return len(counts)


def size_by_floats(counts: Mapping[str, int], percent: int) -> int:
    """Mistake: work out the goal as a float, which can be a little too high."""
    goal = percent / 100 * sum(counts.values())
    totals = accumulate(sorted(counts.values(), reverse=True), initial=0)
    return len([total for total in totals if total < goal])


CHECKS: dict[str, FunctionCheck | AnswerCheck] = {
    "build_vocabulary": FunctionCheck(
        build_vocabulary,
        [
            ({"a": 1, "b": 2}, [], None),
            ({"b": 1, "a": 1}, [], None),
            ({"a": 1, "?": 1}, ["?"], None),
            ({"a": 1, "B": 1}, [], None),
            ({"a": 1}, ["?", "!"], 1),
        ],
        lambda random: (
            cases.counts(random),
            random.sample(["[UNK]", "[PAD]", "a"], random.randint(0, 2)),
            random.choice([None, 0, 2, 3, 9]),
        ),
        {
            say("The most common token should come first."): (
                lambda counts, special, size: numbered(
                    [*special, *sorted(counts, key=lambda token: (counts[token], token))], size
                )
            ),
            say("Sort tokens with equal counts as Python sorts strings."): (
                lambda counts, special, size: numbered(
                    [*special, *dict(Counter(counts).most_common())], size
                )
            ),
            say("A size of 0 is not the same as None."): lambda counts, special, size: (
                build_vocabulary(counts, special, size or None)
            ),
            say("`size` includes the special tokens."): (
                lambda counts, special, size: numbered(
                    [*special, *most_common_first(counts)[:size]]
                )
            ),
            say(
                "A special token that is also in `counts` keeps its first id, and leaves no gap."
            ): (
                lambda counts, special, size: {
                    token: at
                    for at, token in enumerate([*special, *most_common_first(counts)][:size])
                }
            ),
        },
        rare={
            say("A special token that is listed twice gets only one id, at its first position."): [
                ({"a": 1}, ["?", "?"], None),
                ({"a": 1}, ["?", "!", "?"], None),
                ({"a": 1}, ["?", "?", "!"], 3),
            ],
            say("`special_tokens` can also be a tuple, as its default is."): [
                ({"a": 1}, (), None),
                ({"a": 1}, ("?",), None),
            ],
        },
    ),
    "hand_ids": by_hand(
        hand_ids,
        say("Look again at the {ordinal} token."),
        {
            say("[UNK] has id 0, so the most common word has id 1."): [0],
            say("The comma and `sea` occur equally often. Which string sorts first?"): [1, 2],
            say("[UNK] uses one of the six ids. Is there still room for this word?"): [
                1,
                3,
                2,
                5,
                6,
            ],
            say("`The` and `the` are different strings."): [1, 3, 2, 5, 0, 4, 1],
        },
        say("a list of numbers, one for each word or punctuation mark"),
    ),
    "extend_vocabulary": FunctionCheck(
        extend_vocabulary,
        [({"b": 0}, ["a"]), ({"a": 0}, ["a", "b"]), ({}, ["b", "b", "a"])],
        lambda random: (
            numbered(cases.text(random, "abcde", 4)),
            list(cases.text(random, "abcdef", 4)),
        ),
        {
            say("A token that is already there must keep its id."): lambda vocabulary, tokens: (
                vocabulary | {token: at for at, token in enumerate(tokens, len(vocabulary))}
            ),
            say("A token that is skipped must not use an id."): lambda vocabulary, tokens: (
                {token: at for at, token in enumerate(dict.fromkeys(tokens), len(vocabulary))}
                | vocabulary
            ),
            say("A new token that is listed twice gets only one id."): numbering_repeats,
            say("Do not sort. Old tokens keep their ids, and new ones go in the order given."): (
                lambda vocabulary, tokens: numbered(sorted([*vocabulary, *tokens]))
            ),
        },
        rare={
            say("Old tokens keep their ids, in whatever order the dict lists them."): [
                ({"a": 1, "b": 0}, ["c"])
            ]
        },
    ),
    "size_for_coverage": FunctionCheck(
        size_for_coverage,
        [
            ({"a": 1, "b": 1}, 50),
            ({"a": 1, "b": 3}, 70),
            ({"a": 2}, 100),
            ({"a": 2, "b": 1}, 67),
            ({"a": 55, "b": 45}, 55),
            ({"a": 58, "b": 42}, 58),
        ],
        lambda random: (cases.counts(random), random.choice([10, 25, 50, 75, 90, 100])),
        {
            say("Take the most common words first."): (
                lambda counts, percent: words_needed(list(counts.values()), percent)
            ),
            say("Reaching the percentage exactly is enough."): (
                lambda counts, percent: words_needed(
                    sorted(counts.values(), reverse=True), percent, must_exceed=True
                )
            ),
            say(
                "In Python, 55 / 100 * 100 is a little more than 55. Compare whole numbers."
            ): size_by_floats,
            say(
                "Also count the word with which you reach the percentage."
            ): lambda counts, percent: size_for_coverage(counts, percent) - 1,
        },
    ),
}
