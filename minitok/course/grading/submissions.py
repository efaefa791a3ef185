"""Find the files that were handed in, in a folder or in zips."""

from collections.abc import Container, Iterator
from pathlib import Path
from typing import NamedTuple

from minitok.corpus.files import is_clutter
from minitok.course.building.project_folder import STAMP
from minitok.course.grading.archives import Unpacker, encoding_of_names, unpacked_size
from minitok.course.grading.names import PLATFORM_NAMES
from minitok.course.notebooks.folders import BACKUP_FOLDER, notebooks_in
from minitok.course.translation.language import say
from minitok.errors import MinitokError

MAX_ZIP_DEPTH = 4  # of zips inside zips


class Submission(NamedTuple):
    file: str  # as it is named in the results: its path from the top, through any zips
    path: Path
    problem: str = ""  # why a zip could not be unpacked

    @property
    def is_notebook(self) -> bool:
        return self.path.suffix.lower() == ".ipynb"

    @property
    def is_zip(self) -> bool:
        return self.path.suffix.lower() == ".zip"


def files_in(folder: Path, skipped: Container[Path]) -> Iterator[Path]:
    """The files under a folder, less clutter and backups. Of a whole course, only its exercises."""
    is_course = (folder / "exercises").is_dir() and any(
        notebooks_in(folder / name) for name in ("notebooks", "solutions")
    )
    for path in sorted(folder.iterdir()):
        if is_course and path.name != "exercises" and path.suffix.lower() != ".ipynb":
            continue  # the course's own material
        if is_clutter(path.name) or path.name == BACKUP_FOLDER or path.resolve() in skipped:
            continue
        if (path / STAMP).exists():
            continue  # a project that `minitok package` wrote
        if path.is_dir() and not path.is_symlink():
            yield from files_in(path, skipped)
        else:
            yield path


def submissions_in(folder: Path, prefix: str, skipped: Container[Path] = ()) -> list[Submission]:
    """`prefix` is the path of the zip that the folder was."""
    paths = files_in(folder, skipped)
    return [Submission(prefix + path.relative_to(folder).as_posix(), path) for path in paths]


def inside_zip(archive: Submission, unpacker: Unpacker) -> list[Submission]:
    # Unreadable names stop the whole run. They must not cost a learner marks.
    encoding = encoding_of_names(archive.path, archive.file, unpacker.encoding)
    try:
        inside = submissions_in(unpacker.unpack(archive.path, encoding), f"{archive.file}/")
    except MinitokError as error:
        return [archive._replace(problem=str(error))]
    return inside or [archive._replace(problem=say("an empty zip"))]


def with_zips_unpacked(found: list[Submission], unpacker: Unpacker) -> list[Submission]:
    """Outer and small zips go first, so that one that holds too much takes no one else's room."""
    for _ in range(MAX_ZIP_DEPTH):
        zips = [each for each in found if each.is_zip and not each.problem]
        found = [each for each in found if each not in zips]
        for archive in sorted(zips, key=lambda each: unpacked_size(each.path)):
            found += inside_zip(archive, unpacker)
    return sorted(found, key=lambda each: each.file.split("/"))


def unpacked_export(path: Path, unpacker: Unpacker) -> Path:
    """Unpack the zip of a whole class, and return the folder that has the submissions in it."""
    encoding = encoding_of_names(path, str(path), unpacker.encoding)
    try:
        folder = unpacker.unpack(path, encoding)
    except MinitokError as error:
        raise MinitokError(f"{path}: {error}. Download it again, or unpack it yourself.") from None
    match list(folder.iterdir()):
        case [only] if only.is_dir():
            if not any(pattern.match(only.name) for pattern in PLATFORM_NAMES.values()):
                return only  # someone zipped the folder, and not what is in it
    return folder


def find_submissions(place: Path, unpacker: Unpacker, skipped: Container[Path]) -> list[Submission]:
    """What is handed in at `place`: a folder, a zip or one notebook."""
    if not place.exists():
        raise MinitokError(f"There is no {place}. Name a folder or a zip of exercise notebooks.")
    if place.is_file() and place.suffix.lower() != ".zip":
        return [Submission(place.name, place)]
    folder = unpacked_export(place, unpacker) if place.is_file() else place
    if not (found := submissions_in(folder, "", skipped)):
        raise MinitokError(f"{place} holds no notebooks.")
    return with_zips_unpacked(found, unpacker)
