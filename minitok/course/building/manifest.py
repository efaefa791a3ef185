"""What the core holds: each definition's text, its file, and the chapter that builds it.

A learner may edit the notebooks, so which chapter builds a name is read from built.json, which
`tools.refresh` writes.
"""

from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import regex

from minitok.course.notebooks.definitions import definitions
from minitok.shared.json_files import read_json

BUILT_JSON = Path(__file__).resolve().with_name("built.json")
CORE = BUILT_JSON.parents[2] / "core"
TESTS = BUILT_JSON.parents[1] / "chapter_tests"
GIVEN = regex.compile(r'"""Given with chapter (\d+):')  # the start of a file that no cell builds


class Built(NamedTuple):
    """One function, class or constant of the core, as the course has it."""

    chapter: int
    file: str  # within the core, such as "bpe.py"
    text: str

    @property
    def module(self) -> str:
        return self.file.removesuffix(".py")


@cache
def core_files() -> dict[str, str]:
    """The name and text of each file."""
    return {path.name: path.read_text("utf-8") for path in sorted(CORE.glob("*.py"))}


def given_files(through: int) -> dict[str, str]:
    """The name and text of each file that the package is given up to this chapter."""
    matches = {file: GIVEN.match(source) for file, source in core_files().items()}
    names = [file for file, match in matches.items() if match and int(match[1]) <= through]
    return {file: core_files()[file] for file in names}


@cache
def built() -> dict[str, Built]:
    """Every definition that a chapter builds, by its name, in the order of the course."""
    by_file = {file: definitions(source) for file, source in core_files().items()}
    by_chapter: Any = read_json(BUILT_JSON)
    return {
        name: Built(int(chapter), file, by_file[file][name].text)
        for chapter, files in by_chapter.items()
        for file, names in files.items()
        for name in names
    }


@cache
def home_modules() -> dict[str, str]:
    """The module of each definition of the core, whether it is built or given."""
    files = {file: source for file, source in core_files().items() if file != "__init__.py"}
    homes = {name: file for file, source in files.items() for name in definitions(source)}
    homes |= {name: each.file for name, each in built().items()}
    return {name: file.removesuffix(".py") for name, file in homes.items()}


def chapter_tests(chapter: int) -> list[Path]:
    return sorted(TESTS.glob(f"test_{chapter:02}_*.py"))
