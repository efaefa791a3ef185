"""Offsets: following each character of the raw text through the stages, into its token."""

from collections.abc import Callable, Iterable, Sequence
from difflib import SequenceMatcher

import regex

from .model_spans import model_spans
from .spans import Edit, Span, Traced, rewrite, source, trace
from .tokenizer import Tokenizer


def character_edits(text: str, change: Callable[[str], str]) -> list[Edit]:
    """The edits of a change that treats each character by itself."""
    return [(change(character), (at, at + 1)) for at, character in enumerate(text)]


def cluster_edits(text: str, change: Callable[[str], str]) -> list[Edit]:
    """The edits of a change that may join a letter to its marks."""
    return [(change(cluster[0]), cluster.span()) for cluster in regex.finditer(r"\X", text)]


def compared_edits(text: str, changed: str) -> list[Edit]:
    """The edits of any change, guessed by reading the old and the new text side by side."""
    edits = []
    at = new_at = 0  # how far we have read in each
    while new_at < len(changed):
        taken = written = 1  # how many characters of each this edit covers
        if text[at : at + 1] != changed[new_at]:
            ahead = SequenceMatcher(None, text[at : at + 100], changed[new_at : new_at + 100])
            match = ahead.get_matching_blocks()[0]  # where the two agree again
            if match.a != match.b:  # if it is as far in both, the characters pair off one by one
                taken, written = match.a, match.b
        start = min(at, len(text) - 1)
        end = max(at + taken, start + 1)  # inserted text borrows the span of a neighbour
        edits.append((changed[new_at : new_at + written], (start, end)))
        at += taken
        new_at += written
    return edits


def follow(traced: Traced, change: Callable[[str], str]) -> Traced:
    """Change a traced text, so that each new character still knows where it came from."""
    changed = change(traced.text)
    for find_edits in (character_edits, cluster_edits):
        edits = find_edits(traced.text, change)
        if "".join([new for new, _ in edits]) == changed:
            return rewrite(traced, edits)
    return rewrite(traced, compared_edits(traced.text, changed))


def token_spans(tokens: Iterable[str]) -> list[Span]:
    """Where each token lies in the word that the tokens spell together."""
    spans, start = [], 0
    for token in tokens:
        spans.append((start, start + len(token)))
        start += len(token)
    return spans


def follow_cut(traced: Traced, cut: Callable[[str], Sequence[str]]) -> list[Traced]:
    """Cut a traced text, with a function that may also drop or change characters."""
    joined = follow(traced, lambda text: "".join(cut(text)))
    return [joined[start:end] for start, end in token_spans(cut(traced.text))]


def follow_added(
    traced: Traced, find: Callable[[str], list[tuple[str, bool]]]
) -> list[tuple[Traced, bool]]:
    """Cut a traced text into the parts that the `added_tokens` stage finds in it."""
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
    """Each token that comes from the text, with its span in it. It mirrors `run_stages`."""
    tokenizer.tokenize(text)  # if a character has no token, this names it
    rows = []
    for part, is_added in follow_added(trace(text), tokenizer.added_tokens):
        if is_added:
            rows.append((part.text, source(part, 0, len(part.text))))
            continue
        for word in follow_cut(follow(part, tokenizer.normalizer), tokenizer.pre_tokenizer):
            tokens = tokenizer.model(word.text)
            spans = model_spans(word.text, tokens, tokenizer.unk_token)
            for token, (start, end) in zip(tokens, spans, strict=True):
                rows.append((token, source(word, start, end)))
    return rows
