"""Offsets: following each character of the raw text through the stages, into its token."""

from collections.abc import Callable, Iterable, Sequence

from .guessing import guess_edits
from .model_spans import model_spans
from .spans import Span, Traced, character_edits, rewrite, source
from .tokenizer import Tokenizer


def follow(traced: Traced, change: Callable[[str], str]) -> Traced:
    """Change a traced text, so that each new character still knows where it came from."""
    edits = character_edits(traced.text, change)
    if "".join([new for new, _ in edits]) != change(traced.text):
        edits = guess_edits(traced.text, change)
    return rewrite(traced, edits)


def token_spans(tokens: Iterable[str]) -> list[Span]:
    """Where each token lies in the word that the tokens spell together."""
    spans = []
    start = 0
    for token in tokens:
        spans.append((start, start + len(token)))
        start += len(token)
    return spans


def follow_cut(traced: Traced, split: Callable[[str], Sequence[str]]) -> list[Traced]:
    """Split a traced text, with a function that may also drop or change characters."""
    joined = follow(traced, lambda text: "".join(split(text)))
    return [joined[start:end] for start, end in token_spans(split(traced.text))]


def follow_stages(tokenizer: Tokenizer, traced: Traced) -> list[tuple[str, Span]]:
    """As `run_stages`, but each token comes with its span in the raw text."""
    normalized = follow(traced, tokenizer.normalizer)
    rows = []
    for word in follow_cut(normalized, tokenizer.pre_tokenizer):
        tokens = tokenizer.model(word.text)
        spans = model_spans(word.text, tokens, tokenizer.unk_token)
        for token, (start, end) in zip(tokens, spans, strict=True):
            rows.append((token, source(word, start, end)))
    return rows
