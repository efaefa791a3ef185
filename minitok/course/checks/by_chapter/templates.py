"""Checks for chapter 8: special tokens and templates."""

from collections.abc import Mapping
from random import Random
from typing import Any

import regex

from minitok.core.templates import Slot, added_pattern, fill_template, parse_slot
from minitok.course.checks.answer_check import AnswerCheck, by_hand, first_difference
from minitok.course.checks.function_check import FunctionCheck
from minitok.course.translation.language import say

Filled = tuple[list[int], list[int], list[int]]  # ids, type ids, and the special-tokens mask
ODD_TEMPLATE = [("$B", 0), ("[SEP]", 0), ("[SEP]", 1), ("$A", 1), ("[CLS]", 2)]


def template_case(random: Random) -> tuple[list[Slot], dict[str, list[int]]]:
    texts = {name: random.choices([1, 5, 6], k=random.randint(0, 3)) for name in ("$A", "$B")}
    contents = texts | {"[X]": [1], "<s>": [2, 3], "$C": [4]}
    names = random.choices(list(contents), k=random.randint(1, 4))
    slots = [(name, random.randint(0, 2)) for name in names]
    return slots, {name: contents[name] for name in names}


def masked_by_id(slots: list[Slot], contents: Mapping[str, list[int]]) -> Filled:
    """Mistake: mask every id that a special token has, even where a text holds it."""
    ids, type_ids, _ = fill_template(slots, contents)
    special = {each for name in contents if name not in ("$A", "$B") for each in contents[name]}
    return ids, type_ids, [int(each in special) for each in ids]


def one_for_each_slot(slots: list[Slot], contents: Mapping[str, list[int]]) -> Filled:
    """Mistake: give one type id and one mask entry to a slot, however many ids it has."""
    ids, _, _ = fill_template(slots, contents)
    _, type_ids, mask = fill_template(slots, {name: [0] for name in contents})
    return ids, type_ids, mask


def mask_by_bracket(
    slots: list[Slot], contents: Mapping[str, list[int]], brackets: str = "["
) -> Filled:
    """Mistake: take only the names that start with one of these brackets for special."""
    mask = [int(name[0] in brackets) for name, _ in slots for _ in contents[name]]
    ids, type_ids, _ = fill_template(slots, contents)
    return ids, type_ids, mask


def mask_reversed(slots: list[Slot], contents: Mapping[str, list[int]]) -> Filled:
    """Mistake: give 1 to the texts and 0 to the special tokens."""
    ids, type_ids, mask = fill_template(slots, contents)
    return ids, type_ids, [1 - flag for flag in mask]


def judge_tricky_tokens(answer: Any) -> str | None:
    """Wanted: tokens and a text for which trying the tokens in sorted order goes wrong."""
    tokens, text = answer
    if isinstance(tokens, str) or not tokens or not all(tokens):
        raise TypeError
    quick = regex.findall("|".join(map(regex.escape, sorted(tokens))), text)
    if quick != added_pattern(tokens).findall(text):
        return None
    if any(one != other and other.startswith(one) for one in tokens for other in tokens):
        return say("Those tokens are a good choice. Now use a text that contains the longer one.")
    return say(
        "Both find {quick}. The order only matters if two tokens can match at the same position.",
        quick=quick,
    )


def judge_odd_template(template: Any) -> str | None:
    """Wanted: the template whose slots are ODD_TEMPLATE."""
    slots = [parse_slot(item) for item in template.split()]
    names = [name for name, _ in slots]
    right = [name for name, _ in ODD_TEMPLATE]
    if names != right:
        if [name for name in names if name in ("$A", "$B")] == ["$A", "$B"]:
            return say("`It?` is $A. Which of the two texts does this model read first?")
        return say(
            "Look again at item {number} of your template.",
            number=first_difference(right, names) + 1,
        )
    if slots != ODD_TEMPLATE:
        at = first_difference(ODD_TEMPLATE, slots)
        return say(
            "The tokens are right, but item {number} has the wrong type id. With no colon it is 0.",
            number=at + 1,
        )
    return None


CHECKS: dict[str, FunctionCheck | AnswerCheck] = {
    "fill_template": FunctionCheck(
        fill_template,
        [
            ([("$A", 0)], {"$A": [5, 6]}),
            ([("$B", 0)], {"$B": [5]}),
            ([("[X]", 0), ("$A", 1)], {"[X]": [1], "$A": [1]}),
        ],
        template_case,
        {
            say(
                "Add a type id and a mask value for each id, not for each item."
            ): one_for_each_slot,
            say(
                "The mask is 1 for the tokens that the template adds, and 0 for the texts."
            ): mask_reversed,
            say("Only $A and $B are texts. All other names are special."): mask_by_bracket,
            say("A name that starts with $ is a text only if it is $A or $B."): (
                lambda slots, contents: mask_by_bracket(slots, contents, "[<")
            ),
            say("Make the mask from the names, not the ids. A text can contain a special id."): (
                masked_by_id
            ),
            say("Use the type id that the item has. For $B it is not always 1."): (
                lambda slots, contents: fill_template(
                    [(name, int(name == "$B")) for name, _ in slots], contents
                )
            ),
        },
    ),
    "hand_columns": by_hand(
        lambda: [(0, 1), (0, 0), (0, 0), (0, 0), (0, 1), (1, 0), (1, 1)],
        say("Look again at the {ordinal} token."),
        {
            say("This [SEP] was typed. Did the template add it?"): [(0, 1), (0, 0), (0, 1)],
            say("A typed [SEP] does not start the second text."): [(0, 1), (0, 0), (0, 0), (1, 0)],
            say("By default, a typed [SEP] is one token."): [(0, 1), *[(0, 0)] * 4],
            say("This item of the template has no :1 after it."): [
                (0, 1),
                (0, 0),
                (0, 0),
                (0, 0),
                (1, 1),
            ],
        },
        say("a list of (type id, mask) pairs, one for each token"),
    ),
    "tricky_tokens": AnswerCheck(
        judge_tricky_tokens, say('a list of tokens and a text: (["x", "y"], "x y")')
    ),
    "odd_template": AnswerCheck(judge_odd_template, say('a template, such as "[CLS] $A $B:1"')),
}
