"""A notebook's code as top-level statements, and what one of them needs from the others."""

import ast
import symtable
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

import regex

from minitok.course.notebooks.cells import Cell
from minitok.course.notebooks.definitions import lines_of

JUPYTER_MAGIC = regex.compile(r"(?m)^[%!].*")


class GlobalNames(NamedTuple):
    binds: frozenset[str]
    uses: frozenset[str]


class Statement(NamedTuple):
    cell: Cell
    node: ast.stmt
    text: str
    binds: frozenset[str]
    changes: frozenset[str]  # what it may change in place, as in TABLE[0] = 1 or TABLE.sort()
    uses: frozenset[str]

    @property
    def is_import(self) -> bool:
        return isinstance(self.node, ast.Import | ast.ImportFrom)


def valid_python(source: str) -> str:
    """The code, without Jupyter's magics if it has any. Each line keeps its number."""
    try:
        ast.parse(source)
    except SyntaxError:
        return JUPYTER_MAGIC.sub("", source)
    return source


def scopes_in(text: str) -> list[symtable.SymbolTable]:
    """The scope of the module, and then that of each function, class and comprehension."""
    scopes = [symtable.symtable(text, "<cell>", "exec")]
    for scope in scopes:
        scopes += scope.get_children()
    return scopes


def global_names(text: str) -> GlobalNames:
    """The module-level names that this code binds, and those that it reads."""
    module, *inner_scopes = scopes_in(text)
    binds = {symbol.get_name() for symbol in module.get_symbols() if symbol.is_local()}
    uses = {symbol.get_name() for symbol in module.get_symbols() if symbol.is_referenced()}
    for scope in inner_scopes:
        uses |= {symbol.get_name() for symbol in scope.get_symbols() if symbol.is_global()}
    return GlobalNames(frozenset(binds), frozenset(uses))


def changed_names(node: ast.stmt) -> Iterator[str]:
    """The variables whose values this statement may change in place."""
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return
    for inner in ast.walk(node):
        match inner:
            case (
                ast.Subscript(value=ast.Name(id=name), ctx=ast.Store() | ast.Del())
                | ast.Attribute(value=ast.Name(id=name), ctx=ast.Store())
                | ast.AugAssign(target=ast.Name(id=name))
                | ast.Expr(value=ast.Call(func=ast.Attribute(value=ast.Name(id=name))))
            ):
                yield name


def split_import(node: ast.Import | ast.ImportFrom) -> list[ast.stmt]:
    """`import a, b` as `import a` and `import b`."""
    if isinstance(node, ast.Import):
        return [ast.Import([alias]) for alias in node.names]
    return [ast.ImportFrom(node.module, [alias], node.level) for alias in node.names]


def statements_in(cell: Cell) -> list[Statement]:
    """An import counts as one statement for each name. A broken cell raises a SyntaxError."""
    source = valid_python(cell.source)
    tree = ast.parse(source)
    lines = source.split("\n")
    found = []
    for node in tree.body:
        if isinstance(node, ast.Import | ast.ImportFrom):
            parts = [(each, ast.unparse(each)) for each in split_import(node)]
        elif any(other is not node and other.lineno == node.lineno for other in tree.body):
            parts = [(node, ast.unparse(node))]  # it shares its line, as in a = 1; b = 2
        else:
            parts = [(node, "\n".join(lines[lines_of(node, lines)]))]
        for part, text in parts:
            binds, uses = global_names(text)
            found.append(Statement(cell, part, text, binds, frozenset(changed_names(part)), uses))
    return found


def readable_statements(cells: Iterable[Cell]) -> list[Statement]:
    """The statements of all these cells, leaving out any cell that is not valid Python."""
    found = []
    for cell in cells:
        with suppress(SyntaxError):
            found += statements_in(cell)
    return found


def statements_defining(name: str, statements: Sequence[Statement]) -> list[Statement]:
    """The statements that give a name its final value: its last binding, and later changes."""
    found: list[Statement] = []
    for statement in statements:
        if name in statement.binds and name not in statement.changes:
            builds_on_old_value = name in statement.uses and isinstance(statement.node, ast.Assign)
            found = [*found, statement] if builds_on_old_value else [statement]
        elif name in statement.changes and found and not found[0].is_import:
            found.append(statement)
    return found


def needed_statements(
    names: Iterable[str],
    notebook: Sequence[Statement],
    look_up: Callable[[str], list[Statement]],
) -> list[Statement]:
    """The statements that define these names, and all that those need, in the notebook's order.

    `look_up` is asked once for each name. It gives the statements that define the name, or none
    if the caller has that name from elsewhere.
    """
    waiting = sorted(names)
    asked = set()
    needed = []
    for name in waiting:
        if name not in asked:
            asked.add(name)
            for statement in look_up(name):
                needed.append(statement)
                waiting += sorted(statement.uses)
    return [statement for statement in notebook if statement in needed]
