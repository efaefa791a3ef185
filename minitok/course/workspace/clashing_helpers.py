"""Keeping two helpers apart, when work from two notebooks meets and both have the same name."""

from collections.abc import Container
from itertools import count
from typing import Any

from minitok.course.notebooks.statements import statements_defining
from minitok.course.workspace.cell_code import statements_of


def clashing_helpers(arriving: list[Any], present: list[Any], answers: Container[str]) -> list[str]:
    """The names that both sets of cells use and define, each in its own way."""
    new, old = statements_of(arriving), statements_of(present)
    defined = {name for each in new if not each.is_import for name in each.binds}
    used = {name for each in new for name in each.uses}
    used &= {name for each in old for name in each.uses}
    clashing = []
    for name in sorted(defined & used):
        old_texts = [each.text for each in statements_defining(name, old)]
        new_texts = [each.text for each in statements_defining(name, new)]
        if old_texts and old_texts != new_texts and name not in answers:
            clashing.append(name)
    return clashing


def unused_name(name: str, cells: list[Any]) -> str:
    text = "\n".join(cell.source for cell in cells)
    return next(f"{name}_{number}" for number in count(2) if f"{name}_{number}" not in text)
