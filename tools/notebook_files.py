"""Reading and writing the course's notebooks."""

from pathlib import Path

import nbformat

from minitok.course.notebooks import Notebook, written

ROOT = Path(__file__).resolve().parent.parent
CACHE = ROOT / ".build_cache"  # what the book and the site would take long to make again


def read_notebook(path: Path) -> Notebook:
    return nbformat.reads(path.read_text("utf-8"), as_version=4)


def write_notebook(path: Path, notebook: Notebook) -> None:
    path.write_text(written(notebook), "utf-8", newline="\n")
