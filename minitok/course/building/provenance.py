"""Whether a piece of code was written by the course, today or in a release, or by the learner."""

import ast
from collections.abc import Container
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from minitok.course.building.manifest import built
from minitok.course.notebooks.hashes import definition_hash, syntax_hash
from minitok.course.notebooks.statements import Statement
from minitok.shared.json_files import read_json

RELEASED_JSON = Path(__file__).resolve().with_name("released.json")


class Released(NamedTuple):
    """What the notebooks of all releases held. `tools.releases` adds each release to it."""

    notebooks: set[str]  # such as "exercises/00_start.ipynb"
    checks: set[str]
    widgets: set[str]
    definition_hashes: set[str]  # by `syntax_hash`
    chapter_cell_hashes: set[str]  # these three by `cell_hashes`
    exercise_cell_hashes: set[str]
    solution_cell_hashes: set[str]

    def cell_hashes(self, folder: str) -> set[str]:
        return {
            "notebooks": self.chapter_cell_hashes,
            "exercises": self.exercise_cell_hashes,
            "solutions": self.solution_cell_hashes,
        }[folder]


@cache
def released() -> Released:
    content: Any = read_json(RELEASED_JSON)
    return Released(**{field: set(words.split()) for field, words in content.items()})


def is_todays_code(name: str, text: str) -> bool:
    """Whether this is the core's present definition of the name, however it is formatted."""
    return name in built() and syntax_hash(text) == syntax_hash(built()[name].text)


def is_given(text: str, stamped_hashes: Container[str]) -> bool:
    """Whether the course wrote this definition: by its cell's stamp, or as a release had it."""
    if definition_hash(text) in stamped_hashes:
        return True
    return syntax_hash(text) in released().definition_hashes


def is_course_code(name: str, statement: Statement) -> bool:
    return is_given(statement.text, statement.cell.given) or is_todays_code(name, statement.text)


def is_stub(text: str) -> bool:
    """Whether this is a function whose body, but for a docstring, raises NotImplementedError."""
    match ast.parse(text).body[-1]:
        case ast.FunctionDef(body=[*start, ast.Raise(exc=ast.expr() as error)]):
            is_empty = all(isinstance(each, ast.Expr) for each in start)
            return is_empty and ast.unparse(error).startswith("NotImplementedError")
    return False
