"""Telling which cells of a saved notebook are the learner's."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from minitok.course.building.provenance import released
from minitok.course.notebooks.cells import stamp_of
from minitok.course.notebooks.files import Notebook
from minitok.course.notebooks.hashes import cell_hashes, text_hash
from minitok.course.notebooks.stamps import is_as_stamped
from minitok.course.translation.language import LANGUAGES, catalogue
from minitok.course.translation.translating import translated
from minitok.course.workspace.handout import NOTE_TAG


def todays_hashes(name: str, original: Notebook | None) -> set[str]:
    """The `cell_hashes` of each cell of today's notebook, in every language."""
    hashes: set[str] = set()
    for language in LANGUAGES if original else ():
        translations = catalogue(Path(name).stem, language)
        for cell in translated(original, translations, language).cells:
            hashes |= cell_hashes(cell)
    return hashes


def learners_cells(notebook: Notebook, name: str, original: Notebook | None) -> list[Any]:
    """The cells that the learner has written or changed. `original` is today's, in English.

    A cell's stamp decides. A notebook with no stamps is from an early release, or from an editor
    that drops metadata, and there a cell is ours if we know its text. So is a cell of code that a
    formatter has changed.
    """
    has_stamps = bool(stamp_of(notebook)) and any(
        is_as_stamped(cell, name) for cell in notebook.cells
    )
    our_ids = {cell.id for cell in original.cells} if original else set()

    def may_have_lost_its_stamp(cell: Any) -> bool:
        return not has_stamps or (cell.id in our_ids and not stamp_of(cell))

    def needs_its_text(cell: Any) -> bool:
        was_ours = "hash" in stamp_of(cell) and stamp_of(cell).get("notebook") == name
        may_be_formatted = was_ours and cell.cell_type == "code"
        return not is_as_stamped(cell, name) and (may_be_formatted or may_have_lost_its_stamp(cell))

    known: set[str] = set()
    if any(map(needs_its_text, notebook.cells)):
        known = released().cell_hashes(name.partition("/")[0]) | todays_hashes(name, original)

    def has_our_text(cell: Any) -> bool:
        if is_as_stamped(cell, name):
            return True
        if needs_its_text(cell) and cell_hashes(cell) & known:
            return True
        return not stamp_of(cell) and cell.metadata.get("tags") == [NOTE_TAG]

    candidates = [cell for cell in notebook.cells if has_our_text(cell)]
    ours = {id(cell) for cell in without_copies(candidates, original.cells if original else [])}
    return [cell for cell in notebook.cells if id(cell) not in ours and cell.source.strip()]


def without_copies(cells: list[Any], todays: Sequence[Any]) -> list[Any]:
    """Where a learner has duplicated a cell of ours, keep the one that has our id, or the first."""
    our_ids = {cell.id for cell in todays}
    times_today = Counter(text_hash(cell.source) for cell in todays)
    times_seen: Counter[str] = Counter()
    kept = []
    for cell in sorted(cells, key=lambda cell: cell.id not in our_ids):
        text = text_hash(cell.source)
        times_seen[text] += 1
        if cell.id in our_ids or times_seen[text] <= max(times_today[text], 1):
            kept.append(cell)
    return kept
