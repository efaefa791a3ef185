"""A learner's version of a core definition, with the helpers that it needs from their notebook."""

import ast
import importlib
from collections.abc import Callable, Container, Sequence
from typing import NamedTuple

from minitok.course.building.manifest import built, home_modules
from minitok.course.notebooks.cells import Cell
from minitok.course.notebooks.renaming import renamed
from minitok.course.notebooks.statements import Statement, needed_statements, statements_defining
from minitok.errors import MinitokError


class Answer(NamedTuple):
    name: str
    cell: Cell
    text: str
    helpers: list[str]  # imports and other statements, in the order in which they must run

    @property
    def whose(self) -> str:
        return "your edit" if self.cell.notebook.parent.name == "notebooks" else "your answer"


def relative_import(module: str, name: str, alias: str) -> str:
    statement = f"from .{module} import {name}"
    return statement if alias == name else f"{statement} as {alias}"


def without_minitok(statement: Statement) -> str:
    """The statement's text, rewritten if it imports from minitok: the package cannot do that."""
    match statement.node:
        case ast.ImportFrom(module=str(module), names=[imported]) if module.startswith("minitok"):
            name, alias = imported.name, imported.asname or imported.name
            try:
                value = getattr(importlib.import_module(module), name, None)
            except ModuleNotFoundError:
                raise MinitokError(
                    f"There is no {module}. If this is from an older course, run `minitok update`."
                ) from None
            if value is MinitokError:
                return f"{alias} = ValueError"
            if getattr(value, "__name__", "").startswith("minitok.core."):  # a module of the core
                return relative_import("", name, alias)
            home = getattr(value, "__module__", "")
            is_from_library = home.startswith("minitok.") and not home.startswith("minitok.core.")
            if name in home_modules() and not is_from_library:
                return relative_import(home_modules()[name], name, alias)
        case ast.Import(names=[imported]) if imported.name.split(".")[0] == "minitok":
            pass
        case _:
            return statement.text
    raise MinitokError(
        f"It needs `{statement.text}`, but your package must work without minitok. Use only the "
        "standard library, other packages, and what the chapters build."
    )


def is_import_or_definition(statement: Statement) -> bool:
    return statement.is_import or isinstance(statement.node, ast.FunctionDef | ast.ClassDef)


def definition_seen_by(
    statement: Statement, name: str, notebook: Sequence[Statement]
) -> list[Statement]:
    """The statements that define a name which this statement uses."""
    final = statements_defining(name, notebook)
    above = statements_defining(name, notebook[: notebook.index(statement)])
    if above and is_import_or_definition(above[0]) and not is_import_or_definition(final[0]):
        return above  # a scratch variable further down has taken a function's name
    return final


def with_helpers(
    name: str,
    statement: Statement,
    notebook: Sequence[Statement],
    in_core: Container[str],
    rewrite: Callable[[Statement], str] = without_minitok,
) -> Answer:
    """Make the statement an answer. Names `in_core` are imported, not copied from the notebook."""
    core_imports = []

    def look_up(used: str) -> list[Statement]:
        sources = [] if used == name else definition_seen_by(statement, used, notebook)
        if sources and used in built() and (used in in_core or "own_function" in sources[0].uses):
            core_imports.append(relative_import(built()[used].module, used, used))
            return []
        return sources

    needed = needed_statements(statement.uses, notebook, look_up)
    helpers = core_imports + [rewrite(each) for each in needed]
    # An answer may raise MinitokError, which in the core is a plain ValueError.
    error_aliases = [text for text in helpers if text.endswith(" = ValueError")]
    new_names = {text.split()[0]: "ValueError" for text in error_aliases}
    helpers = [renamed(text, new_names) for text in helpers if text not in error_aliases]
    return Answer(name, statement.cell, renamed(statement.text, new_names), helpers)
