"""Copying a learner's files to earlier/ before a command replaces them."""

import shutil
from datetime import datetime
from pathlib import Path
from tempfile import mkdtemp

from minitok.course.notebooks.folders import BACKUP_FOLDER

UNFINISHED = "unfinished"  # a file in a backup, until `update` has carried all its work over


def back_up_files(course: Path, names: list[str]) -> Path:
    """Copy them into a new folder that is named after the time, and return it."""
    (course / BACKUP_FOLDER).mkdir(exist_ok=True)
    folder = Path(mkdtemp(prefix=f"{datetime.now():%Y-%m-%d_%H%M}_", dir=course / BACKUP_FOLDER))
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(course / name, folder / name)
    return folder


def unfinished_markers(course: Path) -> list[Path]:
    """The markers that interrupted updates have left, the latest first.

    Such an update may have taken an answer out of one notebook, and not yet put it in the next.
    """
    return sorted(course.glob(f"{BACKUP_FOLDER}/*/{UNFINISHED}"), reverse=True)
