"""Rendering a chat template in Jinja's sandbox, and finding the replies in the result."""

import dataclasses
import json
import secrets
from collections.abc import Mapping, Sequence
from datetime import datetime
from functools import lru_cache
from typing import Any, NoReturn

import regex

from minitok.core.chat import Message, assistant_spans, loss_mask
from minitok.core.spans import Span
from minitok.errors import MinitokError
from minitok.fast.matching import loss_mask_fast
from minitok.shared.arguments import describe, require_many, require_text
from minitok.shared.encoding import Encoding
from minitok.shared.optional import needs

MANY_REPLIES = 16  # up to here, chapter 10's own loss_mask is quick enough
NAME = regex.compile(r"\w[\w.-]*")
GENERATION = regex.compile(r"\{%([-+]?)\s*(end)?generation\s*([-+]?)%\}")
REPLY_ROLES = ("assistant", "ai", "bot", "chatbot", "gpt", "model")  # as data sets name them


def fresh_marker() -> str:
    """Letters that no message holds or can guess, and that normalizers leave alone."""
    return "".join(secrets.choice("bcdfghjkmnpqrstvwxz") for _ in range(24))


def refuse(message: str) -> NoReturn:
    raise MinitokError(f"The chat template refuses this conversation: {message}")


def checked_templates(value: Any) -> Any:
    """None, one template, or a dict of them by name, which the config writes as a list."""
    if isinstance(value, list | tuple) and all(isinstance(each, Mapping) for each in value):
        value = {each.get("name"): each.get("template") for each in value}
    if isinstance(value, Mapping):
        if all(isinstance(value[name], str) and NAME.fullmatch(str(name)) for name in value):
            return dict(value)
    elif isinstance(value, str | None):
        return value
    raise MinitokError(
        f"chat_template must be a template, or a dict from plain name to template, not "
        f"{describe(value)}."
    )


def choose_template(saved: Any, wanted: str | None, has_tools: bool) -> str:
    """The source of the template to use. `wanted` is a template, or the name of a saved one."""
    named: dict[str, str] = {"default": saved} if isinstance(saved, str) else saved or {}
    name = wanted or ("tool_use" if has_tools and "tool_use" in named else "default")
    if name not in named and NAME.fullmatch(require_text(name, "chat_template")):
        if not named:
            raise MinitokError("This tokenizer has no chat template. Set its chat_template.")
        raise MinitokError(
            f"This tokenizer has no chat template named {name!r}. Choose one of {list(named)}."
        )
    return named.get(name, name)


def checked_messages(conversation: object) -> list[Message]:
    messages = list(require_many(conversation, "The conversation"))
    for message in messages:
        if not isinstance(message, Mapping) or "role" not in message:
            raise MinitokError(
                f"A message must be a dict with a role and content, not {describe(message)}."
            )
        if "\n" in str(message["role"]):  # "assistant\nYes" would open a reply
            raise MinitokError(f"The role {message['role']!r} has a line break. Use a plain name.")
    return messages


def checked_variables(variables: dict[str, Any]) -> dict[str, Any]:
    for name in ("continue_final_message", "sanitize_control_tokens", "tokenizer_kwargs"):
        if variables.get(name):
            raise MinitokError(f"apply_chat_template does not support {name}. Leave it out.")
    tools = variables.get("tools")
    for tool in tools if isinstance(tools, list | tuple) else [tools]:
        if callable(tool):
            raise MinitokError(
                f"tools holds the function {getattr(tool, '__name__', tool)}. Describe it in a "
                "dict, as a JSON schema; transformers.utils.get_json_schema writes one."
            )
    return {"tools": None, "documents": None} | variables


@lru_cache(maxsize=16)
def compile_template(source: str) -> Any:
    environment = needs("jinja2.sandbox").ImmutableSandboxedEnvironment(
        trim_blocks=True, lstrip_blocks=True, extensions=["jinja2.ext.loopcontrols"]
    )
    environment.filters["tojson"] = lambda value, **options: json.dumps(
        value, **{"ensure_ascii": False} | options
    )
    environment.globals |= {
        "raise_exception": refuse,
        "strftime_now": lambda form: datetime.now().strftime(form),
    }

    def as_call_block(tag: regex.Match[str]) -> str:
        left_trim, is_end, right_trim = tag.groups()
        statement = "endcall" if is_end else "call _generation()"
        return f"{{%{left_trim} {statement} {right_trim}%}}"

    return environment.from_string(GENERATION.sub(as_call_block, source))


@dataclasses.dataclass(frozen=True)
class ChatTemplate:
    """A template's Jinja source, with the variables that it is given beside the messages."""

    source: str
    variables: Mapping[str, Any]

    def render(
        self, messages: Sequence[Message], add_generation_prompt: bool, fence: str = ""
    ) -> str:
        """The conversation as text, with `fence` on both sides of each {% generation %} block."""
        try:
            text: str = compile_template(self.source).render(
                self.variables,
                messages=messages,
                add_generation_prompt=add_generation_prompt,
                _generation=lambda caller: fence + caller() + fence,
            )
        except MinitokError:
            raise
        except Exception as error:  # a template is a program, and can fail in any way
            raise MinitokError(
                f"The chat template failed with {type(error).__name__}: {str(error).rstrip('.')}. "
                "Check it, and that each message has the role and content that it expects."
            ) from error
        return text

    def reply_spans(self, messages: Sequence[Message], add_generation_prompt: bool) -> list[Span]:
        """Where the assistant's replies lie in the rendered text."""
        if not GENERATION.search(self.source):
            for role in (str(message["role"]) for message in messages):
                if role != "assistant" and role.lower() in REPLY_ROLES:
                    raise MinitokError(
                        f"The mask would leave out the messages with the role {role!r}. Rename "
                        "that role to 'assistant', and the user's to 'user'."
                    )
            try:
                return assistant_spans(messages, self.render)
            except ValueError as error:
                raise MinitokError(
                    f"{error} Put a {{% generation %}} block around each reply."
                ) from None
        fence = fresh_marker()
        spans = []
        position = 0
        for at, part in enumerate(self.render(messages, add_generation_prompt, fence).split(fence)):
            if at % 2 == 1:  # every second part lies between two fences
                spans.append((position, position + len(part)))
            position += len(part)
        return spans

    def mask(
        self, encoding: Encoding, messages: Sequence[Message], add_generation_prompt: bool
    ) -> list[int]:
        spans = self.reply_spans(messages, add_generation_prompt)
        find_mask = loss_mask_fast if len(spans) > MANY_REPLIES else loss_mask
        mask = find_mask(encoding.offsets, spans)
        if any(mask):
            return mask
        if any(start < end for start, end in spans):
            raise MinitokError(
                "The mask would be all zero, as truncation leaves nothing of any reply. Raise "
                "max_length, or leave this conversation out."
            )
        roles = list(dict.fromkeys(str(message["role"]) for message in messages))
        raise MinitokError(
            f"The mask would be all zero, as the template writes no reply for the roles {roles}. "
            "Give each reply the role 'assistant', or leave this conversation out."
        )
