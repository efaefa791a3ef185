"""Whole notebooks: reading and writing them, and telling whether someone has worked in one."""

import hashlib
import json
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import regex

from minitok.course.cells import code_cells
from minitok.course.language import VARIABLE
from minitok.course.server import keep_still_pictures
from minitok.errors import MinitokError
from minitok.shared.json_files import read_json
from minitok.shared.optional import needs

Notebook = Any  # nbformat's node, whose attributes are made up as it goes
LINK = regex.compile(r"\[((?:[^\[\]]|\[[^\]]*\])*)\]\(([^)\s]*)\)")


def from_json(content: Any) -> Notebook:
    return needs("nbformat").v4.to_notebook(content)


def read(path: Path) -> Notebook:
    code_cells(path)  # a damaged notebook gets its error here
    return from_json(read_json(path))


def written(notebook: Notebook) -> str:
    return str(needs("nbformat").writes(notebook)) + "\n"


def new_cell(kind: str, source: str, **metadata: Any) -> Any:
    return getattr(needs("nbformat").v4, f"new_{kind}_cell")(source, metadata=metadata)


def run(notebook: Notebook, folder: Path, tongue: str = "en") -> Notebook:
    """Give it new outputs, in this language, with each widget as its still picture."""
    options = {"record_timing": False, "coalesce_streams": True, "timeout": 600}
    client = needs("nbclient").NotebookClient(
        notebook, extra_arguments=["--log-level=ERROR"], **options
    )
    client.execute(cwd=str(folder), env=os.environ | {VARIABLE: tongue})
    notebook.metadata.pop("widgets", None)
    notebook.metadata.language_info = {"name": "python"}  # see is_worked_in
    keep_still_pictures({"type": "notebook", "content": notebook})
    return notebook


def fingerprint(notebook: Notebook) -> str:
    sources = json.dumps([cell.source for cell in notebook.cells])
    return hashlib.sha256(sources.encode()).hexdigest()[:16]


def stamped(notebook: Notebook) -> Notebook:
    notebook.metadata["minitok"] = {"generated": fingerprint(notebook)}
    return notebook


def is_edited(notebook: Notebook) -> bool:
    return bool(notebook.metadata.get("minitok", {}).get("generated") != fingerprint(notebook))


def is_worked_in(path: Path) -> bool:
    """Jupyter notes Python's version when it saves, and we never do."""
    try:
        notebook = read(path)
    except MinitokError:
        return True
    is_saved = "version" in notebook.get("metadata", {}).get("language_info", {})
    return is_saved or ("minitok" in notebook.get("metadata", {}) and is_edited(notebook))


def latest_work(paths: Iterable[Path]) -> Path | None:
    newest_first = sorted(paths, key=lambda path: (path.stat().st_mtime, path.name), reverse=True)
    return next(filter(is_worked_in, newest_first), None)
