"""Given with chapter 10: a tokenizer's special ids, and encoding text that cannot give one."""

from dataclasses import replace
from typing import Any

from .templates import AddedTokens
from .tokenizer import Tokenizer


def added_entries(tokenizer: Tokenizer) -> list[dict[str, Any]]:
    """What its `AddedTokens` stage holds, or nothing if the tokenizer has no such stage."""
    return getattr(tokenizer.added_tokens, "entries", [])


def special_ids(tokenizer: Tokenizer) -> set[int]:
    """The ids of the added tokens that are signals to the model, and not text."""
    return {entry["id"] for entry in added_entries(tokenizer) if entry.get("special", True)}


def text_ids(tokenizer: Tokenizer, text: str, reserved: set[int]) -> list[int]:
    """The ids of a text in which the reserved tokens are not looked for. No template is applied."""
    others = [entry for entry in added_entries(tokenizer) if entry["id"] not in reserved]
    plain = replace(tokenizer, added_tokens=AddedTokens(others), post_processor=list)
    encoding = plain.encode(text)
    for token_id, token in zip(encoding.ids, encoding.tokens, strict=True):
        if token_id in reserved and token != tokenizer.unk_token:
            raise ValueError(f"This model makes {token} of plain text. Take it out of the text.")
    return encoding.ids


def chat_markers(tokenizer: Tokenizer) -> tuple[int, int]:
    """The ids of ChatML's start and end tokens."""
    vocabulary = tokenizer.vocabulary
    if "<|im_start|>" not in vocabulary or "<|im_end|>" not in vocabulary:
        raise ValueError("ChatML needs <|im_start|> and <|im_end|>. Use with_special_tokens.")
    return vocabulary["<|im_start|>"], vocabulary["<|im_end|>"]
