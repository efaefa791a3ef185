"""Telling a file's learner by the name that Moodle, Canvas or Blackboard gave it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

import regex

from minitok.course.grading.names import PLATFORM_NAMES
from minitok.course.grading.submissions import Submission

RECEIPT_USER = regex.compile(rb"\A[^\n]*\(([^()\n]+)\)\s*?\n")  # as in "Name: Full Name (user)"


class Named(NamedTuple):
    """A part of a file's path that a platform may have named."""

    platform: str
    export: str  # the path of the folder or zip that it is in
    name: str
    id: str
    part: str  # the whole of it
    rest: str  # the name that the learner gave it

    @property
    def learner(self) -> str:
        return self.id if self.platform == "Blackboard" else f"{self.name}_{self.id}"


def candidates(file: str, platforms: list[str]) -> Iterator[Named]:
    """Each part of the path that fits a platform's pattern, from the top."""
    parts = file.split("/")
    for depth, part in enumerate(parts):
        for platform in platforms:
            if match := PLATFORM_NAMES[platform].match(part):
                fields = defaultdict(str, match.groupdict(""))
                export, rest = "/".join(parts[:depth]), part[match.end() :]
                yield Named(platform, export, fields["name"], fields["id"], part, rest)
                break


def companions(notebook: Path) -> dict[Path, Path]:
    """The files that were uploaded with a notebook, by their names before a platform's renaming."""
    found = {}
    for own in candidates(notebook.name, list(PLATFORM_NAMES)):
        for path in sorted(notebook.parent.iterdir()):
            for other in candidates(path.name, [own.platform]):
                if (other.name, other.id) == (own.name, own.id) and path.suffix != ".ipynb":
                    found[Path(other.rest)] = path
    return found


def users_in_receipts(found: Mapping[str, Named], submissions: list[Submission]) -> dict[str, str]:
    """From "Assignment_USER" to the user. Blackboard writes a .txt file for each attempt."""
    users = {}
    for each in submissions:
        named = found.get(each.file)
        is_receipt = named and named.platform == "Blackboard" and each.file.endswith(".txt")
        if named and is_receipt and (match := RECEIPT_USER.match(each.path.read_bytes())):
            user = match[1].decode(errors="replace")
            if named.name.endswith(f"_{user}"):
                users[named.name] = user
    return users


def without_assignment(name: str, names_in_export: set[str]) -> str:
    """Both the assignment and the user may have a `_`. The assignment is what all names share."""
    columns = zip(*(each.split("_")[:-1] for each in names_in_export), strict=False)
    shared = list(takewhile(lambda words: len(set(words)) == 1, columns))
    length = max(len(shared), 1) if len(names_in_export) > 1 else 1
    return name.split("_", length)[-1]


def platform_names(submissions: list[Submission], stated: str = "") -> dict[str, Named]:
    """By file, for those whose path fits the `stated` platform's pattern, or else any of them."""
    found = {}
    for each in submissions:
        parts = list(candidates(each.file, [stated] if stated else list(PLATFORM_NAMES)))
        if parts:  # Canvas's pattern also fits an export called cs_101_2026_fall.zip
            found[each.file] = next((part for part in parts if part.platform != "Canvas"), parts[0])
    users = users_in_receipts(found, submissions)
    from_blackboard = {file: each for file, each in found.items() if each.platform == "Blackboard"}
    exports = {each.export for each in from_blackboard.values()}
    for file, named in from_blackboard.items():
        in_export = {each.name for each in from_blackboard.values() if each.export == named.export}
        if len(exports) > 1 and not stated:
            in_export = {named.name}  # or users a_1 and b_1, in two exports, could both become 1
        user = users.get(named.name) or without_assignment(named.name, in_export)
        found[file] = named._replace(id=user)
    return found
