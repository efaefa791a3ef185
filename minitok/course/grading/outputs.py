"""Saving results over earlier ones, which the instructor may have edited."""

from collections.abc import Mapping
from pathlib import Path

from minitok.course.workspace.backups import back_up_files
from minitok.shared.json_files import write_text


def write_with_backup(folder: Path, texts: Mapping[str, str]) -> None:
    """Write each text under its name. A file that would change is first copied to earlier/."""
    existing = [name for name in texts if (folder / name).is_file()]
    changed = [name for name in existing if (folder / name).read_bytes() != texts[name].encode()]
    if changed:
        print(f"The results that were there before are in {back_up_files(folder, changed)}.")
    for name, text in texts.items():
        write_text(folder / name, text)
