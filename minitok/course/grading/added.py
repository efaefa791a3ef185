"""Noticing the exercises that an instructor has added. `grade` has no checks for them."""

from typing import Any

import regex

from minitok.course.building.provenance import released
from minitok.course.chapters import CHAPTERS
from minitok.course.checks import CHECKS
from minitok.course.notebooks.cells import CHECK_CALL
from minitok.course.notebooks.files import Notebook
from minitok.course.workspace.authorship import learners_cells
from minitok.course.workspace.originals import todays_notebook

HEADING = regex.compile(r"(?m)^(?:#{1,6} |\*\*)\s*(.*?)[\s*]*$")
EXERCISE_TITLE = regex.compile(
    r"(?i)^\d+[.:)、]|\b(exercise|task|problem|question|bonus)\b|练习|习题|附加题|第.{1,2}题"
)


def changed_cells(notebook: Notebook, chapter: int) -> list[Any]:
    """The cells of an exercise notebook that are not as the course has them."""
    name = f"exercises/{CHAPTERS[chapter].stem}.ipynb"
    return learners_cells(notebook, name, todays_notebook(name))


def added_exercises(notebook: Notebook, chapter: int) -> list[str]:
    """The title of each, or else the name of its check.

    Such an exercise has a heading that is not ours, with no new check of ours under it.
    """
    changed = {id(cell) for cell in changed_cells(notebook, chapter)}
    sections: list[tuple[str, set[str]]] = [("", set())]  # a title if it is not ours, and checks
    seen: set[str] = set()
    for cell in notebook.cells:
        if cell.cell_type == "code":
            checks = {name for name, _ in CHECK_CALL.findall(cell.source)} - seen
            sections[-1][1].update(checks)
            seen |= checks
        elif "solution" not in cell.metadata.get("tags", []):
            for title in filter(EXERCISE_TITLE.search, HEADING.findall(cell.source)):
                sections.append((title if id(cell) in changed else "", set()))
    added = []
    for title, checks in sections:
        is_ours = not title or not checks.isdisjoint(CHECKS)
        added += sorted(checks - CHECKS.keys() - released().checks) if is_ours else [title]
    return added
