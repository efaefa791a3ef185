"""Given with chapter 1: what a tokenizer does for added tokens, which stay plain text.

A byte-level decoder reads each character as a byte. An added token such as "señor" is not written
that way, and nothing in its spelling shows that.
"""

from collections.abc import Iterable, Mapping
from typing import Any


class Verbatim(str):
    """A token that stands for just the text that it spells."""


def nothing_added(text: str) -> list[tuple[str, bool]]:
    """Find no special tokens: return the text as one ordinary part."""
    return [(text, False)]


def is_plain_text(token: str, byte_of: Mapping[str, int]) -> bool:
    """Whether the token is Verbatim, or has a character that is not one of these stand-ins."""
    return isinstance(token, Verbatim) or not set(token) <= byte_of.keys()


def mark_added(tokenizer: Any, tokens: list[str]) -> list[str]:
    """The same tokens, with the added ones as Verbatim. One that the model makes too is not."""
    model_tokens = getattr(tokenizer.model, "vocab", ())
    added = set()
    for entry in getattr(tokenizer.added_tokens, "entries", []):
        is_only_added = entry.get("special", True) or entry["content"] not in model_tokens
        if is_only_added and not entry["content"].isascii():  # every decoder reads ASCII as it is
            added.add(entry["content"])
    if not added:
        return tokens
    return [Verbatim(token) if token in added else token for token in tokens]


def tokens_to_decode(tokenizer: Any, ids: Iterable[int]) -> list[str]:
    """The token of each id, which may also be an integer of NumPy's or PyTorch's."""
    numbers = [int(each) if hasattr(each, "__index__") else each for each in ids]
    return mark_added(tokenizer, tokenizer.vocabulary.to_tokens(numbers))
