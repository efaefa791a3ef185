"""Chapter 4: a text's characters, bytes, stand-ins and tokens, lined up under one another."""

from collections.abc import Callable, Sequence

import regex

from minitok.core import byte_level
from minitok.core.bpe import Pair, apply_merges, rank_merges
from minitok.course.display.markup import (
    Html,
    chip,
    code,
    counted,
    grid,
    join,
    line,
    notice,
    sentence,
)
from minitok.course.display.tokens import readable
from minitok.course.translation.language import say
from minitok.course.widgets.controls import slider, text_box
from minitok.course.widgets.copies import on_copies
from minitok.course.widgets.panel import Panel

MOST_BYTES = 9  # in a block, so that a long word wraps


def is_whole(stand_ins: str) -> bool:
    """Whether the bytes that these stand for make whole characters."""
    return readable(stand_ins, in_stand_ins=True).is_whole


def draw_block(tokens: Sequence[str]) -> Html:
    """A grid with a column for each byte. The tokens must add up to whole characters."""
    stand_ins = "".join(tokens)
    data = byte_level.to_bytes(stand_ins)
    return grid(
        [
            [(code(character), len(character.encode())) for character in data.decode()],
            [(code(f"{byte:02X}"), 1) for byte in data],
            [(code(stand_in), 1) for stand_in in stand_ins],
            [
                (chip(token, "plain" if is_whole(token) else "partial"), len(token))
                for token in tokens
            ],
        ]
    )


def draw_word(tokens: Sequence[str]) -> Html:
    """A word as blocks. A long one is broken where a token and a character end together."""
    blocks: list[list[str]] = [[]]
    for token in tokens:
        so_far = "".join(blocks[-1])
        if so_far and len(so_far + token) > MOST_BYTES and is_whole(so_far):
            blocks.append([])
        blocks[-1].append(token)
    return join(*map(draw_block, blocks))


@on_copies
def byte_viewer(
    text: str,
    merges: Sequence[Pair],
    to_stand_ins: Callable[[str], str] = byte_level.to_stand_ins,
    decode_byte_level: Callable[[list[str]], str] = byte_level.decode_byte_level,
    pattern: regex.Pattern[str] = byte_level.GPT2_WORD,
) -> Panel:
    """A block for each word, using only as many of the merges as the slider says."""
    names = say("characters"), say("bytes"), say("stand-ins"), chip(say("tokens"))
    row_names = grid([[(name, 1)] for name in names])

    def draw(text: str, merge_count: int) -> Html:
        ranks = rank_merges(merges[:merge_count])
        blocks = []
        tokens: list[str] = []
        for word in pattern.findall(text):
            stand_ins = to_stand_ins(word)
            expected = byte_level.to_stand_ins(word)
            if stand_ins != expected:
                return notice(
                    say(
                        "to_stand_ins turns {word!r} into {got!r}, not {right!r}.",
                        word=word,
                        got=stand_ins,
                        right=expected,
                    )
                )
            merged = apply_merges(tuple(stand_ins), ranks)
            blocks.append(draw_word(merged))
            tokens += merged
        summary = say(
            "{characters}, {bytes}, {tokens}. A dashed box holds only part of a character.",
            characters=counted(len(text), "character"),
            bytes=counted(len(text.encode()), "byte"),
            tokens=counted(len(tokens), "token"),
        )
        return join(
            line(row_names, *blocks),
            line(summary),
            line(sentence("Decoded again: {text}", text=code(decode_byte_level(tokens)))),
        )

    merge_count = slider(say("Merges used"), len(merges), low=0, high=len(merges))
    return Panel(draw, {"text": text_box(say("Text"), text, rows=2), "merge_count": merge_count})
