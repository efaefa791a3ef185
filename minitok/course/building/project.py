"""For `minitok package`: the files of a learner's own project."""

import importlib.metadata
import json
import keyword
import sys
from pathlib import Path

import regex

from minitok.course.building.assembling import Files
from minitok.course.building.blank import blank
from minitok.course.building.course_projects import package_code
from minitok.course.building.gathering import Gathered
from minitok.course.building.manifest import TESTS, built, chapter_tests, given_files
from minitok.course.building.ownership import by_file
from minitok.course.chapters import CHAPTERS
from minitok.errors import MinitokError

PYPROJECT = """\
[build-system]
requires = ["hatchling"]
build-backend = "hatchling.build"

[project]
name = "{name}"
version = "0.1.0"
description = "A small tokenizer package"
readme = "README.md"
requires-python = ">=3.11"
dependencies = {dependencies}

[project.optional-dependencies]
test = ["pytest"]

[tool.hatch.build]
ignore-vcs = true

[tool.hatch.build.targets.wheel]
packages = ["{name}"]

[tool.pytest.ini_options]
testpaths = ["tests"]
pythonpath = ["."]
"""
README = """\
# {name}

A small tokenizer package, as it stands after chapter {through} of the minitok course.

```
pip install ".[test]"
pytest                  # or one chapter's tests: pytest -m chapter1
```

{ready} {can}:

```python
import {name} as mine

texts = ["The tide is low, and the water is lower than the lowest wall."]  # use your own
{code}
```

## Who wrote what

{owners}

These files are given, and no chapter builds them: {given}.
{notes}"""


def package_name(directory: Path) -> str:
    name = regex.sub(r"[-. ]+", "_", directory.name)
    if not regex.fullmatch(r"[A-Za-z](\w*[A-Za-z0-9])?", name, regex.ASCII):
        why = "must start with a letter, and have only ASCII letters, digits and _ inside"
    elif keyword.iskeyword(name) or name in sys.stdlib_module_names:
        why = "is already used by Python"
    elif name.lower() in ("minitok", "regex", "tests", "pytest", "tokenizers", "transformers"):
        why = "belongs to another package that you will need"
    else:
        return name
    raise MinitokError(
        f"The package is named after its folder, and the name {directory.name!r} {why}. "
        "Name another folder, such as my_tokenizer."
    )


def dependencies(files: Files) -> list[str]:
    """What the project must install: `regex`, and any package that an answer imports."""
    imported = regex.findall(
        r"(?m)^\s*(?:import (\w+)|from (\w+)[\w.]* import)", "\n".join(files.values())
    )
    modules = {"".join(each) for each in imported} - sys.stdlib_module_names | {"regex"}
    modules.discard("minitok")  # only a project's module may import it, and the README says so
    known = importlib.metadata.packages_distributions()
    return sorted({known[module][0] for module in modules if module in known})


def readme_notes(name: str, found: Gathered, through: int, code: Files) -> str:
    """How to import each project, and which files are there ahead of their chapter."""
    notes = []
    early = sorted(
        {each.file for each in built().values()} & code.keys() - by_file(found, through).keys()
    )
    if early:
        listed = ", ".join(f"`{file}`" for file in early)
        notes.append(f"These files are the course's until a later chapter builds them: {listed}.")
    for file, answers in found.projects.items():
        names = ", ".join(answer.name for answer in answers)
        note = f"To use your project: `from {name}.{file.removesuffix('.py')} import {names}`."
        if regex.search(r"(?m)^\s*(from|import) minitok\b", code[file]):
            note += " It works only where minitok is installed."
        notes.append(note)
    return "".join(f"\n{note}\n" for note in notes)


def readme(name: str, found: Gathered, through: int, is_blank: bool, code: Files) -> str:
    example = next(each for each in CHAPTERS[through:0:-1] if "gpt2_file" not in each.code)
    rows = [
        f"| `{file}` | {', '.join(f'`{each}`' for each in yours)} | {', '.join(ours)} |"
        for file, (yours, ours) in by_file(found, through).items()
    ]
    owners = "\n".join(["| File | Yours | The course's |", "|---|---|---|", *rows])
    if is_blank:
        owners = (
            "The signatures, docstrings, constants and tests come from the course. You write the "
            "body of each function. Its stub says which chapter explains it."
        )
    *start, last = example.code.split("\n")
    ready = "Once written, it can" if is_blank else "It can"
    return README.format(
        name=name,
        through=through,
        ready=ready,
        can=example.can,
        code="\n".join([*start, f"print({last})"]),
        owners=owners,
        given=", ".join(f"`{file}`" for file in given_files(through)),
        notes=readme_notes(name, found, through, code),
    )


def project_files(name: str, found: Gathered, through: int, is_blank: bool) -> Files:
    code = package_code(found, through)
    files = {
        "pyproject.toml": PYPROJECT.format(name=name, dependencies=json.dumps(dependencies(code))),
        "README.md": readme(name, found, through, is_blank, code),
    }
    for file, text in (blank(code, through) if is_blank else code).items():
        files[f"{name}/{file}"] = text
    tests = [path for chapter in range(through + 1) for path in chapter_tests(chapter)]
    for path in [TESTS / "conftest.py", *tests]:
        files[f"tests/{path.name}"] = path.read_text("utf-8").replace("minitok.core", name)
    return files
