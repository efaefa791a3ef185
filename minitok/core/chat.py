"""A conversation as one text, and which of its tokens a model should learn from."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from .chat_parts import chat_markers, special_ids, text_ids
from .messages import plain_messages
from .spans import Span
from .tokenizer import Tokenizer

Message = Mapping[str, str]  # a "role" and its "content"


def render_chatml(messages: Iterable[Message], add_generation_prompt: bool = False) -> str:
    """Write each message between a start token, with its role, and an end token."""
    text = ""
    for message in plain_messages(messages):
        text += f"<|im_start|>{message['role']}\n{message['content']}<|im_end|>\n"
    if add_generation_prompt:
        text += "<|im_start|>assistant\n"
    return text


def assistant_spans(
    messages: Sequence[Message], render: Callable[[Sequence[Message], bool], str]
) -> list[Span]:
    """The span of each reply in the rendered text, from the end of its generation prompt."""
    text = render(messages, False)
    spans = []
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
    mask = []
    for start, end in offsets:
        overlaps = [start < right and left < end for left, right in spans]
        mask.append(1 if any(overlaps) else 0)
    return mask


def encode_chat(
    tokenizer: Tokenizer, messages: Sequence[Message], add_generation_prompt: bool = False
) -> tuple[list[int], list[int]]:
    """A conversation's ids in ChatML, and its loss mask. No message can hold a special id."""
    start, end = chat_markers(tokenizer)
    reserved = special_ids(tokenizer) | {start, end}
    prompt = [start, *text_ids(tokenizer, "assistant\n", reserved)]
    parts = []  # each is a list of ids, with 1 if the model should learn them
    for message in plain_messages(messages):
        if message["role"] == "assistant":
            reply = text_ids(tokenizer, message["content"], reserved)
            parts.append((prompt, 0))
            parts.append(([*reply, end], 1))
        else:
            turn = text_ids(tokenizer, message["role"] + "\n" + message["content"], reserved)
            parts.append(([start, *turn, end], 0))
        parts.append((text_ids(tokenizer, "\n", reserved), 0))
    if add_generation_prompt:
        parts.append((prompt, 0))

    ids = []
    mask = []
    for part, is_learned in parts:
        ids += part
        mask += [is_learned] * len(part)
    return ids, mask


def make_labels(ids: Sequence[int], mask: Sequence[int]) -> list[int]:
    """The ids, with -100 at each position that training should ignore."""
    return [token_id if learned else -100 for token_id, learned in zip(ids, mask, strict=True)]
