"""Given with chapter 10: checking that ChatML can hold all that a conversation's messages say."""

from collections.abc import Iterable, Mapping
from typing import Any

ROLES = ("system", "user", "assistant", "tool")
NOT_WRITTEN = ("tool_calls", "function_call", "reasoning_content", "reasoning", "thinking")


def text_of(content: Any) -> str | None:
    """A string, or a list of text parts joined into one. For anything else, None."""
    if isinstance(content, str):
        return content
    if not isinstance(content, list | tuple):
        return None
    texts = []
    for part in content:
        match part:
            case {"type": "text", "text": str(text)}:
                texts.append(text)
            case _:
                return None
    return "".join(texts)


def plain_message(message: Any, number: int) -> dict[str, str]:
    if not isinstance(message, Mapping) or "role" not in message:
        raise ValueError(f'Message {number} must be a dict with a "role" and a "content".')
    if message["role"] not in ROLES:
        raise ValueError(
            f"Message {number} has the role {message['role']!r}. Rename it to one of "
            f"{', '.join(ROLES)}: a model learns only from the assistant's messages."
        )
    for key in NOT_WRITTEN:
        if message.get(key):
            raise ValueError(
                f"Message {number} has {key}, for which ChatML has no place. Write that into its "
                "content, in the form that your model expects."
            )
    text = text_of(message.get("content"))
    if text is None:
        raise ValueError(
            f"The content of message {number} is {message.get('content')!r:.60}. Give a string, "
            'or a list of parts such as {"type": "text", "text": "Hi"}.'
        )
    return {"role": message["role"], "content": text}


def plain_messages(messages: Iterable[Any]) -> list[dict[str, str]]:
    """Each message as a role and a string. One that would lose something is a ValueError."""
    return [plain_message(message, number) for number, message in enumerate(messages)]
