"""A copy of the course that has just been run, with its recordings. It is kept until an edit."""

import hashlib
import os
import shutil
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from nbclient import NotebookClient

from minitok.course.cells import notebooks_in
from minitok.course.notebooks import new_cell
from minitok.course.server import keep_still_pictures
from tools.exercise_copies import exercise_copy
from tools.notebook_files import CACHE, ROOT, read_notebook, write_notebook

SOURCES = [
    "minitok/**/*",
    "notebooks/*.ipynb",
    "solutions/*.ipynb",
    "tools/r*.py",
    "constraints.txt",
]


def copy_course(target: Path) -> None:
    """As it is handed out: with no answers, and no other work that may be in the checkout."""
    shutil.copytree(ROOT / "docs", target / "docs")
    for folder in ("notebooks", "solutions", "exercises"):
        (target / folder).mkdir()
    for path in notebooks_in(ROOT / "notebooks") + notebooks_in(ROOT / "solutions"):
        shutil.copyfile(path, target / path.relative_to(ROOT))
        if path.parent.name == "solutions":
            write_notebook(target / "exercises" / path.name, exercise_copy(path))


def run_recorded(path: Path) -> None:
    notebook, tapes = read_notebook(path), path.parent.parent / "tapes" / path.stem
    first = f"import sys; sys.path.append({str(ROOT)!r}); import tools.recording as _recording"
    ends = [f"{first}; _write = _recording.record()", f"_write({str(tapes)!r})"]
    notebook.cells = [new_cell("code", ends[0]), *notebook.cells, new_cell("code", ends[1])]
    options = {"record_timing": False, "coalesce_streams": True, "timeout": 600}
    client = NotebookClient(notebook, extra_arguments=["--log-level=ERROR"], **options)
    client.execute(cwd=str(path.parent))
    notebook.cells = notebook.cells[1:-1]
    keep_still_pictures({"type": "notebook", "content": notebook})
    write_notebook(path, notebook)


def fingerprint() -> str:
    paths = sorted(path for pattern in SOURCES for path in ROOT.glob(pattern))
    files = [path for path in paths if path.is_file() and path.suffix != ".pyc"]
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()[:16]


def course_as_run() -> Path:
    kept = CACHE / f"run-{fingerprint()}"
    if not kept.exists():
        print("Running the chapters. This takes a few minutes.", flush=True)
        CACHE.mkdir(exist_ok=True)
        for old in CACHE.glob("run-*"):
            shutil.rmtree(old)
        with TemporaryDirectory() as name, ProcessPoolExecutor(os.cpu_count()) as pool:
            copy_course(course := Path(name, "course"))
            list(pool.map(run_recorded, notebooks_in(course / "notebooks")))
            shutil.move(course, kept)
    return kept
