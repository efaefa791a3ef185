"""Record a release, so that what its users stored always opens: python -m tools.releases COMMIT.

It writes the release's folder in tests/data/released/, and adds its notebooks to released.json.
"""

import os
import subprocess
import sys
import tomllib
import zipfile
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from minitok.course.building.provenance import RELEASED_JSON, Released, released
from minitok.course.notebooks.cells import CHECK_CALL
from minitok.course.notebooks.definitions import definitions
from minitok.course.notebooks.files import read_notebook
from minitok.course.notebooks.folders import NOTEBOOK_FOLDERS, notebooks_in
from minitok.course.notebooks.hashes import cell_hashes, syntax_hash
from minitok.course.translation.language import read_catalogue
from minitok.course.translation.translating import translated
from minitok.course.workspace.migrating import WIDGET_CALL
from minitok.shared.json_files import write_json
from tools.paths import ROOT

RECORDS = ROOT / "tests/data/released"


def add_notebook(record: Released, release: Path, path: Path) -> None:
    folder = path.parent.name
    record.notebooks.add(f"{folder}/{path.name}")
    english = read_notebook(path)
    cells = list(english.cells)
    for catalogue in release.glob(f"minitok/**/{path.name[:2]}_*.po"):
        cells += translated(english, read_catalogue(catalogue), catalogue.parent.name).cells
    for cell in cells:
        record.cell_hashes(folder).update(cell_hashes(cell))
        if cell.cell_type == "code":
            record.checks.update(name for name, _ in CHECK_CALL.findall(cell.source))
            record.widgets.update(WIDGET_CALL.findall(cell.source))
        if cell.cell_type == "code" and folder != "solutions":  # a pasted solution is an answer
            texts = [each.text for each in definitions(cell.source).values()]
            record.definition_hashes.update(map(syntax_hash, texts))


def add_to_released_json(release: Path) -> None:
    record = released()
    for folder in NOTEBOOK_FOLDERS:
        for path in notebooks_in(release / folder):
            add_notebook(record, release, path)
    fields = {field: " ".join(sorted(values)) for field, values in record._asdict().items()}
    write_json(RELEASED_JSON, fields)


def store_samples(release: Path) -> None:
    version = tomllib.loads((release / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    program = ROOT / "tools/release_samples.py"
    environment = os.environ | {"PYTHONPATH": str(release)}  # so that it imports the release
    subprocess.run([sys.executable, "-P", program, RECORDS / version], env=environment, check=True)


if __name__ == "__main__":
    archive = subprocess.check_output(["git", "archive", "--format=zip", sys.argv[1]], cwd=ROOT)
    with TemporaryDirectory() as name:
        zipfile.ZipFile(BytesIO(archive)).extractall(name)
        store_samples(Path(name))
        add_to_released_json(Path(name))
