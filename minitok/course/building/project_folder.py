"""For `minitok package`: writing a project into a folder that the learner may have worked in."""

import ast
from collections.abc import Iterable, Mapping
from pathlib import Path

from minitok.course.building.assembling import Files
from minitok.course.building.blank import with_new_stubs
from minitok.course.building.earlier_blank import with_their_work
from minitok.course.building.manifest import given_files
from minitok.course.notebooks.hashes import short_hash
from minitok.errors import MinitokError
from minitok.shared.json_files import read_json, read_text, replace_file, write_json

# Holds each file's hash as it was written, to tell a later edit. While files are being replaced it
# holds the old hash and the new, so that a run which is stopped leaves nothing that looks edited.
STAMP = ".written.json"
BACKUP = "before_update"  # the folder for a learner's files as they were in an earlier layout


def with_plain_line_ends(content: bytes) -> bytes:
    """git or an editor on Windows may have changed them."""
    return content.replace(b"\r\n", b"\n")


def written_before(directory: Path) -> dict[str, set[str]]:
    try:
        return {file: set(hashes.split()) for file, hashes in read_json(directory / STAMP).items()}
    except MinitokError:  # there is none, or it is cut short
        return {}


def is_edited(path: Path, hashes: set[str], wanted: str) -> bool:
    """Whether a file has anything that we did not write, and would not write now."""
    if not path.exists():
        return False
    content = with_plain_line_ends(path.read_bytes())
    return short_hash(content) not in hashes and not wanted.encode().startswith(content)


def read_source(path: Path) -> str:
    source = read_text(path).replace("\r\n", "\n")
    try:
        ast.parse(source)
    except SyntaxError as error:
        raise MinitokError(
            f"Nothing was written: line {error.lineno} of {path} is not valid Python "
            f"({error.msg}). Fix it, and run this again."
        ) from None
    return source


def grown(path: Path, blank: str) -> str:
    """The learner's file with the stubs that it lacks, and with its own kind of line end."""
    source = with_new_stubs(read_source(path), blank)
    return source.replace("\n", "\r\n") if "\r\n" in read_text(path) else source


def in_todays_layout(directory: Path, name: str, files: Files, edited: list[str]) -> Files:
    """The package's files that hold their work, or held it, if an earlier course wrote the blank.

    Those courses had no given files in chapter 1, and kept some definitions in other files.
    """
    before = [Path(file).name for file in written_before(directory) if file.startswith(f"{name}/")]
    if given_files(1).keys() & before:
        return {}
    paths = [directory / name / file for file in before]
    theirs = {path.name: read_source(path) for path in paths if path.exists()}
    ours = {Path(file).name: text for file, text in files.items() if file.startswith(f"{name}/")}
    worked_in = {file for file in theirs if f"{name}/{file}" in edited}
    moved = with_their_work(ours, theirs, worked_in)
    changed = [file for file in moved if file in worked_in or moved[file] != ours[file]]
    return {f"{name}/{file}": moved[file] for file in changed}


def back_up(directory: Path, files: Iterable[str]) -> None:
    (directory / BACKUP).mkdir(exist_ok=True)
    for file in files:
        copy = directory / BACKUP / Path(file).name
        if not copy.exists():  # or a run that was stopped has made it already
            replace_file(copy, (directory / file).read_bytes())


def write_stamp(directory: Path, hashes: Mapping[str, set[str]]) -> None:
    write_json(directory / STAMP, {file: " ".join(sorted(each)) for file, each in hashes.items()})


def write_project(directory: Path, name: str, files: Files, is_blank: bool) -> None:
    """Write the files, but keep what the learner has edited.

    A blank project's new stubs are added to their code. If edited code would have to change in any
    other way, nothing is written.
    """
    before = written_before(directory)
    wanted = {file: {short_hash(text)} for file, text in files.items()}
    either = {file: before.get(file, set()) | wanted.get(file, set()) for file in before | wanted}
    edited = [
        file for file in either if is_edited(directory / file, either[file], files.get(file, ""))
    ]
    changing = [file for file in edited if before.get(file) != wanted.get(file)]
    conflicts = [file for file in changing if file.endswith(".py") or file not in before]
    is_growing = is_blank and before.keys() <= wanted.keys()
    to_grow = [file for file in conflicts if is_growing and file in before]
    if conflicts := sorted(set(conflicts) - set(to_grow)):
        raise MinitokError(
            f"Nothing was written: these files in {directory} hold your own work, which would be "
            f"lost: {', '.join(conflicts)}. Move them away, or name another folder."
        )
    to_write = {file: text for file, text in files.items() if file not in edited}
    moved = in_todays_layout(directory, name, files, edited) if is_growing else {}
    to_write |= {file: grown(directory / file, files[file]) for file in to_grow} | moved
    directory.mkdir(parents=True, exist_ok=True)
    if moved:  # before the stamp changes, since that shows which layout the folder has
        back_up(directory, moved)
        for file, text in moved.items():
            replace_file(directory / file, text.encode())
        print(
            "The package's layout has changed. Your functions are now in the new files, except "
            "those that the course now gives you. Run pytest to see which are new or have changed. "
            f"Your old files are in {directory / BACKUP}."
        )
    write_stamp(directory, either)
    for file, text in to_write.items():
        (directory / file).parent.mkdir(exist_ok=True)
        replace_file(directory / file, text.encode())
    for file in before.keys() - files.keys() - set(edited):  # those of later chapters
        if (directory / file).resolve().is_relative_to(directory):
            (directory / file).unlink(missing_ok=True)
    write_stamp(directory, wanted)
    for file in sorted(edited - moved.keys()):
        print(
            f"Added the new stubs to your {file}."
            if file in to_grow
            else f"Kept your edited {file}."
        )
