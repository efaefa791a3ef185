"""`minitok build DIR`, and a learner's answers in exercises/."""

import shutil
import subprocess
import sys

import nbformat
import pytest

from minitok.course.building.library_copy import PACKAGE, copy_hash
from minitok.course.building.manifest import built
from minitok.course.checks import CHECKS
from minitok.course.command_line import main
from minitok.course.notebooks.files import read_notebook, write_notebook
from tests.learner import CHAPTER, EXERCISES, STUB, edit
from tests.support import ROOT

pytestmark = pytest.mark.slow


def test_the_copy_holds_the_learners_code_and_says_whose_it_is(course, capsys):
    original = copy_hash(PACKAGE)
    edit(course / CHAPTER, "highest = max(", "highest = 0 + max(")
    helper = "import itertools as it\n\ndef pairs(word):\n    return list(it.pairwise(word))\n\n"
    answer = (
        "def count_pairs(words):\n    return Counter(p for w in words for p in pairs(w) * words[w])"
    )
    edit(course / EXERCISES, STUB, helper + answer)
    assert main(["build", "my copy"]) == 0
    report = capsys.readouterr().out
    assert "your edit: best_pair\n  your answer: count_pairs\n" in report
    assert "until you do its exercise: merge_pair, train_bpe\n" in report

    program = "from minitok.core import bpe; print(bpe.pairs('ab'), bpe.count_pairs({'ab': 2}))"
    output = subprocess.check_output([sys.executable, "-c", program], cwd="my copy", text=True)
    assert output.strip() == "[('a', 'b')] Counter({('a', 'b'): 2})"
    assert copy_hash(PACKAGE) == original

    assert main(["build", "my copy"]) == 0  # an untouched copy may be replaced, an edited one not
    (course / "my copy/minitok/notes.txt").write_bytes(b"mine")
    assert main(["build", "my copy"]) == 1
    assert (course / "my copy/minitok/notes.txt").read_bytes() == b"mine"


def test_all_the_solutions_build(course, capsys):
    shutil.copytree(ROOT / "solutions", course / "exercises", dirs_exist_ok=True)
    assert main(["build", "out"]) == 0
    exercises = len(built().keys() & CHECKS.keys())
    assert f"and {exercises} of them are your own" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("notebook", "old", "new", "named"),
    [
        (CHAPTER, "pair_counts[pair] += count", "pair_counts[pair] += 1", "count_pairs: not yet"),
        (CHAPTER, "< min_frequency", "<= min_frequency", "train_bpe: not yet"),
        (CHAPTER, "return min(tied,", "return min(tide,", "best_pair: not yet"),
        (CHAPTER, "def spell(", "def spell((", "is not valid Python"),
        (EXERCISES, STUB, "def count_pairs(words):\n    return {}", "count_pairs: not yet"),
    ],
)
def test_a_broken_cell_fails_the_build_and_is_the_only_one_named(
    course, capsys, notebook, old, new, named
):
    edit(course / notebook, old, new)
    assert main(["build", "out"]) == 1
    error = capsys.readouterr().err
    assert named in error and error.count(": not yet") <= 1
    assert notebook in error
    assert not (course / "out").exists()


def test_ours_fills_in_for_a_deleted_definition(course, capsys):
    edit(course / CHAPTER, "def spell(", "def spelt(")
    assert main(["build", "out"]) == 0
    assert "No cell of your chapters defines spell." in capsys.readouterr().out


def test_the_original_is_never_the_target(course, capsys):
    assert main(["build", str(PACKAGE.parent)]) == main(["build", str(PACKAGE / "inside")]) == 1
    assert capsys.readouterr().err.count("overlap the original") == 2


def test_a_learners_answers_do_not_break_their_tests(course):
    for name in ("conftest.py", "pyproject.toml"):
        shutil.copy(ROOT / name, course)
    for name in ("tools", "solutions"):
        shutil.copytree(ROOT / name, course / name)
    edit(course / EXERCISES, STUB, "def count_pairs(words:")
    notebook = read_notebook(course / EXERCISES)
    notebook.cells.append(nbformat.v4.new_code_cell("1 / 0"))
    write_notebook(course / EXERCISES, notebook)
    run = subprocess.run(
        [sys.executable, "-m", "pytest", EXERCISES], capture_output=True, timeout=300
    )
    assert run.returncode == 0 and b" passed" in run.stdout, run.stdout
