"""Renaming a module-level name in a learner's code, while keeping its comments and layout."""

import ast
import symtable
from collections.abc import Mapping
from itertools import count

import regex

from minitok.course.notebooks.statements import scopes_in, valid_python


def renamed(source: str, new_names: Mapping[str, str]) -> str:
    """The code with these variables renamed. Code that is not valid Python stays as it is."""
    for name, new_name in new_names.items():
        try:
            source = with_one_renamed(source, name, new_name)
        except SyntaxError:
            break
    return source


def with_one_renamed(source: str, name: str, new_name: str) -> str:
    """Strings, attributes, keywords and local variables keep the word.

    Each occurrence of the word first gets a label of its own, so that Python can say which
    scope it is in.
    """
    numbers = count()
    labelled = regex.sub(rf"\b{name}\b", lambda _: f"{name}_label_{next(numbers)}", source)
    # Python refuses `nonlocal` with a label that no function defines. `del` takes the same names.
    code = regex.sub(r"\bnonlocal\b", "del", valid_python(labelled))
    module_level: set[str] = set()
    for scope, labelled_scope in zip(scopes_in(valid_python(source)), scopes_in(code), strict=True):
        if name in scope.get_identifiers() and is_module_level(name, scope):
            module_level.update(labelled_scope.get_identifiers())
    imports = [node for node in ast.walk(ast.parse(code)) if isinstance(node, ast.alias)]
    imported = {each.name for each in imports if not each.asname}

    def replacement(label: regex.Match[str]) -> str:
        if label[0] not in module_level:
            return name
        if label[0] in imported:
            return f"{name} as {new_name}"
        if any(each.startswith(f"{label[0]}.") for each in imported):  # such as `import os.path`
            return f"{name} as {new_name}, {name}"
        return new_name

    return regex.sub(rf"\b{name}_label_\d+\b", replacement, labelled)


def is_module_level(name: str, scope: symtable.SymbolTable) -> bool:
    return scope.get_type() == "module" or scope.lookup(name).is_global()
