"""Checks for chapter 6: normalizers and pre-tokenizers."""

import unicodedata
from typing import Any

import regex

from minitok.core.cleaning import strip_marks
from minitok.core.cutting import Stretch, cut_in_turn, join_stretches, label_stretches
from minitok.core.spans import Span
from minitok.course.checks import cases
from minitok.course.checks.answer_check import AnswerCheck, by_hand
from minitok.course.checks.function_check import FunctionCheck
from minitok.course.translation.language import say

BEHAVIORS = ["removed", "isolated", "merged_with_previous", "merged_with_next", "contiguous"]
OPPOSITE_MERGE = {
    "merged_with_previous": "merged_with_next",
    "merged_with_next": "merged_with_previous",
}


def merged_the_other_way(stretches: list[Stretch], behavior: str) -> list[Span]:
    """Mistake: swap the meanings of merged_with_previous and merged_with_next."""
    return join_stretches(stretches, OPPOSITE_MERGE.get(behavior, behavior))


def runs_merged(stretches: list[Stretch], behavior: str) -> list[Span]:
    """Mistake: merge a whole run of delimiters with the text, and not only the nearest one."""
    if behavior in OPPOSITE_MERGE:
        is_delimiter = {start: found for start, _, found in stretches}
        runs = join_stretches(stretches, "contiguous")
        stretches = [(start, end, is_delimiter[start]) for start, end in runs]
    return join_stretches(stretches, behavior)


def lone_delimiters_lost(stretches: list[Stretch], behavior: str) -> list[Span]:
    """Mistake: drop a delimiter that has no text to be merged with."""
    spans = join_stretches(stretches, behavior)
    if behavior not in OPPOSITE_MERGE:
        return spans
    delimiters = {(start, end) for start, end, is_delimiter in stretches if is_delimiter}
    return [span for span in spans if span not in delimiters]


def empty_span_kept(stretches: list[Stretch], behavior: str) -> list[Span]:
    """Mistake: keep the span of an empty delimiter at the start of the text."""
    spans = join_stretches(stretches, behavior)
    return [(0, 0), *spans] if (0, 0, True) in stretches else spans


def judge_lost_text(text: Any) -> str | None:
    """Wanted: an ASCII text of which the exercise's pattern loses a part."""
    if "".join(regex.findall(r"[A-Za-z]+|[0-9]+|\s+|[^\w\s]+", text)) == text:
        return say("All of that comes back. Which character matches none of the four choices?")
    if text.isascii():
        return None
    return say("Yes, that loses text. Now find a text that has only ASCII characters.")


def fold_latin(text: str) -> str:
    """Take the accents off the letters A to Z, and leave other scripts as they are."""
    return unicodedata.normalize("NFC", strip_latin_marks(unicodedata.normalize("NFD", text)))


def strip_latin_marks(text: str, marks: str = r"\p{M}+") -> str:
    return regex.sub(rf"(?<=[A-Za-z]){marks}", "", text)


def split_thousands(text: str) -> list[str]:
    """Split numbers into groups of three digits, and leave the text between them whole."""
    words = []
    for word in split_numbers(text):
        words += groups_of_three(word) if word.isascii() and word.isdigit() else [word]
    return words


def with_empty_groups(text: str) -> list[str]:
    """Mistake: put an empty group before a number whose length is a multiple of three."""
    words = []
    for word in split_numbers(text):
        if word.isdigit() and len(word) % 3 == 0:
            words.append("")
        words += split_thousands(word)
    return words


def split_numbers(text: str) -> list[str]:
    return regex.findall(r"[0-9]+|[^0-9]+", text)


def groups_of_three(digits: str) -> list[str]:
    """Count from the right, so that only the first group can be short."""
    return [digits[max(end - 3, 0) : end] for end in range(len(digits), 0, -3)][::-1]


def at_spaces(text: str) -> list[str]:
    """(split at spaces, and drop them)"""
    return text.split()


def off_the_front(text: str) -> list[str]:
    """(split after the first character)"""
    return [part for part in (text[:1], text[1:]) if part]


CHECKS: dict[str, FunctionCheck | AnswerCheck] = {
    "cut_in_turn": FunctionCheck(
        cut_in_turn,
        [("ab", []), ("a b", [at_spaces]), ("ab cd", [at_spaces, off_the_front])],
        lambda random: (
            cases.text(random, "ab  ", 8),
            random.choices([at_spaces, off_the_front], k=random.randint(0, 3)),
        ),
        {
            say("Each pre-tokenizer splits the words from the one before, not the whole text."): (
                lambda text, steps: steps[-1](text) if steps else [text]
            ),
            say("Only the first pre-tokenizer is used. Is the `return` inside the loop?"): (
                lambda text, steps: cut_in_turn(text, steps[:1])
            ),
            say("With no pre-tokenizers, the whole text is one word."): (
                lambda text, steps: cut_in_turn(text, steps) if steps else []
            ),
        },
    ),
    "join_stretches": FunctionCheck(
        join_stretches,
        [
            (label_stretches(matches, length), behavior)
            for matches, length in [
                ([(1, 2)], 3),
                ([(0, 1)], 1),
                ([(1, 2), (2, 3)], 4),
                ([(0, 0)], 1),
            ]
            for behavior in BEHAVIORS
        ],
        lambda random: (label_stretches(cases.matches(random), 8), random.choice(BEHAVIORS)),
        {
            say(
                "merged_with_next joins a delimiter to the text that comes after it."
            ): merged_the_other_way,
            say("If several delimiters are in a row, only the one next to the text joins it."): (
                runs_merged
            ),
            say("A delimiter that has no text to join is a word of its own."): (
                lone_delimiters_lost
            ),
            say("Leave out any span that is empty."): empty_span_kept,
        },
    ),
    "hand_words": by_hand(
        lambda: ["fine", "-", "-x", "2", "-", "10"],
        say("Look again at the {ordinal} word."),
        {
            say("NFKC replaces the ligature by two letters."): ["ﬁne"],
            say("The normalizers also lowercase the text."): ["finE"],
            say("NFD separates the accent from its letter, and `strip_marks` removes it."): [
                "finé"
            ],
            say(
                "Each hyphen is a match of its own, and only one of them touches the text after it."
            ): ["fine", "--x"],
            say("NFKC makes ² an ordinary 2, and the second pre-tokenizer separates it."): (
                ["fine", "-", "-x2"]
            ),
            say("`contiguous` keeps the digits of a number together."): (
                ["fine", "-", "-x", "2", "-", "1"]
            ),
        },
        say('a list of words, such as ["ab", "-c"]'),
    ),
    "lost_text": AnswerCheck(judge_lost_text, say("a string")),
    "fold_latin": FunctionCheck(
        fold_latin,
        [(text,) for text in ["é", "e\u0301", "ệ", "й", "कि", "ที่", "한", "Ça", "aй", "2⁵", "ǿ"]],
        lambda random: (cases.text(random, "aÉñệ йกี่कि한が", 4),),
        {
            say("Remove only the marks on the letters A to Z. Other languages need theirs."): (
                lambda text: unicodedata.normalize(
                    "NFC", strip_marks(unicodedata.normalize("NFD", text))
                )
            ),
            say("An accent can be a part of its letter. Use NFD to separate it first."): (
                strip_latin_marks
            ),
            say("These may look the same, but your text is still decomposed. End with NFC."): (
                lambda text: strip_latin_marks(unicodedata.normalize("NFD", text))
            ),
            say("NFKC and NFKD also replace other characters. Use NFD and NFC."): (
                lambda text: fold_latin(unicodedata.normalize("NFKD", text))
            ),
            say("A letter can have more than one mark."): (
                lambda text: unicodedata.normalize(
                    "NFC", strip_latin_marks(unicodedata.normalize("NFD", text), r"\p{M}")
                )
            ),
        },
    ),
    "split_thousands": FunctionCheck(
        split_thousands,
        [("",), ("123",), ("1234",), ("a 12 b",), ("123456",), ("๑๒๓๔",), ("1234567.8901",)],
        lambda random: (cases.text(random, "1234567890a .", 12),),
        {
            say("Count the groups from the right, so that the short one comes first."): (
                lambda text: regex.findall(r"[0-9]{1,3}|[^0-9]+", text)
            ),
            say(
                r"\d and isdigit also match the digits of other languages. Use [0-9]."
            ): lambda text: groups_of_three(text) if text.isdigit() else split_thousands(text),
            say("Keep the text between the numbers. Each run of it is one word."): (
                lambda text: [word for word in split_thousands(text) if word.isdigit()]
            ),
            say("If the length is a multiple of three, do not add an empty group."): (
                with_empty_groups
            ),
        },
    ),
}
