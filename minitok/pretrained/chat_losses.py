"""Refusing a conversation of which a chat template would drop or garble a part.

A template is a program, so the way to find out is to render the conversation without that part.
"""

import dataclasses
import json
from collections.abc import Mapping, Sequence
from typing import Any

from minitok.errors import MinitokError
from minitok.pretrained.chat_templates import ChatTemplate

AnyMessage = Mapping[str, Any]


def render_whole(
    template: ChatTemplate, messages: Sequence[AnyMessage], add_generation_prompt: bool
) -> str:
    """The conversation as text, if the template can write all that it holds."""
    text = template.render(messages, add_generation_prompt)

    def render_with(at: int, message: AnyMessage) -> str | None:
        changed = [*messages[:at], message, *messages[at + 1 :]]
        return try_render(template, changed, add_generation_prompt)

    for name in ("tools", "documents"):
        if template.variables.get(name):
            without = dataclasses.replace(template, variables={**template.variables, name: None})
            if try_render(without, messages, add_generation_prompt) == text:
                raise MinitokError(
                    f"This chat template ignores {name}. Use a template that supports them, or "
                    f"describe them in a message and leave {name} out."
                )
    for at, message in enumerate(messages):
        if message.get("tool_calls"):
            rest = {key: value for key, value in message.items() if key != "tool_calls"}
            if render_with(at, rest) == text:
                raise MinitokError(
                    f"This chat template drops the tool_calls of message {at + 1}. Use a template "
                    "that supports tools, or write the calls as text in the message's content."
                )
        content = message.get("content", "")
        if content is None or isinstance(content, list | tuple):
            emptied = render_with(at, {**message, "content": ""})
            if emptied is not None and (problem := content_problem(content, text, emptied)):
                raise MinitokError(
                    f"This chat template {problem} the content of message {at + 1}. Give the "
                    "content as one string, which may be empty."
                )
    return text


def try_render(
    template: ChatTemplate, messages: Sequence[AnyMessage], add_generation_prompt: bool
) -> str | None:
    """The text, or None if the template fails, which shows that it reads the part that changed."""
    try:
        return template.render(messages, add_generation_prompt)
    except MinitokError:
        return None


def content_problem(content: Sequence[Any] | None, text: str, emptied: str) -> str | None:
    """What went wrong with content that is not a string. `emptied` is the text without it."""
    printed = str(content)
    is_json = printed == json.dumps(content, default=str)  # as a tool's list of numbers is
    if text.count(printed) > emptied.count(printed) and not (content and is_json):
        return "prints 'None' for" if content is None else "prints a Python list for"
    return "drops the list that is" if content and text == emptied else None
