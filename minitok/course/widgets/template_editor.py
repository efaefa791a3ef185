"""Chapter 8: type a template, and see the ids, type ids and mask that it gives."""

from collections.abc import Callable
from dataclasses import replace

from minitok import Tokenizer
from minitok.core import templates
from minitok.core.cleaning import nfkc
from minitok.core.templates import Slot
from minitok.core.verbatim import nothing_added
from minitok.course.display.markup import Html, bold, chip, grid, join, line, notice, sentence
from minitok.course.display.tokens import AnyTokenizer, TokenView, special_ids
from minitok.course.translation.language import say
from minitok.course.widgets.controls import checkbox, text_box
from minitok.course.widgets.copies import on_copies, snapshot
from minitok.course.widgets.panel import Panel

Filled = tuple[list[int], list[int], list[int]]  # ids, type ids and the special tokens mask


def copy_of(tokenizer: AnyTokenizer, as_text: bool) -> AnyTokenizer:
    """A copy of the tokenizer. With `as_text`, it treats a typed special token as ordinary text."""
    if not isinstance(tokenizer, Tokenizer):
        return replace(tokenizer, added_tokens=nothing_added if as_text else tokenizer.added_tokens)
    copy: Tokenizer = snapshot(tokenizer)
    copy.encode_special_tokens = as_text
    return copy


@on_copies
def template_editor(
    tokenizer: AnyTokenizer,
    template: str,
    first: str,
    second: str,
    parse_slot: Callable[[str], Slot] = templates.parse_slot,
    fill_template: Callable[..., Filled] = templates.fill_template,
) -> Panel:
    """Fill a template with two texts. It may use $A, $B and the tokenizer's special tokens."""
    special = {token: [token_id] for token, token_id in special_ids(tokenizer).items()}
    views = {as_text: TokenView(copy_of(tokenizer, as_text)) for as_text in (False, True)}
    names = chip(say("token"), "special"), "id", say("type id"), say("special mask")
    row_names = grid([[(name, 1)] for name in names])

    def draw(template: str, first: str, second: str, as_text: bool) -> Html:
        texts = {"$A": first, "$B": second}
        contents = special | {name: views[as_text].encode(text) for name, text in texts.items()}
        # Forgive another case, and the full-width characters of a Chinese keyboard: $a, ［CLS］.
        spellings = {nfkc(name).lower(): name for name in contents}
        slots = [parse_slot(item) for item in template.replace("：", ":").split()]
        slots = [
            (name if name in contents else spellings.get(nfkc(name).lower(), name), type_id)
            for name, type_id in slots
        ]
        for name, _ in slots:
            if name not in contents:
                return notice(
                    say(
                        "{name} has no id. The template can use: {names}",
                        name=name,
                        names=" ".join(contents),
                    )
                )
        columns = []
        for token_id, type_id, masked in zip(*fill_template(slots, contents), strict=True):
            box = views[False].draw(token_id)
            columns.append(grid([[(cell, 1)] for cell in (box, token_id, type_id, masked)]))
        return join(
            line(sentence("Template: {template}", template=bold(template))),
            line(row_names, *columns),
            line(say("A double border marks a special token, from the template or a text.")),
        )

    controls = {
        "template": text_box(say("Template"), template),
        "first": text_box(say("Text A"), first),
        "second": text_box(say("Text B"), second),
        "as_text": checkbox(say("Treat typed special tokens as ordinary text")),
    }
    return Panel(draw, controls)
