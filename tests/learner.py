"""A course folder to do exercises in, and ways to run what is made from it."""

import ast
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import nbformat

from minitok.course.notebooks.files import read_notebook, write_notebook
from minitok.course.notebooks.folders import notebooks_in
from tests.support import ROOT
from tools.exercise_copies import exercise_copy

CHAPTER, EXERCISES = "notebooks/02_learning_merges.ipynb", "exercises/02_learning_merges.ipynb"
SOLUTIONS = "solutions/02_learning_merges.ipynb"
MINITOK = "import sys; from minitok.course.command_line import main; sys.exit(main())"
STUB = """def count_pairs(words):
    # Replace the next line with your code.
    raise NotImplementedError"""
ANSWER = """def count_pairs(words):
    return Counter(p for w in words for p in list(zip(w, w[1:])) * words[w])"""
STEPS = 'steps = [("a", "n"), ("b", "an"), ("a", "a"), ("ban", "d")]'  # the answer to hand_merges
MERGE = """def merge_pair(word, pair):
    if word[:2] == pair:
        return ("".join(pair), *merge_pair(word[2:], pair))
    return word and (word[0], *merge_pair(word[1:], pair))"""


def lay_out(folder):
    shutil.copytree(ROOT / "notebooks", folder / "notebooks")
    (folder / "exercises").mkdir()
    for path in notebooks_in(ROOT / "solutions"):
        write_notebook(folder / "exercises" / path.name, exercise_copy(path))
    return folder


def contents(folder="."):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def sources(path):
    return [cell.source for cell in read_notebook(path).cells]


def index_of(text, cells):
    return next(index for index, cell in enumerate(cells) if text in cell.source)


@contextmanager
def editing(path):
    """Give a notebook's list of cells to change, and then save it."""
    notebook = read_notebook(path)
    yield notebook.cells
    write_notebook(path, notebook)


def edit(path, old, new):
    with editing(path) as cells:
        (cell,) = [cell for cell in cells if old in cell.source]
        cell.source = cell.source.replace(old, new)


def add_cells(path, *sources):
    with editing(path) as cells:
        cells += map(nbformat.v4.new_code_cell, sources)


def format_anew(path):
    """As an editor may on saving, with other settings than ours."""
    options = ["--isolated", "--line-length=60", "--config", "format.quote-style='single'"]
    before = sources(path)
    assert python("-m", "ruff", "format", *options, path, cwd=".").returncode == 0
    assert sources(path) != before


def python(*arguments, cwd, program=sys.executable):
    command = [program, "-B", "-Xutf8", *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8", timeout=300)


def functions_in(source):
    """Each function and method, as its qualified name and its node."""
    for top in ast.parse(source).body:
        for node in top.body if isinstance(top, ast.ClassDef) else [top]:
            if isinstance(node, ast.FunctionDef):
                yield (node.name if node is top else f"{top.name}.{node.name}"), node


def with_body(source, name, body):
    node, lines = dict(functions_in(source))[name], source.split("\n")
    lines[node.body[0].lineno - 1 : node.end_lineno] = [" " * node.body[0].col_offset + body]
    return "\n".join(lines)
