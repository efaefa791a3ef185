"""Rewriting a learner's code: renaming a variable, and migrating what an older course had."""

import pytest

from minitok.course.notebooks.hashes import syntax_hash
from minitok.course.notebooks.renaming import renamed
from minitok.course.workspace.migrating import MOVED, migrated


@pytest.mark.parametrize(
    "code",  # @ stands where the name changes, and `total` where it stays
    [
        "@ = 0\ndef add(n):\n    global other, @\n    @ += n  # the total\n",
        "def f(total=@):\n    return total\nf(total=@), f.total, 'total', f'é {@}'",
        "def f():\n    total = 1\n    def g():\n        nonlocal total\n        total += 1",
        "def f():\n    return [@ + n for n in @], lambda total: total",
        "class A(@):\n    total = 1\n    def total(self):\n        return @",
        "async def  @():\n    return @()",
        "try:\n    pass\nexcept OSError as @:\n    print(@)",
        "match 1:\n    case [*@] | {'a': @}:\n        del @",
        "from total import sum as @",
        "%time pass\n@ = 1",
        "total = (",
    ],
)
def test_only_the_module_level_name_is_renamed(code):
    assert renamed(code.replace("@", "total"), {"total": "new"}) == code.replace("@", "new")


def test_an_import_that_is_renamed_gets_an_alias():
    assert renamed("from os import path, sep", {"path": "p"}) == "from os import path as p, sep"
    names = {}
    exec(renamed("import os.path\nsep = os.path.sep", {"os": "system"}), names)
    assert names["system"].path.sep == names["sep"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("from minitok.algorithms import bpe", "from minitok.core import bpe"),
        ("from minitok import spans as s  # mine", "from minitok.core import spans as s\n# mine"),
        ("from minitok.spans import *; x = 1", "from minitok.core.spans import *\nx = 1"),
        ("import minitok.algorithms.bpe as b", "import minitok.core.bpe as b"),
        ("minitok.algorithms.words.look_up(a)", "minitok.core.vocabulary.look_up(a)"),
        (
            "def f(:\n    from minitok.algorithms.words import (\n  WORD,  # (a\n  look_up)",
            "def f(:\n    from minitok.core.words import WORD\n"
            "    from minitok.core.vocabulary import look_up",
        ),
        (
            "from minitok.algorithms.tracing import character_pieces",
            "from minitok.core.spans import character_edits as character_pieces",
        ),
        (
            "from minitok.algorithms.bpe import replay_merges",
            "pass  # The course no longer has replay_merges.",
        ),
        (
            "x = 1\nwidgets.pipeline_inspector(\n    x)",
            "x = 1\n# The course no longer has widgets.pipeline_inspector.\n"
            "# widgets.pipeline_inspector(x)",
        ),
    ],
)
def test_old_code_is_migrated_once(old, new):
    assert migrated(old) == new == migrated(new)


@pytest.mark.parametrize(
    "code",
    [
        "from minitok import  Tokenizer,core  # as I typed it",
        "from minitok.core.cleaning import misspelt",
        "from minitok import",
        'check("my_own", x)\nwidgets.interact(f)\ncheck("count_pairs", count_pairs)',
    ],
)
def test_other_code_stays_as_it_is(code):
    assert migrated(code) == code


@pytest.mark.parametrize("module", MOVED)
def test_each_new_home_exists(module):
    exec(migrated(f"from minitok.{module} import *"), {})
    assert migrated(f"from minitok.{module} import nothing").startswith("pass")


def test_the_hash_of_a_syntax_tree_is_the_same_in_every_python():
    """released.json holds such hashes."""
    code = 'def f(a, *, b=1) -> str:\n    """A\n    b."""\n    return f"{a!r:>{b}} é" + a[1:, 0]'
    assert syntax_hash(code) == "34dc1140"
