"""The exercises of each chapter, and the part of them that a short course takes.

Learners edit the notebooks and instructors delete the solutions, so the exercises are read from
syllabus.json, which `tools.refresh` writes.
"""

import ast
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import regex

from minitok.course.building.manifest import fingerprint
from minitok.course.chapters import CHAPTERS
from minitok.course.language import CHOICE, require_language
from minitok.errors import MinitokError
from minitok.shared.json_files import read_json

SYLLABUS = Path(__file__).with_name("syllabus.json")
HEADING = regex.compile(r"## (\d+)\. (.*)")


class Exercise(NamedTuple):
    number: str  # such as "2.1"
    title: str
    checks: dict[str, str]  # from a check's name to that of the variable that holds the answer


@cache
def listed() -> Any:
    return read_json(SYLLABUS)


def exercises_of(chapter: int) -> list[Exercise]:
    entries = listed()[CHAPTERS[chapter].stem]["exercises"]
    return [Exercise(f"{chapter}.{at}", *entry) for at, entry in enumerate(entries, start=1)]


def texts_of(chapter: int) -> set[str]:
    """The `code_print` of each function in a chapter and in its solutions."""
    return set(listed()[CHAPTERS[chapter].stem]["texts"].split())


def code_print(source: str) -> str:
    """The same for two functions that differ only in their heads, comments and layout."""
    function: Any = ast.parse(source).body[-1]
    body = function.body[ast.get_docstring(function) is not None :]
    text = "".join("".join(map(ast.unparse, body)).split())
    return fingerprint(regex.sub(r"""["'()]|(?<=\w):[\w.]+(?:\[[^=]*\])?(?==)""", "", text))


class Choice(NamedTuple):
    chapters: list[int]
    solutions: bool = True
    without: tuple[str, ...] = ()  # the numbers of exercises that are left out
    language: str = "en"

    def exercises(self, chapter: int) -> list[Exercise]:
        return [each for each in exercises_of(chapter) if each.number not in self.without]


WHOLE = Choice(list(range(len(CHAPTERS))))


def read_chapters(text: str) -> list[int]:
    chapters: set[int] = set()
    for part in regex.split(r"[,\s]+", regex.sub(r"\s*[-–]\s*", "-", text).strip(" ,")):
        match = regex.fullmatch(r"(\d+)(?:-(\d+))?", part)
        first, last = (int(match[1]), int(match[2] or match[1])) if match else (1, 0)
        if not first <= last < len(CHAPTERS):
            raise MinitokError(
                f"Cannot read {part!r} as chapters. They go from 0 to {len(CHAPTERS) - 1}, and "
                "are written as in 1-5,8."
            )
        chapters.update(range(first, last + 1))
    return sorted(chapters)


def read_exercises(text: str) -> tuple[str, ...]:
    numbers = tuple(text.replace(",", " ").split())
    known = {each.number for chapter in WHOLE.chapters for each in exercises_of(chapter)}
    if unknown := set(numbers) - known:
        raise MinitokError(f"There is no exercise {min(unknown)}. Write them as in 2.3,4.1.")
    return numbers


def choice_in(course: Path) -> Choice:
    if not (path := course / CHOICE).is_file():
        return WHOLE
    match content := read_json(path):
        case {"chapters": list(chapters), "solutions": bool(solutions), "without": list(without)}:
            numbers, left_out = (",".join(map(str, each)) for each in (chapters, without))
            language = require_language(content.get("language", "en"))
            return Choice(read_chapters(numbers), solutions, read_exercises(left_out), language)
    raise MinitokError(f"{path} is not as `minitok start` wrote it. Delete it, and choose again.")
