"""Chapter 10: a conversation as tokens, and which of them a model is trained to predict."""

from collections.abc import Callable

import regex

from minitok.core import chat
from minitok.core.spans import Span
from minitok.course.display.markup import Html, counted, join, line, listed
from minitok.course.display.tokens import AnyTokenizer, TokenView, ids_with_spans
from minitok.course.translation.language import say
from minitok.course.widgets.controls import checkbox, text_box
from minitok.course.widgets.copies import on_copies
from minitok.course.widgets.panel import Panel

# What a learner may type at the start of a line, and the role that it means.
ROLES = {role: role for role in ("system", "user", "assistant", "tool")}
ROLES |= {"系统": "system", "用户": "user", "助手": "assistant", "human": "user", "ai": "assistant"}


def read_conversation(lines: str, roles: dict[str, str]) -> tuple[list[chat.Message], list[int]]:
    """The messages in lines of "role: content", and the numbers of the lines that name no role."""
    messages: list[dict[str, str]] = []
    lines_without_role = []
    for number, text in enumerate(lines.split("\n"), start=1):
        name, *content = regex.split("[:：]", text, maxsplit=1)
        role = roles.get(name.strip().lower())
        if role and content:
            messages.append({"role": role, "content": content[0].strip()})
        elif text.strip():
            lines_without_role.append(number)
            if not messages:
                messages.append({"role": "user", "content": ""})
            messages[-1]["content"] = f"{messages[-1]['content']}\n{text}".strip()
    return list(messages), lines_without_role


@on_copies
def chat_viewer(
    tokenizer: AnyTokenizer,
    messages: list[chat.Message],
    render: Callable[..., str] = chat.render_chatml,
    assistant_spans: Callable[..., list[Span]] = chat.assistant_spans,
    loss_mask: Callable[..., list[int]] = chat.loss_mask,
) -> Panel:
    """A conversation's tokens, with the loss mask marked. Each typed line is one message."""
    view = TokenView(tokenizer)
    roles = ROLES | {message["role"].lower(): message["role"] for message in messages}

    def draw(lines: str, prompt: bool) -> Html:
        messages, lines_without_role = read_conversation(lines, roles)
        text = render(messages, prompt)
        tokens = ids_with_spans(tokenizer, text)
        mask = loss_mask([span for _, span in tokens], assistant_spans(messages, render))
        rows: list[list[Html]] = [[]]
        for (token_id, (start, end)), is_learned in zip(tokens, mask, strict=True):
            rows[-1].append(view.draw(token_id, "marked" if is_learned else None))
            if text[start:end].endswith("\n"):
                rows.append([])
        note = say(
            "{tokens}. Those with a thick border are in the loss mask: {count}.",
            tokens=counted(len(tokens), "token"),
            count=sum(mask),
        )
        warning = say(
            "These lines have no role (such as `user:`) at their start: {numbers}. "
            "Each is added to the message before it, or else becomes a message of the user.",
            numbers=listed(lines_without_role),
        )
        return join(
            *(line(*row) for row in rows), line(note), line(warning) if lines_without_role else ""
        )

    lines = "\n".join(f"{message['role']}: {message['content']}" for message in messages)
    return Panel(
        draw,
        {
            "lines": text_box(say("Messages"), lines, rows=4),
            "prompt": checkbox(say("Add the generation prompt")),
        },
    )
