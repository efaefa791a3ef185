"""Hashes, by which a command tells what the course wrote from what a learner has changed.

They are saved in learners' notebooks and folders, so what each one gives must never change.
"""

import ast
import hashlib
import io
import json
import tokenize
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import regex

from minitok.course.notebooks.files import MARKDOWN_LINK, Notebook

# Quotes, brackets and the annotations of variables, in code that has had its spaces removed.
MERE_STYLE = regex.compile(r"""["'()]|(?<=\w):[\w.]+(?:\[[^=]*\])?(?==)""")


def short_hash(content: str | bytes, digits: int = 16) -> str:
    """The first hexadecimal digits of its SHA-256."""
    if isinstance(content, str):
        content = content.encode()
    return hashlib.sha256(content).hexdigest()[:digits]


def definition_hash(text: str) -> str:
    """The hash of one definition's exact text."""
    return short_hash(text, 8)


def text_hash(source: str) -> str:
    """The hash of a cell's text, for its stamp."""
    return short_hash(source.strip(), 8)


def source_hash(source: str) -> str:
    """The same for a cell with no stamp. A short course unlinks some links, so none count."""
    text = MARKDOWN_LINK.sub(r"\1", source.replace("\r\n", "\n"))
    return short_hash(text.strip(), 8)


def outline(node: Any) -> Any:
    """A syntax tree as plain lists. Python versions differ in empty fields, so none count."""
    match node:
        case ast.Expr(value=ast.Constant(value=str(docstring))):  # a formatter may indent it anew
            return docstring.split()
        case ast.Constant(value=value):
            return ascii(value)
        case ast.AST():
            fields = [[name, outline(value)] for name, value in ast.iter_fields(node) if value]
            return [type(node).__name__, *fields]
        case list():
            return [outline(each) for each in node]
    return node


@cache
def syntax_hash(code: str) -> str:
    """The hash of the code's syntax tree, which neither a formatter nor a comment changes."""
    return short_hash(json.dumps(outline(ast.parse(code))), 8)


def formatted_hash(source: str) -> str | None:
    """The hash of a code cell's syntax tree and comments, or None if it is not valid Python."""
    with suppress(SyntaxError, ValueError, RecursionError, MemoryError):
        tree_hash = syntax_hash(source)
        tokens = tokenize.generate_tokens(io.StringIO(source).readline)
        comments = [token.string.strip("# ") for token in tokens if token.type == tokenize.COMMENT]
        return short_hash(json.dumps([tree_hash, comments]), 8)
    return None


def cell_hashes(cell: Any) -> set[str]:
    """The hashes by which a cell is known without its stamp, or after a formatter."""
    formatted = formatted_hash(cell.source) if cell.cell_type == "code" else None
    return {source_hash(cell.source), formatted or source_hash(cell.source)}


def body_hash(source: str) -> str:
    """The hash of a function's body. Its name, docstring, comments and layout do not count."""
    function: Any = ast.parse(source).body[-1]
    body = function.body if ast.get_docstring(function) is None else function.body[1:]
    without_spaces = "".join("".join(map(ast.unparse, body)).split())
    return short_hash(MERE_STYLE.sub("", without_spaces), 8)


def notebook_hash(notebook: Notebook) -> str:
    """The hash of the text of all its cells. Outputs do not count."""
    return short_hash(json.dumps([cell.source for cell in notebook.cells]))


def files_hash(folder: Path, paths: Iterable[Path]) -> str:
    """The hash of the names and contents of these files in a folder, without Python's caches."""
    parts = []
    for path in sorted(paths):
        if path.is_file() and "__pycache__" not in path.parts:
            parts += [path.relative_to(folder).as_posix().encode(), path.read_bytes()]
    return short_hash(b"".join(parts), 64)
