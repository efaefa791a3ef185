"""`minitok update`: move to a newer course, with the learner's cells carried over.

It reads everything before it writes anything, and whatever it replaces is first copied to earlier/.
A run that is stopped is finished by the next.
"""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from minitok.corpus.files import is_clutter
from minitok.course.notebooks.files import notebook_text, read_notebook
from minitok.course.notebooks.folders import FOLDERS, NOTEBOOK_FOLDERS, original_course
from minitok.course.notebooks.stamps import is_worked_in
from minitok.course.workspace.backups import UNFINISHED, back_up_files, unfinished_markers
from minitok.course.workspace.carry_over import NewNotebook
from minitok.course.workspace.checkout import pull
from minitok.course.workspace.choice import WHOLE_COURSE, Choice, choice_in
from minitok.course.workspace.handout import files_of, handed_out, removed_notebooks, write_file
from minitok.course.workspace.merging import Merge, NewFile
from minitok.course.workspace.originals import original_file
from minitok.errors import MinitokError


def notebooks_of(folder: Path, choice: Choice) -> dict[Path, str]:
    """The course's notebooks that this folder has, from any release, each with its name."""
    names = [name for name in files_of(choice) if name.endswith(".ipynb")]
    names += removed_notebooks(choice)
    return {folder / name: name for name in names if (folder / name).is_file()}


def name_of_original(copy: Path, choice: Choice) -> str:
    """The course's name for the notebook that this is a copy of, going by its name."""
    folder = copy.absolute().parent.name
    folder = folder if folder in NOTEBOOK_FOLDERS else "exercises"
    names = [*files_of(choice), *removed_notebooks(choice)]
    names = [name for name in names if name.startswith(f"{folder}/")]
    same_stem = [name for name in names if Path(name).stem in copy.name]
    same_number = [name for name in names if copy.name[:3] == Path(name).name[:3]]
    return next(iter(same_stem + same_number), "")


def own_files(folder: Path) -> Iterator[str]:
    """The names of the files that the learner has put beside the course's notebooks."""
    ours = notebooks_of(folder, WHOLE_COURSE)
    for each in NOTEBOOK_FOLDERS:
        for path in sorted((folder / each).rglob("*")):
            name = path.relative_to(folder)
            is_cache = "__pycache__" in name.parts or is_clutter(str(name))
            if path.is_file() and path not in ours and not is_cache:
                yield name.as_posix()


def with_migrated_cells(path: Path) -> bytes:
    """A file of the learner's own. If it is a notebook, its outdated code is rewritten."""
    with suppress(MinitokError):  # a damaged notebook stays as it is
        if path.suffix == ".ipynb":
            notebook = read_notebook(path)
            if NewNotebook(path.name, notebook, notebook.cells).migrate():
                return notebook_text(notebook).encode()
    return path.read_bytes()


def migrated_own_notebooks(course: Path) -> dict[str, NewFile]:
    files = {}
    for name in own_files(course):
        path = course / name
        if path.suffix == ".ipynb" and (content := with_migrated_cells(path)) != path.read_bytes():
            files[name] = NewFile(content, last_worked_in=path.stat().st_mtime)
    return files


def take_work(merge: Merge, older: Path, course: Path, choice: Choice) -> dict[str, NewFile]:
    """Merge the work in another folder or notebook. Return the learner's own files to copy too."""
    if older.is_file():
        if not (name := name_of_original(older, choice)):
            raise MinitokError(f"{older} is not named after one of this course's notebooks.")
        merge.take_from({older: name})
        return {}
    if not older.exists():
        raise MinitokError(f"There is no {older}.")
    if not any((older / folder).is_dir() for folder in FOLDERS):
        raise MinitokError(f"{older} has no exercises or notebooks folder. Name the older course.")
    wanted = notebooks_of(older, choice)
    merge.take_from(wanted)
    for path in notebooks_of(older, WHOLE_COURSE):
        if path not in wanted and is_worked_in(path):
            print(f"{path} is not taken, as this course does not have that notebook.")
    files = {}
    for name in own_files(older):
        content = with_migrated_cells(older / name)
        if not (course / name).exists():
            files[name] = NewFile(content)
        elif (course / name).is_dir() or with_migrated_cells(course / name) != content:
            print(f"{older / name} is not taken, as you have another {name} here.")
    return files


def changed_pages(course: Path, choice: Choice) -> dict[str, NewFile]:
    """The docs that differ from today's."""
    pages = {}
    for name in files_of(choice):
        if not name.endswith(".ipynb"):
            content = handed_out(name, original_file(name, course), choice)
            if not (course / name).is_file() or (course / name).read_bytes() != content:
                pages[name] = NewFile(content)
    return pages


def replace_files(course: Path, files: dict[str, NewFile], removed: set[str]) -> None:
    if replaced := [name for name in [*files, *removed] if (course / name).exists()]:
        backup = back_up_files(course, replaced)
        (backup / UNFINISHED).touch()
        print(f"The files as they were are in {backup}.")
    for name, new in files.items():
        write_file(course / name, new.content)
        if new.last_worked_in:
            os.utime(course / name, (new.last_worked_in, new.last_worked_in))
    for name in sorted(removed):
        (course / name).unlink()
        print(f"The course no longer has {name}. Any cells of yours from it were carried over.")
    for marker in unfinished_markers(course):
        marker.unlink()


def update_files(course: Path, older: Path | None) -> tuple[int, list[str]]:
    """Bring the folder up to this minitok's course. Return how many files changed, and errors."""
    choice = choice_in(course)
    merge = Merge(course, choice)
    for marker in unfinished_markers(course):
        merge.take_from(notebooks_of(marker.parent, choice))
    files = take_work(merge, older, course, choice) if older else {}
    files |= merge.changed_files() | migrated_own_notebooks(course)
    if course.resolve() != original_course():  # where git looks after them
        files |= changed_pages(course, choice)
    replace_files(course, files, merge.removed)
    carried = sum(new.carried_cells for new in files.values())
    print(f"{len(files)} files were updated, with {carried} cells of yours carried over.")
    for message in merge.remarks:
        print(message)
    for name in own_files(course):
        is_named = older is not None and older.resolve() == (course / name).resolve()
        if name.endswith(".ipynb") and name_of_original(course / name, choice) and not is_named:
            print(f"{name} is your own copy, and stays apart.")
            print(f'To take its work: minitok update "{name}"')
    return len(files), merge.errors


def update(course: Path, older: Path | None) -> int:
    """Take answers from the course itself and from `older`. Return the exit status."""
    must_pull = older is None and course.resolve() == original_course()
    if must_pull and pull(course):
        print("Should this stop before it ends, run it again: python run.py update")
        # In a new process, so that the code that was just pulled carries the answers over.
        command = [sys.executable, "-m", "minitok.course.command_line", "update", "."]
        return subprocess.call(command, cwd=course)
    if older and older.resolve() == course.resolve():
        older = None
    count, errors = update_files(course, older)
    if errors:
        errors.append("Mend it and run this again, or start it afresh with `reset`.")
    if must_pull:
        outcome = "the course is no newer" if count else "nothing was changed"
        errors.append(
            f"git could not pull, and {outcome}. You can also get the newer course in a folder of "
            f'its own, and run there: python run.py update "{course}"'
        )
    if errors:
        raise MinitokError("\n".join(errors))
    return 0
