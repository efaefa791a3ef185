"""The English texts that each catalogue should hold, with a note on each for its translator."""

import ast
from collections.abc import Iterator
from pathlib import Path

from minitok.course.cells import code_cells, notebooks_in
from minitok.course.chapters import CHAPTERS
from minitok.course.editions import messages
from minitok.course.teaching.plans import PLANS
from minitok.course.teaching.polls import POLLS
from tools.exercise_copies import exercise_copy
from tools.notebook_files import ROOT, read_notebook

Messages = Iterator[tuple[str, str]]
PLACES = {  # every other file's texts are in the catalogue "course"
    "checks": ("exercises", "checking.py", "guard.py"),
    "widgets": ("widgets", "markup.py", "findings.py"),
}


def of_chapter(stem: str) -> Messages:
    solution = ROOT / "solutions" / f"{stem}.ipynb"
    yield from messages(read_notebook(ROOT / "notebooks" / solution.name))
    for notebook in (read_notebook(solution), exercise_copy(solution)):
        yield from ((text, f"{kind}, exercises") for text, kind in messages(notebook))


def said_in(path: Path) -> Messages:
    calls = [node for node in ast.walk(ast.parse(path.read_bytes())) if isinstance(node, ast.Call)]
    for call in sorted(calls, key=lambda node: (node.lineno, node.col_offset)):
        match ast.unparse(call.func).removeprefix("markup."), call.args:
            case "say" | "sentence", [ast.Constant(value=str(text))]:
                yield text, path.name
            case "counted", [_, ast.Constant(value=str(noun))]:
                yield f"{{count}} {noun}", path.name


def of_package(name: str) -> Messages:
    paths = [*ROOT.glob("minitok/course/**/*.py"), *ROOT.glob("tools/**/*.py")]
    for path in sorted(paths):
        parts = set(path.relative_to(ROOT).parts)
        if name == next((each for each in PLACES if parts & {*PLACES[each]}), "course"):
            yield from said_in(path)
    if name == "course":
        yield from (
            (text, "chapters.py") for each in CHAPTERS for text in (*each[1:3], each.can, each.part)
        )
        yield from ((text, "polls.py") for each in POLLS.values() for text in (each[0], *each[1]))
        for plan in PLANS.values():
            yield plan.title, "plans.py"
            for step in plan.steps:
                said = [each[4:] for each in step.slides if each.startswith("say ")]
                yield from ((text, "plans.py") for text in (step.what, step.when_late, *said))


def labels(known: set[str]) -> Messages:
    """A table's header is a label. Any other string in a notebook is one if it is listed as one."""
    for path in notebooks_in(ROOT / "notebooks") + notebooks_in(ROOT / "solutions"):
        for node in (
            node for cell in code_cells(path) for node in ast.walk(ast.parse(cell.source))
        ):
            match node:
                case ast.Call(func=ast.Attribute(attr="table"), args=[ast.List(elts=header), *_]):
                    named = (each.value for each in header if isinstance(each, ast.Constant))
                    yield from ((str(text), path.stem) for text in named)
                case ast.Constant(value=str(text)) if text in known:
                    yield text, path.stem
