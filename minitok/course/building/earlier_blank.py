"""Moving a learner's work out of a blank package that an earlier course laid out differently."""

import ast
from pathlib import Path

from minitok.course.building.answers import Answer, relative_import
from minitok.course.building.assembling import Files, with_answer
from minitok.course.building.manifest import built, given_files, home_modules
from minitok.course.chapters import CHAPTERS
from minitok.course.notebooks.cells import Cell
from minitok.course.notebooks.definitions import bound_names, definitions
from minitok.course.notebooks.statements import (
    Statement,
    global_names,
    needed_statements,
    statements_defining,
    statements_in,
)


def is_written(statement: Statement) -> bool:
    """Whether it has a function or method that is no longer a stub."""
    functions = [node for node in ast.walk(statement.node) if isinstance(node, ast.FunctionDef)]
    stubs = statement.text.count('NotImplementedError("chapter')
    return len(functions) > stubs + statement.text.count("It runs on import")


def as_answer(name: str, statement: Statement, package: list[Statement], ours: str) -> Answer:
    """Their definition with its helpers. What the core still has is taken from there."""
    own_file = [each for each in package if each.cell == statement.cell]
    present = global_names(ours).binds
    core_imports = []

    def look_up(used: str) -> list[Statement]:
        if used in present:
            return []
        own = statements_defining(used, own_file)
        home = home_modules().get(used)
        if home and (not own or f"{home}.py" in given_files(len(CHAPTERS))):
            core_imports.append(relative_import(home, used, used))
            return []
        return own or statements_defining(used, package)

    needed = needed_statements(statement.uses, package, look_up)
    needed.sort(key=lambda each: each in own_file)  # what it imported must be defined first
    helpers = [each.text for each in needed]
    return Answer(name, statement.cell, statement.text, [*core_imports, *dict.fromkeys(helpers)])


def with_their_work(ours: Files, theirs: Files, edited: set[str]) -> Files:
    """Today's blank, with each definition that they wrote and that a chapter still builds."""
    package = [
        statement
        for file, source in theirs.items()
        for statement in statements_in(Cell(Path(file), 0, source))
        if not getattr(statement.node, "level", 0)  # what it imported may have moved
    ]
    files = dict(ours)
    for name, each in built().items():
        written = [
            statement
            for statement in package
            if name in bound_names(statement.node)
            and statement.cell.notebook.name in edited
            and is_written(statement)
        ]
        if any(name in one.binds and one.cell.notebook.name == each.file for one in package):
            written = [one for one in written if one.cell.notebook.name == each.file]
        if written and each.file in theirs and name in definitions(files.get(each.file, "")):
            answer = as_answer(name, written[-1], package, files[each.file])
            files[each.file] = with_answer(files[each.file], answer)
    return files
