"""Given with chapter 7: the offsets of all of a text's tokens, the added ones included."""

from collections.abc import Callable

from .spans import Span, Traced, source, trace
from .tokenizer import Tokenizer
from .tracing import follow_stages


def follow_added(
    traced: Traced, find: Callable[[str], list[tuple[str, bool]]]
) -> list[tuple[Traced, bool]]:
    """Split a traced text into the parts that the `added_tokens` stage finds in it."""
    found = find(traced.text)
    if found and not traced.text.startswith(found[0][0]):  # the stage put a space in front
        traced = Traced(" " + traced.text, traced.spans[:1] + traced.spans)
    parts, end = [], 0
    for part, is_added in found:
        start = traced.text.index(part, end)
        end = start + len(part)
        parts.append((traced[start:end], is_added))
    return parts


def offsets(tokenizer: Tokenizer, text: str) -> list[tuple[str, Span]]:
    """Each token that comes from the text, with its span in it."""
    tokenizer.tokenize(text)  # if a character has no token, this names it
    rows = []
    for part, is_added in follow_added(trace(text), tokenizer.added_tokens):
        if is_added:
            rows.append((part.text, source(part, 0, len(part.text))))
        else:
            rows += follow_stages(tokenizer, part)
    return rows
