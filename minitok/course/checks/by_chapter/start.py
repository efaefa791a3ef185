"""Checks for chapter 0: trying out a finished tokenizer."""

from functools import cache
from typing import Any

from minitok.course.assets.preview import preview_tokenizer
from minitok.course.checks import cases
from minitok.course.checks.answer_check import AnswerCheck
from minitok.course.checks.function_check import FunctionCheck
from minitok.course.translation.language import say

WORDS = ["the", "tides", "rowing", "unseen", "bread"]
preview = cache(preview_tokenizer)


def token_count(text: str) -> int:
    return len(preview().encode(text))


def token_texts(text: str) -> list[str]:
    return [text[start:end] for start, end in preview().encode(text).offsets]


def fit(text: str, budget: int) -> str:
    """The start of the text that its first `budget` tokens cover."""
    return "".join(token_texts(text)[:budget])


def judge_spaced_word(word: Any) -> str | None:
    """Wanted: a word that is one token after a space, and several without it."""
    if not word.isalpha():
        return say("Give one word, in letters only and without its space.")
    if word == "water":
        return say("That is the chapter's example. Find another.")
    if token_count(" " + word) > 1:
        return say(
            "After a space, {word!r} is {count} tokens. Try a more common word.",
            word=word,
            count=token_count(" " + word),
        )
    if token_count(word) == 1:
        return say("{word!r} is one token without the space as well.", word=word)
    return None


def judge_halves(halves: Any) -> str | None:
    """Wanted: two texts that take at least two more tokens apart than joined."""
    if isinstance(halves, str):
        raise TypeError
    first, second = halves
    if not first or not second:
        return say("Neither part may be empty.")
    apart = token_count(first) + token_count(second)
    joined = token_count(first + second)
    if apart == joined:
        return say("Both ways give {count}. Try to split the text inside a token.", count=joined)
    if apart - joined >= 2:
        return None
    return say(
        "They differ, but only by {extra}. Try to split inside a longer token.",
        extra=apart - joined,
    )


CHECKS: dict[str, FunctionCheck | AnswerCheck] = {
    "token_texts": FunctionCheck(
        token_texts,
        [("",), ("the tide",), (" a",), ("rowing home",), ("a\nb",), ("é",), ("你好",)],
        lambda random: (cases.text(random, "the an.", 12),),
        {
            say("That is how the vocabulary writes the tokens. Slice the text instead."): (
                lambda text: preview().encode(text).tokens
            ),
            say("The vocabulary also writes other characters differently. Use the offsets."): (
                lambda text: [token.replace("Ġ", " ") for token in preview().encode(text).tokens]
            ),
            say("A part of a character cannot be decoded alone. Use the offsets."): lambda text: [
                preview().decode([token_id]) for token_id in preview().encode(text).ids
            ],
            say("As in a slice, the end of an offset is not included. Do not add 1."): (
                lambda text: [
                    text[start : end + 1] for start, end in preview().encode(text).offsets
                ]
            ),
        },
    ),
    "spaced_word": AnswerCheck(judge_spaced_word, say('a word in quotes, such as "tide"')),
    "halves": AnswerCheck(judge_halves, say('two strings, such as ("one ", "two")')),
    "fit": FunctionCheck(
        fit,
        [("the", 1), ("the tide", 0), ("the tide", 1), ("the tide", 9), (" the tide", 1), ("", 2)],
        lambda random: (" ".join(random.choices(WORDS, k=2)), random.randint(0, 6)),
        {
            say("The budget counts tokens, not words."): (
                lambda text, budget: " ".join(text.split()[:budget])
            ),
            say("The budget counts tokens, not characters."): lambda text, budget: text[:budget],
            say("With a budget of 0, nothing fits. Remember that index -1 is the last token."): (
                lambda text, budget: fit(text, budget or len(text))
            ),
            say("That is one token too many."): lambda text, budget: fit(text, budget + 1),
        },
    ),
}
