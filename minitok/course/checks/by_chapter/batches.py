"""Checks for chapter 9: batches, with their padding and windows."""

from itertools import accumulate
from random import Random
from typing import Any

from minitok.core.batches import pad_batch, windows
from minitok.course.checks.answer_check import AnswerCheck, by_hand
from minitok.course.checks.function_check import FunctionCheck
from minitok.course.translation.language import say


def batch_case(random: Random) -> tuple[list[list[int]], int, str]:
    batch = [random.choices([0, 5, 6], k=random.randint(0, 3)) for _ in range(random.randint(1, 3))]
    return batch, random.choice([0, 9]), random.choice(["left", "right"])


def masked_by_id(batch: list[list[int]], pad_id: int, direction: str) -> object:
    """Mistake: mask every id that equals the pad id, even that of a real token."""
    rows, _ = pad_batch(batch, pad_id, direction)
    return rows, [[int(each != pad_id) for each in row] for row in rows]


def judge_wasteful(answer: Any) -> str | None:
    """Wanted: numbers for which starting a window at every step makes more than are needed."""
    length, size, stride = answer
    if not 0 <= stride < size or not 0 < length < 10_000:
        return say("Use a length from 1 to 9,999, and a stride that is less than the size.")
    if len(range(0, length, size - stride)) > len(windows(length, size, stride)):
        return None
    if stride == 0:
        return say("With a stride of 0, the function is always right.")
    return say(
        "Both give the same windows. Can a window start after an earlier one has reached the end?"
    )


def position_ids(mask: list[int]) -> list[int]:
    """Number the real tokens from 0. Padding gets 0 too."""
    return [
        seen - 1 if is_real else 0 for seen, is_real in zip(accumulate(mask), mask, strict=True)
    ]


CHECKS: dict[str, FunctionCheck | AnswerCheck] = {
    "pad_batch": FunctionCheck(
        pad_batch,
        [([], 0, "right"), ([[5], [5, 6]], 9, "left"), ([[0]], 0, "right")],
        batch_case,
        {
            say("A real token can have the pad id. Make the mask from the lengths."): masked_by_id,
            say("With 'left', the padding goes in front, in the rows and in the masks."): (
                lambda batch, pad_id, direction: pad_batch(batch, pad_id)
            ),
            say("Pad with `pad_id`, which is not always 0."): (
                lambda batch, _, direction: pad_batch(batch, 0, direction)
            ),
        },
    ),
    "hand_windows": by_hand(
        lambda: windows(13, size=7 - 2, stride=2),  # [CLS] and [SEP] take two of the 7 positions
        say("Look again at the {ordinal} window."),
        {
            say("The two special tokens count towards the size."): [(0, 7)],
            say("Each window repeats `stride` tokens of the one before."): [(0, 5), (5, 10)],
            say("The stride is the overlap, not the distance between two starts."): [
                (0, 5),
                (2, 7),
            ],
        },
        say("a list of (start, end) pairs"),
    ),
    "wasteful": AnswerCheck(judge_wasteful, say("three numbers: (length, size, stride)")),
    "position_ids": FunctionCheck(
        position_ids,
        [([],), ([1, 1],), ([0, 1, 1],), ([1, 1, 0],)],
        lambda random: (
            [0] * random.randint(0, 2) + [1] * random.randint(1, 4) + [0] * random.randint(0, 1),
        ),
        {
            say("Count from the first real token, not from the start of the row."): lambda mask: [
                at if is_real else 0 for at, is_real in enumerate(mask)
            ],
            say("The first real token has position 0."): lambda mask: [
                seen if is_real else 0 for seen, is_real in zip(accumulate(mask), mask, strict=True)
            ],
        },
    ),
}
