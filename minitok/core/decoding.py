"""Streaming: from ids back to text, one id at a time."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from .tokenizer import Tokenizer


class Stream(NamedTuple):
    shown: tuple[int, ...] = ()  # the ids whose text went out last, kept as context
    held: tuple[int, ...] = ()  # the ids whose text has not gone out yet


def held_text(stream: Stream, decode: Callable[[list[int]], str]) -> str:
    """What the held ids add to the text, when they are decoded after the shown ones."""
    context = decode(list(stream.shown))
    return decode(list(stream.shown + stream.held)).removeprefix(context)


def stream_step(
    stream: Stream, token_id: int, decode: Callable[[list[int]], str]
) -> tuple[str, Stream]:
    """Take one more id. Return the text that is now safe to show, and the stream's new state."""
    stream = Stream(stream.shown, (*stream.held, token_id))
    text = held_text(stream, decode)
    if not text or text.endswith("\ufffd"):  # perhaps half a character: wait for the rest
        return "", stream
    return text, Stream(shown=stream.held, held=())


def decode_stream(tokenizer: Tokenizer, ids: Iterable[int]) -> Iterator[str]:
    """For each id, the text that it completes. After the last, whatever is still held."""
    stream = Stream()
    for token_id in ids:
        text, stream = stream_step(stream, token_id, tokenizer.decode)
        yield text
    yield held_text(stream, tokenizer.decode)
