"""The base of the steppers that work on one word. Given several, they take each in turn."""

from collections.abc import Callable
from typing import Any, NamedTuple

from minitok.course.display.markup import Html, chip, counted, join, line, sentence
from minitok.course.translation.language import say
from minitok.course.widgets.controls import text_box
from minitok.course.widgets.panel import Stepper
from minitok.errors import MinitokError

MOST_WORDS = 20
MOST_TOKENS = 60  # in the steps that are shown at once, so that the last stays near the buttons


class WordStep(NamedTuple):
    """One step of one word. These are the frames of the stepper as a whole."""

    words: list[str]  # of the whole text
    word_index: int
    frames: list[Any]  # of this word
    step: int  # an index into those frames


def describe_mismatch(got: object, expected: object) -> str:
    """A sentence on how a learner's result differs from the course's, or "" if it does not."""
    if got == expected:
        return ""
    return say("This function gives {got}, but the steps give {right}.", got=got, right=expected)


def draw_heading(words: list[str], current: int, longest_word: int) -> Html:
    """Which word of several is shown, and whether it has been shortened."""
    lines = []
    if len(words) > 1:
        boxes = [
            chip(word, "marked" if index == current else "plain")
            for index, word in enumerate(words[:MOST_WORDS])
        ]
        which = sentence("Word {number} of {words}", number=current + 1, words=join(*boxes))
        left_out = len(words) - MOST_WORDS
        more = " " + say("and {words}, not shown", words=counted(left_out, "more word"))
        lines.append(line(which, more if left_out > 0 else ""))
    if len(words[current]) > longest_word:
        limit = say("Only the first {count} characters of this word are used.", count=longest_word)
        lines.append(line(limit))
    return join(*lines)


def latest_steps(sizes: list[int]) -> range:
    """The last step, and as many before it as fit. `sizes` has the tokens that each one draws."""
    first = len(sizes) - 1
    while first > 0 and sum(sizes[first - 1 :]) <= MOST_TOKENS:
        first -= 1
    return range(first, len(sizes))


def word_stepper(
    text: str,
    split: Callable[[str], list[str]],
    word_frames: Callable[[str], list[Any]],
    draw_steps: Callable[[list[Any], range], Html],
    size_of: Callable[[Any], int],
    longest_word: int = 24,
) -> Stepper[WordStep]:
    """`word_frames` makes one word's frames, and `draw_steps` draws some, up to the current one.

    `size_of` says how many tokens a frame adds to the picture.
    """

    def make_steps(word: str) -> list[WordStep]:
        words = split(word)  # the box asks for a word, but may hold several
        if not words:
            raise MinitokError(say("Type a word, or a few."))
        steps: list[WordStep] = []
        for index, each in enumerate(words[:MOST_WORDS]):
            frames = word_frames(each[:longest_word])
            steps += [WordStep(words, index, frames, step) for step in range(len(frames))]
        return steps

    def draw(steps: list[WordStep], number: int) -> Html:
        words, index, frames, step = steps[number]
        shown = latest_steps([size_of(frame) for frame in frames[: step + 1]])
        left_out = line(say("To see the steps before these, go back.")) if shown.start else ""
        return join(draw_heading(words, index, longest_word), draw_steps(frames, shown), left_out)

    def draw_first_word(steps: list[WordStep]) -> Html:
        words, index, frames, _ = steps[0]
        heading = draw_heading(words, index, longest_word)
        return join(heading, draw_steps(frames, range(len(frames))))

    return Stepper(make_steps, draw, draw_first_word, {"word": text_box(say("Word"), text)})
