"""Released versions, taken from git: python -m tools.releases writes released.json from them.

That file lets `package` and `update` tell a learner's edit from what an earlier release wrote.
"""

import json
import subprocess
import zipfile
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from minitok.course.building.manifest import HERE, built, fingerprint
from minitok.course.carrying import cell_print
from minitok.course.cells import HEADER, definitions, notebooks_in
from minitok.course.editions import translated
from minitok.course.language import CATALOGUES, LANGUAGES, read_catalogue
from minitok.course.notebooks import read
from tools.notebook_files import ROOT

RELEASES = {"0.1.0": "c5ade54"}


def extract(commit: str, folder: Path, *paths: str) -> None:
    archive = subprocess.check_output(["git", "archive", "--format=zip", commit, *paths], cwd=ROOT)
    zipfile.ZipFile(BytesIO(archive)).extractall(folder)


def cells_of(path: Path) -> Iterator[Any]:
    """In every language that its release had."""
    for tongue in LANGUAGES:
        file = path.parent.parent / CATALOGUES.relative_to(ROOT) / tongue / f"{path.stem}.po"
        yield from translated(read(path), read_catalogue(file), tongue).cells


def released_json() -> str:
    names, fingerprints = set(), set()
    cells: dict[str, set[str]] = {"notebooks": set(), "exercises": set()}
    for commit in RELEASES.values():
        with TemporaryDirectory() as name:
            extract(commit, folder := Path(name), "notebooks", "exercises", "minitok")
            paths = notebooks_in(folder / "notebooks") + notebooks_in(folder / "exercises")
            for path in paths:  # by folder, as a chapter's cell is an answer among the exercises
                for cell in cells_of(path):
                    cells[path.parent.name].add(cell_print(cell.source))
                    source = cell.source if cell.cell_type == "code" else ""
                    for defined, each in definitions(source).items():
                        if HEADER.match(source):
                            names.add(defined)
                        if HEADER.match(source) or defined in built():
                            fingerprints.add(fingerprint(each.text))
    content = {"built": names, "fingerprints": fingerprints} | cells
    return json.dumps({key: " ".join(sorted(content[key])) for key in content}, indent=1) + "\n"


if __name__ == "__main__":
    (HERE / "released.json").write_text(released_json(), "utf-8", newline="\n")
