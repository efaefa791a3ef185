"""Chapter 5: decoding a reply that arrives one id at a time."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from minitok.core import decoding
from minitok.core.decoding import Stream, held_text
from minitok.course.display.markup import Html, bold, code, join, line, table
from minitok.course.display.tokens import AnyTokenizer, TokenView
from minitok.course.translation.language import say
from minitok.course.widgets.controls import text_box
from minitok.course.widgets.copies import on_copies
from minitok.course.widgets.panel import Stepper

MOST_ROWS = 12
StreamStep = Callable[..., tuple[str, Stream]]


class Frame(NamedTuple):
    """The arrival of one id. The last frame is the end of the reply."""

    token: Html
    alone: str  # this id, decoded by itself
    context: Html  # earlier tokens that the stream still decodes with
    held: Html  # tokens whose text cannot be given out yet
    given_out: str


def streaming_frames(text: str, tokenizer: AnyTokenizer, stream_step: StreamStep) -> list[Frame]:
    draw = TokenView(tokenizer).draw_all
    stream = Stream()
    frames = []
    for token_id in tokenizer.encode(text).ids:
        context = draw(stream.shown)
        alone = tokenizer.decode([token_id])
        given_out, stream = stream_step(stream, token_id, tokenizer.decode)
        frames.append(Frame(draw([token_id]), alone, context, draw(stream.held), given_out))
    rest = held_text(stream, tokenizer.decode)
    end = Frame(
        token=join(say("the end")),
        alone="",
        context=draw(stream.shown),
        held=join(),
        given_out=rest,
    )
    return [*frames, end]


def draw_steps(frames: list[Frame], last: int | None = None) -> Html:
    shown = frames if last is None else frames[: last + 1]
    rows = []
    for step, frame in list(enumerate(shown))[-MOST_ROWS:]:
        given_out = code(frame.given_out) if frame.given_out else ""
        rows.append([step, frame.context, frame.token, frame.held, given_out])
    limit = say("Only the last {count} steps are drawn.", count=MOST_ROWS)
    return join(
        line(bold(say("Each id decoded alone: ")), code("".join(frame.alone for frame in shown))),
        line(bold(say("The stream so far: ")), code("".join(frame.given_out for frame in shown))),
        line(limit) if len(rows) < len(shown) else "",
        table(
            [say("step"), say("context"), say("new token"), say("held back"), say("output")], rows
        ),
    )


@on_copies
def streaming_stepper(
    tokenizer: AnyTokenizer, text: str, stream_step: StreamStep = decoding.stream_step
) -> Stepper[Frame]:
    """Step through the text's ids, beside what decoding each one alone would show."""
    make_frames = partial(streaming_frames, tokenizer=tokenizer, stream_step=stream_step)
    return Stepper(make_frames, draw_steps, draw_steps, {"text": text_box(say("Reply"), text)})
