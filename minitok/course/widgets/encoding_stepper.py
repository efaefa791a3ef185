"""Chapter 3: encoding a word with BPE, one merge at a time, lowest rank first."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from minitok.core import bpe
from minitok.core.bpe import Pair, Word
from minitok.course.display.markup import Html, bold, chip, join, line, notice, table, tag
from minitok.course.translation.language import say
from minitok.course.widgets.copies import on_copies
from minitok.course.widgets.panel import Stepper
from minitok.course.widgets.word_stepper import WordStep, word_stepper

ApplyMerges = Callable[[Word, Mapping[Pair, int]], Word]


class Frame(NamedTuple):
    tokens: Word
    expected: Word  # what the course's `apply_merges` gives
    gap_ranks: list[int | None]  # the rank of each pair of neighbours, if it has one


def encoding_frames(word: str, merges: Sequence[Pair], apply_merges: ApplyMerges) -> list[Frame]:
    """To see inside `apply_merges`, give it one more merge at a time, and keep what changes."""
    ranks = bpe.rank_merges(merges)
    usable = [(pair, rank) for pair, rank in ranks.items() if "".join(pair) in word]
    frames: list[Frame] = []
    for count in range(len(usable) + 1):
        tokens = tuple(apply_merges(tuple(word), dict(usable[:count])))
        expected = bpe.apply_merges(tuple(word), dict(usable[:count]))
        frame = Frame(tokens, expected, [ranks.get(pair) for pair in pairwise(tokens)])
        if not frames or frame != frames[-1]:
            frames.append(frame)
    return frames


def draw_gap(content: object) -> Html:
    style = "display:inline-block;min-width:34px;text-align:center;font-size:85%"
    return tag("span", style, content)


def draw_tokens(frame: Frame) -> Html:
    """The tokens, and in each gap the rank of the merge that would close it."""
    tokens, ranks = frame.tokens, frame.gap_ranks
    lowest = min((rank for rank in ranks if rank is not None), default=None)
    parts = []
    index = 0
    while index < len(tokens):
        if index > 0:
            rank_before = ranks[index - 1]
            parts.append(draw_gap("·" if rank_before is None else rank_before))
        if lowest is not None and index < len(ranks) and ranks[index] == lowest:
            left, right = tokens[index : index + 2]
            parts += [chip(left, "marked"), draw_gap(bold(lowest)), chip(right, "marked")]
            index += 2
        else:
            parts.append(chip(tokens[index]))
            index += 1
    return join(*parts)


def draw_first_mismatch(frames: list[Frame]) -> Html:
    for step, frame in enumerate(frames):
        if frame.tokens != frame.expected:
            return notice(
                say(
                    "At step {step} your function first differs from the course's: "
                    "it gives {got}, not {right}.",
                    step=step,
                    got=frame.tokens,
                    right=frame.expected,
                )
            )
    return join()


def draw_steps(frames: list[Frame], steps: range) -> Html:
    rows = [[step, draw_tokens(frames[step])] for step in steps]
    note = say("A number is the rank of the merge that joins two tokens. A dot means no merge.")
    return join(
        draw_first_mismatch(frames),
        table([say("step"), say("tokens, with the lowest rank marked")], rows),
        line(note),
    )


@on_copies
def encoding_stepper(
    word: str, merges: Sequence[Pair], apply_merges: ApplyMerges = bpe.apply_merges
) -> Stepper[WordStep]:
    """Step through a word's encoding, and say where `apply_merges` differs from the course's."""
    make_frames = partial(encoding_frames, merges=merges, apply_merges=apply_merges)
    return word_stepper(
        word, bpe.split_before_spaces, make_frames, draw_steps, lambda frame: len(frame.tokens)
    )
