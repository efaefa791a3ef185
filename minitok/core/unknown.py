"""Given with chapter 1: the error for a character that has no token.

The model finds out, but by then other stages may have changed the character. The user needs to be
told which one they typed.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import regex


class NoTokenError(ValueError):
    """A model met a character for which it has no token, and it has no unknown token either."""


def can_encode(tokenizer: Any, text: str) -> bool:
    try:
        for word in tokenizer.pre_tokenizer(tokenizer.normalizer(text)):
            tokenizer.model(word)
    except NoTokenError:
        return False
    return True


@contextmanager
def naming_unknown(tokenizer: Any, text: str) -> Iterator[None]:
    """If tokenizing the text raises a NoTokenError, name the character as it was typed."""
    try:
        yield
    except NoTokenError:
        ordinary = " ".join(part for part, is_added in tokenizer.added_tokens(text) if not is_added)
        for character in dict.fromkeys(regex.findall(r"\X", ordinary)):  # each with its marks
            if character in text and not can_encode(tokenizer, character):
                numbers = " ".join(f"U+{ord(each):04X}" for each in character)
                raise NoTokenError(
                    f"This tokenizer has no token for {character!r} ({numbers}). Take it out of "
                    "the text, or set tokenizer.model.drop_unknown = True to drop such characters."
                ) from None
        raise
