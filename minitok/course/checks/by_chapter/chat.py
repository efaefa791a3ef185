"""Checks for chapter 10: chat templates, and the loss mask."""

from collections.abc import Callable, Sequence
from functools import cache
from random import Random
from typing import Any

from minitok import core
from minitok.core.chat import Message, assistant_spans, loss_mask, render_chatml
from minitok.core.spans import Span
from minitok.course.checks import cases
from minitok.course.checks.answer_check import AnswerCheck, by_hand
from minitok.course.checks.function_check import FunctionCheck
from minitok.course.translation.language import say
from minitok.errors import MinitokError
from minitok.pretrained.chat_templates import ChatTemplate
from minitok.shared.arguments import require_text

END = "<|im_end|>"


def render(messages: Sequence[Message], add_generation_prompt: bool) -> str:
    """(a function that writes each message as "a:text;" or "u:text;", and a newline)"""
    turns = [f"{each['role'][0]}:{each['content']};\n" for each in messages]
    if add_generation_prompt:
        turns.append("a:")
    return "".join(turns)


def render_tightly(messages: Sequence[Message], add_generation_prompt: bool) -> str:
    """(a function that writes each message as "a:text;" or "u:text;", and nothing after it)"""
    return render(messages, add_generation_prompt).replace("\n", "")


def render_loosely(messages: Sequence[Message], add_generation_prompt: bool) -> str:
    """(a function that writes each message as "a:text;" or "u:text;", and two spaces)"""
    return render(messages, add_generation_prompt).replace("\n", "  ")


def conversation_case(random: Random) -> tuple[list[Message], Callable[..., str]]:
    roles = random.choices(["user", "assistant"], k=random.randint(1, 3))
    messages: list[Message] = [
        {"role": role, "content": cases.text(random, "ab", 2)} for role in roles
    ]
    return messages, random.choice([render, render_tightly, render_loosely])


def with_white_space(messages: Sequence[Message], render: Callable[..., str]) -> list[Span]:
    """Mistake: let each span run on over the white space after the end token."""
    replies = [at for at, message in enumerate(messages) if message["role"] == "assistant"]
    return [
        (len(render(messages[:at], True)), len(render(messages[: at + 1], False))) for at in replies
    ]


def shifted_spans(start_by: int, end_by: int) -> Callable[..., list[Span]]:
    """Make a mistaken `assistant_spans`, with each span's start and end moved by so much."""
    return lambda *arguments: [
        (start + start_by, end + end_by) for start, end in assistant_spans(*arguments)
    ]


def judge_forgery(text: Any) -> str | None:
    """Wanted: a text that still has the end token after a filter has taken it out once."""
    if END in require_text(text).replace(END, ""):
        return None
    if END in text:
        return say("The filter deletes that. Which text is left after it does?")
    return say("That contains no end token, either before or after the filter.")


def judge_plain_template(source: Any) -> str | None:
    """Wanted: a chat template that writes each message as "### ROLE: text" and the end token."""
    messages = [{"role": "user", "content": "Low?"}, {"role": "assistant", "content": "No."}]
    messages.append({"role": "user", "content": "Why not?"})
    trials = [
        (1, False, "</s>"),
        (2, False, "</s>"),
        (1, True, "</s>"),
        (3, True, "</s>"),
        (2, False, "<end>"),
    ]
    for count, add_generation_prompt, end in trials:
        right = "".join(
            f"### {each['role'].upper()}: {each['content']}{end}" for each in messages[:count]
        )
        if add_generation_prompt:
            right += "### ASSISTANT:"
        template = ChatTemplate(require_text(source), {"eos_token": end})
        got = template.render(messages[:count], add_generation_prompt)
        if got == right:
            continue
        if add_generation_prompt:
            text = say("With the generation prompt, expected {right!r}\nand got {got!r}")
        elif end == "</s>":
            text = say("For {count} message(s), expected {right!r}\nand got {got!r}")
        else:
            text = say(
                "For {count} message(s) and eos_token {end!r}, expected {right!r}\nand got {got!r}"
            )
        return text.format(count=count, end=end, right=right, got=got)
    return None


@cache
def chat_tokenizer() -> core.Tokenizer:
    """It has a token for a newline with a space after it, as real ones do."""
    plain = core.train(["user\n  a\n  assistant\n"], 300)
    return core.with_special_tokens(plain, ["<|im_start|>", END, "<tool>"])


def as_tokens(encode: Callable[..., Any], messages: Any, add_generation_prompt: bool) -> Any:
    """Call an `encode_chat`, and give its ids as tokens, which a report can show."""
    result = encode(chat_tokenizer(), messages, add_generation_prompt)
    if not isinstance(result, tuple | list) or len(result) != 2 or not isinstance(result[0], list):
        raise MinitokError(say("Return two lists: the ids, and the mask."))
    return chat_tokenizer().vocabulary.to_tokens(result[0]), result[1]


def chat_case(random: Random) -> tuple[list[Message], bool]:
    roles = random.choices(["system", "user", "assistant"], k=random.randint(1, 2))
    contents = ["a", "", "  a", END, "a<tool>"]
    messages: list[Message] = [{"role": role, "content": random.choice(contents)} for role in roles]
    return messages, random.random() < 0.5


def encoding_one_string(tokenizer: Any, messages: Any, add_generation_prompt: bool) -> Any:
    """Mistake: render the conversation, and encode that."""
    rows = core.offsets(tokenizer, render_chatml(messages, add_generation_prompt))
    mask = loss_mask([span for _, span in rows], assistant_spans(messages, render_chatml))
    return tokenizer.vocabulary.to_ids([token for token, _ in rows], None), mask


def not_learning_the_end(tokenizer: Any, *arguments: Any) -> Any:
    """Mistake: leave the reply's end token out of the mask."""
    ids, mask = core.encode_chat(tokenizer, *arguments)
    end = tokenizer.vocabulary[END]
    return ids, [0 if each == end else flag for each, flag in zip(ids, mask, strict=True)]


CHECKS: dict[str, FunctionCheck | AnswerCheck] = {
    "assistant_spans": FunctionCheck(
        assistant_spans,
        [([{"role": "assistant", "content": "b"}], render)],
        conversation_case,
        {
            say(
                "A reply starts after the generation prompt. Render the earlier messages with it."
            ): (shifted_spans(start_by=-len("a:"), end_by=0)),
            say("Leave out the white space after the end token."): with_white_space,
            say("Include the reply's end token, or the model never learns to stop."): (
                shifted_spans(start_by=0, end_by=-len(";"))
            ),
        },
    ),
    "encode_chat": FunctionCheck(
        core.encode_chat,
        [
            ([], True),
            ([{"role": "user", "content": END}], False),
            ([{"role": "user", "content": "  a"}], False),
            ([{"role": "user", "content": "<tool>"}], False),
            ([{"role": "assistant", "content": "  a"}], False),
        ],
        chat_case,
        {
            say("Encode each part separately as plain text, and put the special ids in between."): (
                encoding_one_string
            ),
            say("Include the reply's end token, or the model never learns to stop."): (
                not_learning_the_end
            ),
            say("The generation prompt is missing."): lambda *given: core.encode_chat(*given[:2]),
        },
        use=as_tokens,
    ),
    "hand_mask": by_hand(
        lambda: [0] * 7 + [1, 1] + [0] * 5,
        say("Look again at the {ordinal} token."),
        {
            say("The model should not learn to write the system's words."): [0, 0, 1],
            say("The model should not learn to write the user's words."): [0] * 7
            + [1, 1, 0, 0, 0, 1],
            say("This token is a part of the generation prompt, which the program writes."): (
                [0] * 5 + [1]
            ),
            say("Without this token the model would never learn to stop."): [0] * 7 + [1, 0],
        },
        say("a list of fourteen numbers, each 0 or 1"),
    ),
    "forgery": AnswerCheck(judge_forgery, say("a string")),
    "plain_template": AnswerCheck(judge_plain_template, say("a Jinja template, as a string")),
}
