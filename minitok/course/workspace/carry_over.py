"""Carrying the cells that a learner wrote from an older notebook into a newer one."""

from collections.abc import Iterable
from copy import deepcopy
from typing import Any

from minitok.course.building.provenance import is_stub
from minitok.course.notebooks.cells import STAMP_KEY, stamp_of
from minitok.course.notebooks.definitions import definitions, replace_definitions
from minitok.course.notebooks.files import Notebook, new_cell
from minitok.course.notebooks.hashes import definition_hash, short_hash, text_hash
from minitok.course.notebooks.renaming import renamed
from minitok.course.notebooks.stamps import is_as_stamped, stamp_cell
from minitok.course.workspace.cell_code import (
    answer_names,
    defined_names,
    names_to_write,
    statements_of,
    without_names,
    written_names,
)
from minitok.course.workspace.clashing_helpers import clashing_helpers, unused_name
from minitok.course.workspace.lost_helpers import (
    helpers_source,
    lost_statements,
    names_from_outside,
)
from minitok.course.workspace.migrating import migrated
from minitok.course.workspace.placing import SavedNotebook, Share, counterparts, places


def apply_our_fixes(cell: Any, course_cells: list[Any]) -> None:
    """In a cell that the learner has edited, renew the definitions that they left as they were."""
    try:
        theirs = definitions(cell.source) if cell.cell_type == "code" else {}
    except SyntaxError:
        return
    stamp = stamp_of(cell)
    for ours in statements_of(filter(names_to_write, course_cells)):
        for name in ours.binds & theirs.keys():
            text = theirs[name].text
            is_untouched = definition_hash(text) in stamp.get("definitions", "").split()
            if is_untouched and text != ours.text and is_stub(text) == is_stub(ours.text):
                cell.source = replace_definitions(cell.source, {name: ours.text})
                stamp["definitions"] += f" {definition_hash(ours.text)}"


class NewNotebook:
    """A notebook that cells are carried into. `learners` are those of its cells that are theirs."""

    def __init__(self, name: str, notebook: Notebook, learners: list[Any]) -> None:
        self.name = name
        self.notebook = notebook
        self.learners = learners
        self.carried_count = 0

    def taken(self) -> set[str]:
        """The hashes of all cells that were ever carried in.

        The learner may have improved or deleted one since. So it is taken again only if it answers
        an exercise that has no answer now.
        """
        return set(stamp_of(self.notebook).get("taken", "").split())

    def note_taken(self, hashes: Iterable[str]) -> None:
        if taken := self.taken().union(hashes):
            self.notebook.metadata.setdefault(STAMP_KEY, {})
            stamp_of(self.notebook)["taken"] = " ".join(sorted(taken))

    def course_cells(self) -> list[Any]:
        theirs = set(map(id, self.learners))
        return [cell for cell in self.notebook.cells if id(cell) not in theirs]

    def take(self, old: SavedNotebook, share: Share) -> list[str]:
        """Put these old cells in. Return a remark on each part that could not go in as it was."""
        present = list(self.learners)
        answers = answer_names(self.notebook.cells)
        answered = written_names(present) & answers
        seen = self.taken() | {text_hash(cell.source) for cell in present}
        left_out = set()
        copies = {}  # by the index of the old cell
        for index, cell in enumerate(old.cells):
            if not any(cell is each for each in share.cells):
                continue
            its_answers = written_names([cell]) & answers
            has_new_answer = bool(its_answers - answered)
            if text_hash(cell.source) in seen and not has_new_answer:
                continue
            left_out |= its_answers & answered
            if its_answers and not has_new_answer:
                continue
            copy = self.copy_of(cell, old)
            unwanted = defined_names(cell) & (answered | share.answered_elsewhere)
            if unwanted and statements_of([copy]):
                copy.source = without_names(copy.source, unwanted)
            if copy.source:
                copies[index] = copy
        if copies:
            self.insert(old, copies)
            self.add_helpers(old, copies, share.answered_elsewhere)
        remarks = [
            f"Its {name} is left out, as you have an answer here already."
            for name in sorted(left_out)
        ]
        return remarks + self.rename_helpers(self.learners[len(present) :], present, answers)

    def migrate(self) -> bool:
        """Rewrite what is out of date in the learner's cells. Return whether anything was."""
        code = [cell for cell in self.learners if cell.cell_type == "code"]
        outdated = [cell for cell in code if migrated(cell.source) != cell.source]
        self.note_taken(text_hash(cell.source) for cell in outdated)
        for cell in outdated:
            cell.source = migrated(cell.source)
        return bool(outdated)

    def rename_helpers(self, added: list[Any], present: list[Any], answers: set[str]) -> list[str]:
        """Give another name to each new helper that would replace one which was here."""
        remarks = []
        for name in clashing_helpers(added, present, answers):
            new_name = unused_name(name, self.notebook.cells)
            for cell in added:
                if cell.cell_type == "code":
                    cell.source = renamed(cell.source, {name: new_name})
            remarks.append(f"Its {name} is now {new_name}, as you have another {name} here.")
        return remarks

    def copy_of(self, cell: Any, old: SavedNotebook) -> Any:
        """A copy that can never be taken for a cell of ours."""
        copy = deepcopy(cell)
        if stamp_of(copy) and not old.is_pasted(cell):
            apply_our_fixes(copy, self.course_cells())
            stamp_of(copy)["notebook"] = self.name
        if is_as_stamped(cell, old.name) or is_as_stamped(copy, self.name):
            del stamp_of(copy)["hash"]
        return copy

    def insert(self, old: SavedNotebook, copies: dict[int, Any]) -> None:
        cells = self.notebook.cells
        matches = counterparts(old, cells)
        twins = {index: cells[matches[index]] for index in copies if index in matches}
        placed = list(zip(copies.values(), places(old, list(copies), cells), strict=True))
        for copy, place in reversed(placed):
            cells.insert(place, copy)
        self.learners += copies.values()
        for index, twin in twins.items():
            has_edited_it = stamp_of(copies[index]).get("hash") == text_hash(twin.source)
            if has_edited_it and not names_to_write(twin) and is_as_stamped(twin, self.name):
                del cells[self.index(twin)]
        self.make_way(old, copies)
        for copy in copies.values():
            while any(each.id == copy.id and each is not copy for each in cells):
                copy.id = short_hash(copy.id, 8)
        self.carried_count += len(copies)
        self.note_taken(text_hash(old.cells[index].source) for index in copies)

    def index(self, cell: Any) -> int:
        return next(at for at, each in enumerate(self.notebook.cells) if each is cell)

    def make_way(self, old: SavedNotebook, copies: dict[int, Any]) -> None:
        """Remove each stub or definition of ours that the learner's replaces, or would hide."""
        for ours in self.course_cells():
            replaced = set()
            for index, copy in copies.items():
                names = defined_names(copy) & names_to_write(ours)
                replaced |= names - old.untouched_names
                if names and self.index(copy) < self.index(ours):
                    below = [each for each in old.cells[index:] if not old.is_learners(each)]
                    replaced |= names.difference(*map(names_to_write, below))
            if replaced:
                ours.source = without_names(ours.source, replaced)
                stamp_cell(ours, self.name)
                if not ours.source:
                    del self.notebook.cells[self.index(ours)]

    def add_helpers(self, old: SavedNotebook, copies: dict[int, Any], elsewhere: set[str]) -> None:
        """Above each carried cell, put what it used in the old notebook and lacks in this one."""
        cells = self.notebook.cells
        answers = set(old.checks.values())
        own = {each.text for each in statements_of(old.learners) if not each.binds & answers}
        own -= {each.text for each in statements_of(old.courses)}
        own -= {each.text for each in statements_of(copies.values())}
        for index, copy in copies.items():
            names, place = names_from_outside(copy), self.index(copy)
            if helpers := lost_statements(names, old.cells, index, cells, place, own):
                cell = new_cell("code", helpers_source(helpers, elsewhere))
                cells.insert(place, cell)
                self.learners.append(cell)
