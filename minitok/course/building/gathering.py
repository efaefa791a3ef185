"""Searching a learner's notebooks for their own versions of the core's definitions.

A version is found by its name, wherever in the notebook it stands, and is kept if it passes.
"""

import ast
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import NamedTuple

import regex

from minitok.course.building.answers import Answer, with_helpers
from minitok.course.building.judging import judge
from minitok.course.building.manifest import built
from minitok.course.building.provenance import is_course_code, is_stub, is_todays_code
from minitok.course.checks.verdicts import Verdict
from minitok.course.notebooks.cells import CHECK_CALL, Cell, code_cells
from minitok.course.notebooks.definitions import bound_names
from minitok.course.notebooks.folders import chapter_number, notebooks_in
from minitok.course.notebooks.statements import Statement, statements_in
from minitok.course.translation.language import say
from minitok.errors import MinitokError

DEF_OR_CLASS = regex.compile(r"(?m)^(?:def|class) +(\w+)")  # for cells that cannot be parsed


class Problem(NamedTuple):
    name: str  # of the definition
    reason: str


@dataclass
class Gathered:
    """What a search has found so far."""

    answers: dict[str, Answer] = field(default_factory=dict)  # those that pass
    projects: dict[str, list[Answer]] = field(default_factory=dict)  # by their module's file
    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # on what was found and not taken
    defined_in_chapters: set[str] = field(default_factory=set)

    def require_no_problems(self) -> None:
        if self.problems:
            reasons = [problem.reason for problem in self.problems]
            raise MinitokError("\n\n".join(["Nothing was written, because:", *reasons]))


class Shape(NamedTuple):
    """Enough of a definition to guess whether it was meant to be the core's."""

    kind: type  # ast.FunctionDef, ast.ClassDef or ast.Assign
    parameter_count: int


def shape(node: ast.stmt) -> Shape:
    kind = ast.Assign if isinstance(node, ast.AnnAssign) else type(node)
    return Shape(kind, len(node.args.args) if isinstance(node, ast.FunctionDef) else 0)


@cache
def core_shape(name: str) -> Shape:
    return shape(ast.parse(built()[name].text).body[0])


def is_chapter_or_copy(path: Path) -> bool:
    return path.parent.name == "notebooks" and path.name[:2].isdecimal()


class NotebookSearch:
    """The search of one notebook. It adds what it finds to `found`.

    In a chapter it looks only for what that chapter builds, and among exercises for any definition.
    """

    def __init__(self, cells: list[Cell], through: int, found: Gathered) -> None:
        self.found = found
        names = {name for name, each in built().items() if each.chapter <= through}
        is_chapter = bool(cells) and is_chapter_or_copy(cells[0].notebook)
        if is_chapter:
            number = chapter_number(cells[0].notebook)
            names = {name for name in names if built()[name].chapter == number}
            self.asked_for = names
        else:
            code = "\n".join(cell.source for cell in cells)
            self.asked_for = names.intersection(dict(CHECK_CALL.findall(code)))
            # Here `Word = ...` is the learner's variable, and not our name for a type.
            names = {
                name for name in names if name.isupper() or core_shape(name).kind != ast.Assign
            }
        self.statements: list[Statement] = []
        for cell in cells:
            self.read(cell, names)
        self.candidates = dict(self.definitions_of(names))
        self.examined: dict[str, bool] = {}
        if is_chapter:
            found.defined_in_chapters |= {name for each in self.statements for name in each.binds}

    def read(self, cell: Cell, names: set[str]) -> None:
        """Take the cell's statements. A broken cell is a problem only if it may hold an answer."""
        try:
            self.statements += statements_in(cell)
        except SyntaxError as error:
            lost = names.intersection(DEF_OR_CLASS.findall(cell.source))
            is_saved = cell.number > 0
            if is_saved and (lost or (cell.file and self.asked_for)):
                line = f"line {error.lineno}: {(error.text or '').strip()}"
                reason = f"{cell.place} is not valid Python: {error.msg}\n  {line}"
                self.found.problems.append(Problem(min(lost, default=""), reason))
                self.found.defined_in_chapters |= lost

    def definitions_of(self, names: set[str]) -> Iterator[tuple[str, Statement]]:
        """The statements that define one of these names, as the same kind of thing as the core."""
        for statement in self.statements:
            for name in names.intersection(bound_names(statement.node)):
                is_lambda = isinstance(getattr(statement.node, "value", None), ast.Lambda)
                is_same_kind = is_lambda or shape(statement.node).kind is core_shape(name).kind
                if is_same_kind and not is_stub(statement.text):
                    yield name, statement

    def examine(self, name: str) -> bool:
        """Test a candidate, once. Return whether it stands for the core's definition of its name.

        If it does not, it is a helper that happens to be called the same.
        """
        if name not in self.examined:
            self.examined[name] = True  # meanwhile, in case two candidates call each other
            self.examined[name] = self.try_candidate(name, self.candidates[name])
        return self.examined[name]

    def core_names_for(self, name: str, statement: Statement) -> set[str]:
        """The names that mean the core's definitions when this candidate uses them."""
        used = [each for each in self.candidates if each in statement.uses]
        taught = [each for each in used if built()[each].chapter <= built()[name].chapter]
        unanswered = self.asked_for - self.candidates.keys()
        return set(filter(self.examine, taught)) | unanswered

    def try_candidate(self, name: str, statement: Statement) -> bool:
        if is_course_code(name, statement):
            return name in self.asked_for or is_todays_code(name, statement.text)
        in_core = self.core_names_for(name, statement)
        try:
            answer = with_helpers(name, statement, self.statements, in_core)
            verdict = judge(answer)
        except MinitokError as error:
            verdict = Verdict("not yet", str(error))
        if verdict.status == "passed":
            self.found.answers[name] = answer
            return True
        is_helper = any(name in each.uses and each.binds - {name} for each in self.statements)
        looks_like_answer = shape(statement.node) == core_shape(name) and not is_helper
        if name in self.asked_for or looks_like_answer:
            if verdict.status == "not yet":
                reason = f"{statement.cell.place}\n{verdict.report(name)}"
                self.found.problems.append(Problem(name, reason))
            return True
        self.found.notes.append(
            say(
                "The {name} in {place} does something other than the package's "
                "{name}, so it does not replace it.",
                name=name,
                place=statement.cell.place,
            )
        )
        return False


def course_cells(course: Path) -> list[list[Cell]]:
    """Each notebook's code cells. Chapters come first, so that an answer overrides an edit."""
    paths = notebooks_in(course / "notebooks") + notebooks_in(course / "exercises")
    return [code_cells(path) for path in paths]


def gather(notebooks: Iterable[list[Cell]], through: int) -> Gathered:
    """Search these notebooks for what the chapters up to `through` build."""
    found = Gathered()
    for cells in notebooks:
        search = NotebookSearch(cells, through, found)
        for name in search.candidates:
            search.examine(name)
    return found
