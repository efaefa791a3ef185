"""Judging the answers to exercises: `check`, and the table of every exercise's check.

Learners' notebooks call the checks by name, so the names never change.
"""

import importlib
import pkgutil

from minitok.course.checks import by_chapter
from minitok.course.checks.answer_check import AnswerCheck
from minitok.course.checks.function_check import FunctionCheck
from minitok.errors import MinitokError

CHECKS: dict[str, FunctionCheck | AnswerCheck] = {
    name: each
    for module in pkgutil.iter_modules(by_chapter.__path__)
    for name, each in importlib.import_module(f"{by_chapter.__name__}.{module.name}").CHECKS.items()
}


def named_check(name: str) -> FunctionCheck | AnswerCheck:
    if not isinstance(name, str) or name not in CHECKS:
        raise MinitokError(f"No exercise is called {name!r}. Use the name in its check cell.")
    return CHECKS[name]


def check(name: str, answer: object) -> None:
    """Say whether this answer to the named exercise is right and, if it is not, why."""
    print(named_check(name).judge(answer).report(name))
