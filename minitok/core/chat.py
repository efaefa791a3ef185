"""A conversation as one text, and which of its tokens a model should learn from."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from .messages import plain_messages
from .spans import Span
from .templates import AddedTokens
from .tokenizer import Tokenizer

Message = Mapping[str, str]  # a "role" and its "content"


def render_chatml(messages: Iterable[Message], add_generation_prompt: bool = False) -> str:
    """Write each message between a start token, with its role, and an end token."""
    messages = plain_messages(messages)
    turns = [f"<|im_start|>{each['role']}\n{each['content']}<|im_end|>\n" for each in messages]
    return "".join(turns) + ("<|im_start|>assistant\n" if add_generation_prompt else "")


def assistant_spans(
    messages: Sequence[Message], render: Callable[[Sequence[Message], bool], str]
) -> list[Span]:
    """Where the assistant's replies are: each runs from its prompt's end to its own."""
    text, spans = render(messages, False), []
    for at, message in enumerate(messages):
        if message["role"] == "assistant":
            prompt = render(messages[:at], True)
            answered = render(messages[: at + 1], False).rstrip()
            if not (answered.startswith(prompt) and text.startswith(answered)):
                raise ValueError("This template rewrites earlier turns, so no reply is found.")
            spans.append((len(prompt), len(answered)))
    return spans


def loss_mask(offsets: Iterable[Span], spans: Sequence[Span]) -> list[int]:
    """1 for each token that shares a character with one of the spans, and 0 for the rest."""
    return [
        int(any(start < right and left < end for left, right in spans)) for start, end in offsets
    ]


def added_entries(tokenizer: Tokenizer) -> list[dict[str, Any]]:
    """What chapter 8's `AddedTokens` holds, or nothing if the tokenizer has no such stage."""
    return getattr(tokenizer.added_tokens, "entries", [])


def special_ids(tokenizer: Tokenizer) -> set[int]:
    """The ids of the added tokens that are signals to the model, and not text."""
    return {entry["id"] for entry in added_entries(tokenizer) if entry.get("special", True)}


def text_ids(tokenizer: Tokenizer, text: str, reserved: set[int]) -> list[int]:
    """The ids of a text in which the reserved tokens are not looked for. No template is applied."""
    others = [entry for entry in added_entries(tokenizer) if entry["id"] not in reserved]
    encoding = replace(tokenizer, added_tokens=AddedTokens(others), post_processor=list).encode(
        text
    )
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


def encode_chat(
    tokenizer: Tokenizer, messages: Sequence[Message], add_generation_prompt: bool = False
) -> tuple[list[int], list[int]]:
    """A conversation's ids in ChatML, and its loss mask. No message can hold a special id."""
    start, end = chat_markers(tokenizer)
    encode = partial(text_ids, tokenizer, reserved=special_ids(tokenizer) | {start, end})
    prompt = [start, *encode("assistant\n")]
    parts = []  # lists of ids, each with 1 if the model is to learn it
    for message in plain_messages(messages):
        if message["role"] == "assistant":
            parts.append((prompt, 0))
            parts.append(([*encode(message["content"]), end], 1))
        else:
            parts.append(([start, *encode(message["role"] + "\n" + message["content"]), end], 0))
        parts.append((encode("\n"), 0))
    if add_generation_prompt:
        parts.append((prompt, 0))
    ids = [token_id for part, _ in parts for token_id in part]
    return ids, [is_learned for part, is_learned in parts for _ in part]
