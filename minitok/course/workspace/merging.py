"""Working out what each notebook of a course should hold after an update. Nothing is written."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from minitok.course.notebooks.cells import STAMP_KEY, stamp_of
from minitok.course.notebooks.files import Notebook, as_notebook, notebook_text, read_notebook
from minitok.course.notebooks.folders import original_course
from minitok.course.notebooks.hashes import notebook_hash
from minitok.course.notebooks.stamps import is_saved_from_jupyter
from minitok.course.workspace.authorship import learners_cells
from minitok.course.workspace.carry_over import NewNotebook
from minitok.course.workspace.cell_code import checks_in, defined_names
from minitok.course.workspace.choice import Choice
from minitok.course.workspace.handout import files_of, handed_out, removed_notebooks
from minitok.course.workspace.originals import original_file
from minitok.course.workspace.placing import SavedNotebook, Share, notebooks_for
from minitok.errors import MinitokError


class NewFile(NamedTuple):
    content: bytes
    carried_cells: int = 0
    last_worked_in: float | None = None  # kept, so that `start` still opens where they left off


class Delivery(NamedTuple):
    path: Path
    old: SavedNotebook
    target: str
    share: Share


class Merge:
    """The course's notebooks as they should become, starting from what the folder has."""

    def __init__(self, course: Path, choice: Choice) -> None:
        self.originals: dict[str, Notebook] = {}  # today's, in English
        self.fresh: dict[str, bytes] = {}  # the same, as they are handed out
        self.before: dict[str, str] = {}  # the hash of each notebook that is there
        self.targets: dict[str, NewNotebook] = {}
        self.last_worked_in: dict[str, float] = {}
        self.left_alone: set[str] = set()  # damaged notebooks, and those with work to go into one
        self.errors: list[str] = []
        self.remarks: list[str] = []
        outdated = []
        for name in files_of(choice):
            if name.endswith(".ipynb") and (saved := self.open(course, name, choice)):
                outdated.append((course / name, name, saved))
        self.outdated = {name for _, name, _ in outdated}
        self.homes = {name: name for name in self.targets}
        for name, home in removed_notebooks(choice).items():
            if home in self.targets:
                self.homes[name] = home
                if (course / name).exists() and (saved := self.read(course / name)):
                    outdated.append((course / name, name, saved))
        self.hold_back(self.carry(outdated))
        for _, name, saved in outdated:
            self.targets[self.homes[name]].note_taken(stamp_of(saved).get("taken", "").split())
        # The notebooks to delete: the course no longer has them, and their work is carried over.
        self.removed = {name for _, name, _ in outdated} - self.outdated - self.left_alone

    def read(self, path: Path) -> Notebook | None:
        try:
            return read_notebook(path)
        except MinitokError as error:
            self.errors.append(f"Left alone: {error}")
            return None

    def open(self, course: Path, name: str, choice: Choice) -> Notebook | None:
        """Set one notebook up as a target. Return the saved one, if it is out of date."""
        saved = None
        if (course / name).exists():
            if (saved := self.read(course / name)) is None:
                self.left_alone.add(name)
            else:
                self.before[name] = notebook_hash(saved)
        try:
            original = original_file(name, course)
        except MinitokError:
            if not (course / name).exists() or course.resolve() != original_course():
                raise
            if saved:  # in a download, with no git, theirs is the only copy
                self.keep(name, course / name, saved)
            return None
        self.originals[name] = as_notebook(json.loads(original))
        self.fresh[name] = handed_out(name, original, choice)
        new = as_notebook(json.loads(self.fresh[name]))
        if saved and stamp_of(saved).get("generated") == stamp_of(new)["generated"]:
            self.keep(name, course / name, saved)
            return None
        self.targets[name] = NewNotebook(name, new, [])
        if saved:
            keep_settings(saved, new)
        return saved

    def keep(self, name: str, path: Path, saved: Notebook) -> None:
        """Make a notebook that is up to date the target. Only outdated code in it changes."""
        learners = learners_cells(saved, name, self.originals.get(name))
        self.targets[name] = NewNotebook(name, saved, learners)
        if self.targets[name].migrate():
            self.last_worked_in[name] = path.stat().st_mtime

    def take_from(self, paths: dict[Path, str]) -> None:
        """Add the work in other notebooks. `paths` gives each one's name in the course."""
        notebooks = [(path, name, self.read(path)) for path, name in paths.items()]
        self.carry([(path, name, notebook) for path, name, notebook in notebooks if notebook])

    def carry(self, notebooks: Iterable[tuple[Path, str, Notebook]]) -> list[Delivery]:
        deliveries = []
        for path, name, notebook in notebooks:
            if name in self.homes:
                old = self.as_saved(name, notebook)
                for target, share in notebooks_for(old, self.folder_of(name)).items():
                    deliveries.append(Delivery(path, old, target, share))
                if old.learners or is_saved_from_jupyter(notebook):
                    self.note_work(old.home, path, notebook)
        # A notebook's own cells go in first, since what is there already is never replaced.
        deliveries.sort(key=lambda each: each.old.name != each.target)
        for path, old, target, share in deliveries:
            for remark in self.targets[target].take(old, share):
                self.remarks.append(f"From {path} to {target}: {remark}")
            self.targets[target].migrate()
        return deliveries

    def hold_back(self, deliveries: list[Delivery]) -> None:
        """Keep a notebook as it is while some of its work has nowhere to go."""
        for _, old, target, _ in deliveries:
            if target in self.left_alone and old.name not in self.left_alone:
                self.left_alone.add(old.name)
                self.errors.append(f"Left alone: {old.name}, as work in it belongs in {target}.")
                self.hold_back(deliveries)

    def folder_of(self, name: str) -> dict[str, Notebook]:
        folder = name.partition("/")[0]
        return {
            each: target.notebook
            for each, target in self.targets.items()
            if each.startswith(f"{folder}/")
        }

    def as_saved(self, name: str, notebook: Notebook) -> SavedNotebook:
        """Find the cells to keep: the learner's, and the checks of removed exercises they did."""
        home = self.homes[name]
        learners = learners_cells(notebook, name, self.originals.get(name))
        ours = {(cell.id, cell.source) for cell in self.targets[home].course_cells()}
        learners = [cell for cell in learners if (cell.id, cell.source) not in ours]
        answered = {each for cell in learners for each in defined_names(cell)}
        todays = checks_in(cell for each in self.folder_of(name).values() for cell in each.cells)
        for cell in notebook.cells:
            checks = checks_in([cell])
            if any(check not in todays and checks[check] in answered for check in checks):
                learners.append(cell)
        return SavedNotebook(name, home, notebook, learners)

    def note_work(self, name: str, path: Path, notebook: Notebook) -> None:
        if name not in self.before and is_saved_from_jupyter(notebook):
            keep_settings(notebook, self.targets[name].notebook)
        self.last_worked_in[name] = max(self.last_worked_in.get(name, 0), path.stat().st_mtime)

    def changed_files(self, with_new_stamps: bool = False) -> dict[str, NewFile]:
        """The notebooks whose cells would change, and those that the folder lacks.

        `with_new_stamps` adds those that have the right cells, but an old stamp or none.
        """
        files = {}
        for name, target in self.targets.items():
            if name in self.left_alone:
                continue
            needs_stamp = with_new_stamps and name in self.outdated
            if notebook_hash(target.notebook) == self.before.get(name) and not needs_stamp:
                continue
            if target.carried_count or name in self.last_worked_in:
                content = notebook_text(target.notebook).encode()
                files[name] = NewFile(content, target.carried_count, self.last_worked_in.get(name))
            else:
                files[name] = NewFile(self.fresh[name])
        return files


def keep_settings(saved: Notebook, new: Notebook) -> None:
    """Give the new notebook the saved one's metadata, such as the choice of kernel."""
    for key, value in saved.metadata.items():
        if not key.startswith(STAMP_KEY):
            new.metadata[key] = value
