"""Run the notebooks, several at a time, each in a folder of its own."""

import os
import shutil
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import regex

from minitok.corpus.files import is_clutter
from minitok.course.assets.model_files import OFFLINE_FOLDER
from minitok.course.chapters import CHAPTERS
from minitok.course.grading.platforms import companions
from minitok.course.grading.processes import run_job
from minitok.course.grading.results import Row
from minitok.course.grading.running import Job
from minitok.course.translation.language import using_language
from minitok.errors import MinitokError

SMALL_FILE = 10**6  # bytes
PATH_UPWARD = regex.compile(r"""["']((?:\.\./){1,2}[^"'\n./][^"'\n]*)["']""")


def files_it_may_read(notebook: Path, code: str) -> Iterator[Path]:
    """From its folder: the small files beside it, and the files and folders that its code names."""
    for path in notebook.parent.iterdir():
        if path.suffix.lower() != ".ipynb" and not is_clutter(path.name):
            is_named = regex.search(rf"(?<!\w){regex.escape(path.name)}(?!\w)", code)
            if is_named or (path.is_file() and path.stat().st_size < SMALL_FILE):
                yield Path(path.name)
    yield from (Path(name) for name in PATH_UPWARD.findall(code) if "/../" not in name[5:])


def working_copy(notebook: Path, chapter: int, code: str, scratch: Path) -> Path:
    """A folder to run the notebook in, so that no cell overwrites what was handed in."""
    folder = scratch / "course" / "exercises"
    folder.mkdir(parents=True)
    # This makes it a course, so that code that looks for one does not find the instructor's.
    shutil.copyfile(notebook, folder / f"{CHAPTERS[chapter].stem}.ipynb")
    sources = {name: notebook.parent / name for name in files_it_may_read(notebook, code)}
    for name, source in (sources | companions(notebook)).items():
        target = folder / name
        with suppress(OSError, ValueError):  # the cell that needs it will say so
            target.parent.mkdir(parents=True, exist_ok=True)
            if source.is_dir():
                shutil.copytree(source, target, ignore=shutil.ignore_patterns("*.ipynb", ".*"))
            else:
                shutil.copyfile(source, target)
    return folder


def near_offline_files(places: list[Path]) -> Path:
    """The first of these folders that has a hub_files folder in it or above it."""
    for place in map(Path.absolute, places):
        if any((folder / OFFLINE_FOLDER).is_dir() for folder in [place, *place.parents]):
            return place
    return places[0]


def mark(row: Row, seconds: float, seed: str, places: list[Path]) -> Row:
    """The row with its results, or else with the reason why it has none."""
    contents, notebook = row.contents, row.submission.path
    if contents.problem or contents.chapter is None:
        return row
    checks: dict[str, str] = {}
    for exercise in contents.exercises:
        checks |= exercise.checks
    job = Job(list(contents.sources), checks, seconds, seed, contents.language)
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch, using_language(job.language):
        try:
            folder = working_copy(notebook, contents.chapter, "\n".join(job.sources), Path(scratch))
            files_near = near_offline_files([*places, notebook.parent])
            return row._replace(results=run_job(job, folder, files_near))
        except (MinitokError, OSError) as error:
            return row.not_graded(str(error))


def mark_all(rows: list[Row], seconds: float, seed: str, places: list[Path]) -> Iterator[Row]:
    """Each marked row, in order, as soon as it is ready. hub_files may be in one of `places`."""
    pool = ThreadPoolExecutor(os.cpu_count())  # each thread only waits for a process
    try:
        yield from pool.map(lambda row: mark(row, seconds, seed, places), rows)
    finally:
        pool.shutdown(cancel_futures=True)
