"""Finding where a learner's cells belong in a newer course: in which notebook, and after what."""

from collections import defaultdict
from collections.abc import Mapping
from difflib import SequenceMatcher
from typing import Any, NamedTuple

from minitok.course.notebooks.cells import stamp_of
from minitok.course.notebooks.definitions import BUILD_CELL_HEADER
from minitok.course.notebooks.files import Notebook
from minitok.course.notebooks.hashes import text_hash
from minitok.course.notebooks.stamps import is_as_stamped
from minitok.course.workspace.cell_code import checks_in, defined_names, names_to_write


class SavedNotebook:
    """A notebook that cells are carried out of. `name` is such as "exercises/00_start.ipynb".

    `home` is the notebook that takes the cells which belong nowhere else. That is the one of the
    same name, unless the course no longer has it.
    """

    def __init__(self, name: str, home: str, notebook: Notebook, learners: list[Any]) -> None:
        self.name = name
        self.home = home
        self.cells = notebook.cells
        self.learners = learners
        self.courses = [cell for cell in self.cells if not self.is_learners(cell)]
        self.checks = checks_in(self.cells)
        # The stubs and build cells that the learner has left as they were.
        self.untouched_names = {name for cell in self.courses for name in names_to_write(cell)}

    def is_learners(self, cell: Any) -> bool:
        return any(cell is each for each in self.learners)

    def is_pasted(self, cell: Any) -> bool:
        """Whether the cell comes from another of the course's notebooks."""
        return bool(stamp_of(cell).get("notebook", self.name) != self.name)


class Share(NamedTuple):
    """The cells of a saved notebook that go into one notebook of the course."""

    cells: list[Any]
    answered_elsewhere: set[str]  # the saved notebook's answers that go into the others


def notebooks_for(old: SavedNotebook, course: Mapping[str, Notebook]) -> dict[str, Share]:
    """Share the learner's cells out among the notebooks of one folder.

    An answer goes where its check is, and any other cell goes with the cell of ours above it.
    """
    by_id = defaultdict(list)
    by_check: dict[str, str] = {}
    by_our_check: dict[str, str] = {}
    by_definition: dict[str, str] = {}
    for name in sorted(course, key=lambda name: name == old.home):  # its own notebook has last say
        cells = course[name].cells
        by_check |= dict.fromkeys(checks_in(cells), name)
        for cell in cells:
            if is_as_stamped(cell, name):
                by_id[cell.id].append(name)
                by_our_check |= dict.fromkeys(checks_in([cell]), name)
            if BUILD_CELL_HEADER.match(cell.source):
                by_definition |= dict.fromkeys(names_to_write(cell), name)
    by_check |= by_our_check  # a check that the learner wrote may stay behind when ours moves
    answers = {old.checks[check]: by_check[check] for check in old.checks if check in by_check}
    own_ids = {cell.id for cell in course[old.home].cells}
    shares = defaultdict(list)
    home_of: dict[str, str] = {}
    current = old.home
    for cell in old.cells:
        if cell.id in own_ids:
            current = old.home
        elif len(by_id[cell.id]) == 1 and not old.is_pasted(cell):  # a common heading has many
            current = by_id[cell.id][0]
        if old.is_learners(cell):
            is_edit = old.name.startswith("notebooks/") and BUILD_CELL_HEADER.match(cell.source)
            homes = by_definition if is_edit and not old.is_pasted(cell) else answers
            found = {each: homes[each] for each in defined_names(cell) if each in homes}
            home_of |= found
            for name in sorted(set(found.values()) or [current]):
                shares[name].append(cell)
    return {
        name: Share(cells, {answer for answer in home_of if home_of[answer] != name})
        for name, cells in shares.items()
    }


def counterparts(old: SavedNotebook, new_cells: list[Any]) -> dict[int, int]:
    """From the index of an old cell to that of the new cell which stands for it, if one does."""
    by_id = {cell.id: index for index, cell in enumerate(new_cells)}
    by_text = {text_hash(cell.source): index for index, cell in enumerate(new_cells)}
    by_name = {name: at for at, cell in enumerate(new_cells) for name in names_to_write(cell)}
    found: dict[int, int] = {}
    # Our own cells choose first, so that a learner's copy of one does not take its place.
    for index, cell in sorted(enumerate(old.cells), key=lambda pair: old.is_learners(pair[1])):
        if old.is_learners(cell):
            names = defined_names(cell) - old.untouched_names
        else:
            names = names_to_write(cell)
        texts = [text_hash(cell.source), stamp_of(cell).get("hash", "")]
        choices = [by_id.get(cell.id), *map(by_text.get, texts), *map(by_name.get, sorted(names))]
        free = [each for each in choices if each is not None and each not in found.values()]
        if free:
            found[index] = free[0]
    return dict(sorted(found.items()))


def in_order(matches: dict[int, int]) -> dict[int, int]:
    """Leave out the matches that are out of line with the rest, as those cells have been moved."""
    pairs = list(matches.items())
    comparison = SequenceMatcher(None, list(matches.values()), sorted(matches.values()), False)
    blocks = comparison.get_matching_blocks()
    return dict(pair for start, _, size in blocks for pair in pairs[start : start + size])


def places(old: SavedNotebook, indexes: list[int], new_cells: list[Any]) -> list[int]:
    """For the old cells at these indexes, how many of the new cells go above each.

    The numbers never fall, so the learner's cells keep their order.
    """
    anchors = in_order(counterparts(old, new_cells))
    new_checks = [checks_in([cell]) for cell in new_cells]
    found = []
    limit = len(new_cells)
    # With no cell of ours above it, a cell goes to the top, or if its notebook is gone, to the end.
    unanchored = 0 if old.name == old.home else len(new_cells)
    for index in reversed(indexes):
        above = [new_index for old_index, new_index in anchors.items() if old_index <= index]
        limit = min(limit, above[-1] + 1 if above else unanchored)
        # An answer that stood above its check stays above it.
        answers = defined_names(old.cells[index]) - set(checks_in(old.cells[:index]).values())
        answers &= set(old.checks.values())
        checked_at = [at for at, checks in enumerate(new_checks) if answers & set(checks.values())]
        limit = min([limit, *checked_at[-1:]])
        found.append(limit)
    return found[::-1]
