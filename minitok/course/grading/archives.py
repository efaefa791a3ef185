"""Unpacking the zips that were handed in."""

import os
import zlib
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from tempfile import mkdtemp
from zipfile import BadZipFile, ZipFile, ZipInfo

import regex

from minitok.corpus.files import is_clutter
from minitok.course.assets.model_files import OFFLINE_FOLDER
from minitok.course.translation.language import say
from minitok.errors import MinitokError

MAX_UNPACKED = 10**9  # bytes, of all zips together
DISK_BLOCK = 4096  # bytes; even an empty file takes this much
WINDOWS_DEVICE = regex.compile(r"(?i)(?<=^|/)(con|prn|aux|nul|com[\d¹²³]|lpt[\d¹²³])(?= *(\.|/|$))")
ZIP_ERRORS = (BadZipFile, RuntimeError, OSError, EOFError, ValueError, zlib.error)


def without_device_names(path: str) -> str:
    """Windows cannot have a file or folder called `Con` or `con.txt`. It can have `Con_`."""
    return WINDOWS_DEVICE.sub(r"\1_", path)


def can_list(path: Path, encoding: str) -> bool:
    try:
        with ZipFile(path, metadata_encoding=encoding):
            return True
    except ZIP_ERRORS:
        return False


def encoding_of_names(path: Path, name: str, given: str | None) -> str:
    """UTF-8 if the zip's names are that, or else the given encoding. Names tell learners apart."""
    # Any name is valid in cp437, so a zip that fails in it is damaged. Unpacking reports that.
    if can_list(path, "utf-8") or not can_list(path, "cp437"):
        return "utf-8"
    if given and can_list(path, given):
        return given
    raise MinitokError(
        f"The file names in {name} are not in {given or 'UTF-8'}, so nothing was graded. Give "
        "their encoding with --zip-encoding: gbk for Chinese Windows, cp949 for Korean, cp932 for "
        "Japanese, cp850 for Western European. Or replace that zip with its unpacked folder."
    )


def wanted_entries(archive: ZipFile) -> list[ZipInfo]:
    """Its files, less hidden ones such as .venv, and the models' files."""
    entries = []
    for entry in archive.infolist():
        entry.filename = entry.filename.replace("\\", "/")  # as PowerShell once wrote them
        if os.name == "nt":
            entry.filename = without_device_names(entry.filename)
        is_model_file = OFFLINE_FOLDER in entry.filename.split("/")
        if not (entry.is_dir() or is_clutter(entry.filename) or is_model_file):
            entries.append(entry)
    return entries


def size_of(entries: list[ZipInfo]) -> int:
    return sum(entry.file_size + DISK_BLOCK for entry in entries)


def unpacked_size(path: Path) -> int:
    """The room that a zip needs, or 0 if it is damaged."""
    try:
        with ZipFile(path) as archive:
            return size_of(wanted_entries(archive))
    except ZIP_ERRORS:
        return 0


def extract(archive: ZipFile, entry: ZipInfo, folder: Path) -> None:
    """A zip may have one path twice. The second is then named as a browser names a copy."""
    parts = [part for part in entry.filename.split("/") if part != ".."]
    path = PurePosixPath(*parts)
    entry.filename = str(path)
    copies = 1
    while (folder / entry.filename).exists():
        copies += 1
        entry.filename = str(path.with_stem(f"{path.stem} ({copies})"))
    archive.extract(entry, folder)


@dataclass
class Unpacker:
    """Unpacks zips into new folders in `scratch`, for as long as there is room."""

    scratch: Path
    encoding: str | None = None  # of names that are not UTF-8
    used: int = 0  # bytes

    def unpack(self, path: Path, encoding: str) -> Path:
        folder = Path(mkdtemp(dir=self.scratch))
        try:
            with ZipFile(path, metadata_encoding=encoding) as archive:
                entries = wanted_entries(archive)
                self.take_room(size_of(entries))
                for entry in entries:
                    extract(archive, entry, folder)
        except ZIP_ERRORS as error:
            problem = say("a zip that cannot be unpacked ({reason})", reason=error)
            raise MinitokError(problem) from None
        return folder

    def take_room(self, size: int) -> None:
        if self.used + size > MAX_UNPACKED:
            raise MinitokError(
                say("all zips together may unpack to {limit:,} bytes at most", limit=MAX_UNPACKED)
            )
        self.used += size
