"""Which chapter builds each definition of the core.

A learner may edit the notebooks, so this is read from built.json, which `tools.refresh` writes.
"""

import ast
import hashlib
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from minitok.course.cells import definitions
from minitok.course.chapters import CHAPTERS
from minitok.course.editions import with_comments
from minitok.course.language import LANGUAGES, catalogue
from minitok.shared.json_files import read_json

HERE = Path(__file__).resolve().parent
CORE = HERE.parent.parent / "core"
TESTS = HERE.parent / "chapter_tests"


class Built(NamedTuple):
    chapter: int
    file: str  # within the core, such as "bpe.py"
    text: str  # ours


@cache
def core_files() -> dict[str, str]:
    return {path.name: path.read_text("utf-8") for path in sorted(CORE.glob("*.py"))}


@cache
def built() -> dict[str, Built]:
    """In the order of the course."""
    ours = {file: definitions(source) for file, source in core_files().items()}
    places: Any = read_json(HERE / "built.json")
    return {
        name: Built(int(chapter), file, ours[file][name].text)
        for chapter, files in places.items()
        for file, names in files.items()
        for name in names
    }


def chapter_tests(chapter: int) -> list[Path]:
    return sorted(TESTS.glob(f"test_{chapter:02}_*.py"))


def fingerprint(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:8]


@cache
def released() -> dict[str, Any]:
    """The names that each release's chapters built, and fingerprints of their notebooks' code."""
    content: Any = read_json(HERE / "released.json")
    return {key: set(value.split()) for key, value in content.items()}


def is_ours(name: str, text: str) -> bool:
    """Whether this is today's definition, with its comments in any language."""
    if not (ours := built().get(name)):
        return False
    tongues = ["en"] if text.isascii() else LANGUAGES
    stem = CHAPTERS[ours.chapter].stem
    return any(text == with_comments(ours.text, catalogue(stem, each)) for each in tongues)


def is_untouched(name: str, text: str) -> bool:
    """Whether we wrote this text, for today's notebooks or for released ones."""
    return is_ours(name, text) or fingerprint(text) in released()["fingerprints"]


def is_stub(text: str) -> bool:
    """A function whose body, but for a docstring, is `raise NotImplementedError`."""
    match ast.parse(text).body[-1]:
        case ast.FunctionDef(body=[*start, ast.Raise(exc=ast.expr() as error)]):
            is_empty = all(isinstance(each, ast.Expr) for each in start)
            return is_empty and ast.unparse(error).startswith("NotImplementedError")
    return False
