"""What the code in a cell defines and needs, for carrying it into another notebook."""

import ast
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

import regex

from minitok.course.building.manifest import built
from minitok.course.building.provenance import is_given, is_stub
from minitok.course.notebooks.cells import CHECK_CALL, Cell, stamp_of
from minitok.course.notebooks.definitions import BUILD_CELL_HEADER, lines_of
from minitok.course.notebooks.statements import Statement, readable_statements

DEFINITION = regex.compile(r"(?m)^(?:(?:def|class) +(\w+)|(\w+) *(?::[^=\n]+)?=(?!=))")
BUILD_CELL_OR_STUB = regex.compile(r"\A# minitok/|raise NotImplementedError| = \.\.\.  #")


@cache
def parsed(source: str) -> list[Statement]:
    return readable_statements([Cell(Path(), 0, source)])


def statements_of(cells: Iterable[Any]) -> list[Statement]:
    return [each for cell in cells if cell.cell_type == "code" for each in parsed(cell.source)]


def defined_names(cell: Any) -> set[str]:
    """The names that a cell binds or changes. If it is not valid Python, a pattern finds them."""
    if cell.cell_type != "code":
        return set()
    if statements := parsed(cell.source):
        return {name for each in statements for name in each.binds | each.changes}
    return {function or variable for function, variable in DEFINITION.findall(cell.source)}


def names_to_write(cell: Any) -> set[str]:
    """What a stub or a build cell defines, which a learner may write their own version of."""
    if cell.cell_type != "code" or not BUILD_CELL_OR_STUB.search(cell.source):
        return set()
    return {name for each in parsed(cell.source) if not each.is_import for name in each.binds}


def checks_in(cells: Iterable[Any]) -> dict[str, str]:
    """For each check that these cells call, the variable that it is given."""
    code = "\n".join(cell.source for cell in cells if cell.cell_type == "code")
    return dict(CHECK_CALL.findall(code))


def is_as_handed_out(statement: Statement, cell: Any) -> bool:
    """Whether a statement in a learner's cell is still the stub or the code that we put there."""
    if is_given(statement.text, stamp_of(cell).get("definitions", "").split()):
        return True
    return is_stub(statement.text) or ast.unparse(statement.node).endswith(" = ...")


def answer_names(cells: list[Any]) -> set[str]:
    """The names that a notebook gives to its checks, and the package's parts that it builds."""
    parts = {name for cell in cells for name in names_to_write(cell) if name in built()}
    return parts.union(checks_in(cells).values())


def written_names(cells: list[Any]) -> set[str]:
    """The names that the learner has defined in these cells, even in one that does not parse."""
    names = set()
    for cell in cells:
        statements = statements_of([cell])
        if not statements:
            names |= defined_names(cell)
        for statement in statements:
            if not is_as_handed_out(statement, cell):
                names |= statement.binds
    return names


def without_names(source: str, names: set[str]) -> str:
    """The code less the statements that define these names, or "" if nothing else is in it."""
    statements = parsed(source)
    unwanted = [each for each in statements if names & (each.binds | each.changes)]
    if len(unwanted) == len(statements):
        return ""
    lines = source.split("\n")
    spans = [lines_of(each.node, lines) for each in unwanted if not each.is_import]
    dropped = {number for span in spans for number in range(span.start, span.stop)}
    rest = "\n".join(line for number, line in enumerate(lines) if number not in dropped).strip()
    return regex.sub(rf"\A({BUILD_CELL_HEADER.pattern})\n+", r"\1", rest)
