"""Given with chapter 7: where a model's tokens lie in their word, even if they do not spell it."""

from collections.abc import Sequence

from .byte_fallback import byte_token
from .spans import Span


def without_prefixes(word: str, tokens: Sequence[str]) -> Sequence[str]:
    """The tokens without WordPiece's ##, if they then spell the word."""
    pieces = [*tokens[:1], *(token.removeprefix("##") for token in tokens[1:])]
    return pieces if "".join(pieces) == word else tokens


def starts_at(word: str, at: int, token: str) -> bool:
    return word.startswith(token, at) or token == byte_token(word[at].encode()[0])


def next_start(word: str, at: int, token: str) -> int:
    """The first position from `at` on where the token fits, or the end of the word."""
    while at < len(word) and not starts_at(word, at, token):
        at += 1
    return at


def model_spans(word: str, tokens: Sequence[str], unk_token: str | None) -> list[Span]:
    """Each token's span. A byte token has that of its character."""
    pieces = without_prefixes(word, tokens)
    is_spelled = "".join(pieces) == word
    spans: list[Span] = []
    at = 0
    while len(spans) < len(pieces):
        piece, following = pieces[len(spans)], pieces[len(spans) + 1 : len(spans) + 2]
        start = next_start(word, at, piece)  # it is further on if characters were dropped
        count = 1
        if (piece == unk_token and not is_spelled) or start == len(word):
            # It does not spell its text, so it stands for all up to the next token.
            start = min(at, len(word) - 1)
            if not following:
                at = len(word)
            elif following[0] == unk_token:
                at = start + 1
            else:
                at = next_start(word, start + 1, following[0])
        elif word.startswith(piece, start):
            at = start + len(piece)
        else:
            at, count = start + 1, len(word[start].encode())
        spans += [(start, at)] * count
    return spans[: len(pieces)]
