"""Chapter 7b: pick a token, and see where it came from at every stage of the pipeline."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from minitok.core import Tokenizer, tracing
from minitok.core.spans import Span, Traced, source, trace
from minitok.core.tracing import follow
from minitok.course.display.markup import Html, chip, code, join, sentence, table
from minitok.course.display.tokens import draw_token, writes_stand_ins
from minitok.course.translation.language import say
from minitok.course.widgets.controls import text_box
from minitok.course.widgets.copies import on_copies
from minitok.course.widgets.panel import Stepper
from minitok.errors import MinitokError


class Frame(NamedTuple):
    """One token, with the whole text as it was at each stage."""

    text: str
    normalized: Traced
    words: list[str]
    token: str
    span: Span
    word_id: int


def highlight(traced: Traced, span: Span) -> Html:
    """The text, with a heavy border around the characters that come from this span."""
    span_start, span_end = span
    inside = []
    for index, (start, end) in enumerate(traced.spans):
        if start < span_end and span_start < end:
            inside.append(index)
    if not inside:
        return code(traced.text)
    start, end = inside[0], inside[-1] + 1
    before, marked, after = traced.text[:start], traced.text[start:end], traced.text[end:]
    return join(
        code(before) if before else "", chip(marked, "marked"), code(after) if after else ""
    )


def draw_with_mark(tokens: Sequence[str], marked_index: int, in_stand_ins: bool) -> Html:
    boxes = [
        draw_token(token, in_stand_ins, "marked" if index == marked_index else None)
        for index, token in enumerate(tokens)
    ]
    return join(*boxes)


def draw_frame(frames: list[Frame], step: int, in_stand_ins: bool = False) -> Html:
    frame = frames[step]
    start, end = frame.span
    origin = sentence(
        "in word {word}, from text[{start}:{end}] = {source}",
        word=frame.word_id,
        start=start,
        end=end,
        source=code(frame.text[start:end]),
    )
    rows = [
        [say("raw text"), highlight(trace(frame.text), frame.span)],
        [say("normalized"), highlight(frame.normalized, frame.span)],
        [say("words"), draw_with_mark(frame.words, frame.word_id, in_stand_ins)],
        [say("tokens"), draw_with_mark([each.token for each in frames], step, in_stand_ins)],
        [say("token {number}", number=step), origin],
    ]
    return table([], rows)


def draw_all(frames: list[Frame]) -> Html:
    rows = [
        [chip(frame.token), frame.word_id, frame.span, highlight(trace(frame.text), frame.span)]
        for frame in frames
    ]
    return table(
        [say("token"), say("word"), say("offsets"), say("its source in the raw text")], rows
    )


@on_copies
def offset_inspector(
    tokenizer: Tokenizer, text: str, follow_cut: Callable[..., list[Traced]] = tracing.follow_cut
) -> Stepper[Frame]:
    """Step through a tokenizer's tokens, with the spans that `follow_cut` gives them."""

    def make_frames(text: str) -> list[Frame]:
        normalized = follow(trace(text), tokenizer.normalizer)
        words = follow_cut(normalized, tokenizer.pre_tokenizer)
        word_texts = [word.text for word in words]
        frames = []
        for word_id, word in enumerate(words):
            for token in follow_cut(word, tokenizer.model):
                span = source(token, 0, len(token.text))
                frames.append(Frame(text, normalized, word_texts, token.text, span, word_id))
        if not frames:
            raise MinitokError(say("This text has no tokens. Type a few words."))
        return frames

    draw = partial(draw_frame, in_stand_ins=writes_stand_ins(tokenizer))
    stepper = Stepper(make_frames, draw, draw_all, {"text": text_box(say("Text"), text)})
    stepper.step.description = say("Token")
    return stepper
