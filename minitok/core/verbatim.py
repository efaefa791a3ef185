"""Given with chapter 1: telling a decoder which tokens are plain text.

A byte-level decoder reads each character as a byte. An added token such as "señor" is not written
that way, and nothing in its spelling shows that.
"""

from typing import Any


class Verbatim(str):
    """A token that stands for just the text that it spells."""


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
