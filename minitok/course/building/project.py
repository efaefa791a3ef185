"""For `minitok package`: the files of a learner's own project."""

import importlib.metadata
import json
import keyword
import sys
from pathlib import Path

import regex

from minitok.course.building.assembling import Files, assemble
from minitok.course.building.blank import blank
from minitok.course.building.gathering import Gathered
from minitok.course.building.manifest import TESTS, chapter_tests, given_files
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

## Whose it is

{owners}

These files are given, and no chapter builds them: {given}.
"""


def package_name(directory: Path) -> str:
    name = regex.sub(r"[-. ]+", "_", directory.name)
    if not regex.fullmatch(r"[A-Za-z](\w*[A-Za-z0-9])?", name, regex.ASCII):
        why = "must start with a letter, and have only ASCII letters, digits and _ inside"
    elif keyword.iskeyword(name) or name in sys.stdlib_module_names:
        why = "is one that Python has a use for"
    elif name.lower() in ("minitok", "regex", "tests", "pytest", "tokenizers", "transformers"):
        why = "is taken by a package that you will want beside yours"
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
    known = importlib.metadata.packages_distributions()
    return sorted({known[module][0] for module in modules if module in known})


def readme(name: str, found: Gathered, through: int, is_blank: bool) -> str:
    example = next(each for each in CHAPTERS[through:0:-1] if "gpt2_file" not in each.code)
    rows = [
        f"| `{file}` | {', '.join(f'`{each}`' for each in yours)} | {', '.join(ours)} |"
        for file, (yours, ours) in by_file(found, through).items()
    ]
    owners = "\n".join(["| File | Yours | The course's |", "|---|---|---|", *rows])
    if is_blank:
        owners = (
            "The signatures, docstrings, constants and tests are the course's. The bodies are "
            "yours to write: each says which chapter explains it."
        )
    *start, last = example.code.split("\n")
    code = "\n".join([*start, f"print({last})"])
    ready = "Once written, it can" if is_blank else "It can"
    return README.format(
        name=name,
        through=through,
        ready=ready,
        can=example.can,
        code=code,
        owners=owners,
        given=", ".join(f"`{file}`" for file in given_files(through)),
    )


def project_files(name: str, found: Gathered, through: int, is_blank: bool) -> Files:
    code = assemble(found.answers.values(), through)
    files = {
        "pyproject.toml": PYPROJECT.format(name=name, dependencies=json.dumps(dependencies(code))),
        "README.md": readme(name, found, through, is_blank),
    }
    for file, text in (blank(code) if is_blank else code).items():
        files[f"{name}/{file}"] = text
    tests = [path for chapter in range(through + 1) for path in chapter_tests(chapter)]
    for path in [TESTS / "conftest.py", *tests]:
        files[f"tests/{path.name}"] = path.read_text("utf-8").replace("minitok.core", name)
    return files
