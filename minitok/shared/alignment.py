"""Guessing offsets through a user's own stage, which returns its text without any spans."""

import unicodedata
from collections.abc import Callable
from contextlib import suppress
from functools import cache

from minitok.core.byte_level import to_stand_ins
from minitok.core.guessing import cluster_edits, compared_edits
from minitok.core.spans import Traced, character_edits, rewrite
from minitok.fast.text import Translation


def plain_form(character: str) -> str:
    """One character for all those that look alike, so that "É" is found again as "e"."""
    is_space = character.isspace() or character == "▁"
    return " " if is_space else unicodedata.normalize("NFKD", character.lower())[0]


def follow_own(traced: Traced, changed: str, change: Callable[[str], str] = to_stand_ins) -> Traced:
    """Give spans to `changed`, the text that `change` made of `traced`.

    This is the core's `follow`, except that its last guess ignores case and accents.
    """
    if changed == traced.text:
        return traced
    change = cache(change)
    for find_edits in (character_edits, cluster_edits):
        with suppress(Exception):  # the user's function may not expect a lone character
            edits = find_edits(traced.text, change)
            if "".join([new for new, _ in edits]) == changed:
                return rewrite(traced, edits)
    table = Translation(plain_form)
    guessed = compared_edits(traced.text.translate(table), changed.translate(table))
    return Traced(changed, rewrite(traced, guessed).spans)
