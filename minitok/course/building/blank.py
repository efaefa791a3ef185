"""For `minitok package --blank`: the core with its signatures and docstrings, but no bodies."""

import ast
import json
from collections.abc import Iterator

import regex

from minitok.course.building.assembling import imports_in, with_new_imports
from minitok.course.building.manifest import built
from minitok.course.notebooks.definitions import definitions
from minitok.course.notebooks.statements import global_names, split_import


def called_on_import(node: ast.AST) -> Iterator[str]:
    """The names of the functions and classes that this code calls when it is imported."""
    if isinstance(node, ast.Call):
        yield ast.unparse(node.func)
    if not isinstance(node, ast.FunctionDef | ast.Lambda):
        for child in ast.iter_child_nodes(node):
            yield from called_on_import(child)


def functions_and_methods(tree: ast.Module) -> Iterator[tuple[str, ast.FunctionDef]]:
    """Each with the name of its top-level definition: its own, or its class's."""
    for top in tree.body:
        if isinstance(top, ast.FunctionDef):
            yield top.name, top
        elif isinstance(top, ast.ClassDef):
            yield from ((top.name, node) for node in top.body if isinstance(node, ast.FunctionDef))


def blank_file(source: str, on_import: set[str]) -> str:
    lines = source.split("\n")
    for name, node in reversed(list(functions_and_methods(ast.parse(source)))):
        chapter = f"chapter {built()[name].chapter}"
        if node.name in on_import or (name in on_import and node.name == "__init__"):
            body = "pass" if node.name == "__init__" else "return {}"
            body += f"  # Write this in {chapter}. It runs on import, so it cannot raise."
        else:
            body = f'raise NotImplementedError("{chapter}")'
        first = node.body[0]
        start = first.end_lineno if ast.get_docstring(node) else first.lineno - 1
        lines[start : node.end_lineno] = [" " * first.col_offset + body]
    return "\n".join(lines)


def blank(files: dict[str, str], through: int) -> dict[str, str]:
    """Given files keep their bodies, and so do the files that only a later chapter builds."""
    on_import = {name for text in files.values() for name in called_on_import(ast.parse(text))}
    to_write = {each.file for each in built().values() if each.chapter <= through}
    return files | {file: blank_file(files[file], on_import) for file in to_write}


def with_new_stubs(theirs: str, ours: str) -> str:
    """Their file with the imports and definitions that only ours has. All of theirs stays."""
    bound = global_names(theirs).binds
    imports = [ast.unparse(each) for node in imports_in(ours) for each in split_import(node)]
    new_imports = [line for line in imports if not global_names(line).binds <= bound]
    parts = [with_new_imports(theirs, new_imports).rstrip()]
    parts += [each.text for name, each in definitions(ours).items() if name not in bound]
    if "__all__" in bound and "__all__" in definitions(ours):
        exported = regex.findall(r'"(\w+)"', definitions(ours)["__all__"].text)
        if new_names := [name for name in exported if name not in bound]:
            parts.append(f"__all__ += {json.dumps(new_names)}")
    return "\n\n\n".join(parts) + "\n"
