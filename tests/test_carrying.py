"""`minitok update` in a course folder: whose each cell is, and where the learner's end up."""

import json
import random
import shutil
from copy import deepcopy
from pathlib import Path

import pytest

from minitok.course.building.provenance import released
from minitok.course.command_line import main
from minitok.course.commands import update
from minitok.course.notebooks.cells import code_cells
from minitok.course.notebooks.files import new_cell, notebook_text, read_notebook, write_notebook
from minitok.course.notebooks.stamps import with_all_stamps
from minitok.course.workspace import handout, merging
from tests.learner import (
    ANSWER,
    CHAPTER,
    EXERCISES,
    MERGE,
    SOLUTIONS,
    STEPS,
    STUB,
    add_cells,
    contents,
    edit,
    editing,
    format_anew,
    index_of,
    sources,
)
from tests.support import ROOT

pytestmark = pytest.mark.slow

NEXT_EXERCISES = "exercises/03_applying_merges.ipynb"
HAND_MERGES = "hand_merges = ...  # Replace the dots with your answer."


@pytest.fixture
def newer(tmp_path, monkeypatch):
    """The current folder is a short course. This gives the originals that it is updated from."""
    originals = tmp_path / "originals"
    for folder in ("notebooks", "exercises", "solutions"):
        (originals / folder).mkdir(parents=True)
        for path in ROOT.glob(f"{folder}/0[23]_*.ipynb"):
            shutil.copy(path, originals / folder)
    assert main(["start", str(tmp_path / "course"), "--no-launch", "--chapters=2-3"]) == 0
    monkeypatch.chdir(tmp_path / "course")
    monkeypatch.setattr(merging, "original_file", lambda name, _: (originals / name).read_bytes())
    return originals


def updated(*older):
    """Update, and see that doing so again changes nothing."""
    assert main(["update", *older]) == 0
    once = contents()
    assert main(["update", *older]) == 0 and contents() == once


def reword(path):
    with editing(path) as cells:
        cells[index_of("## ", cells)].source += " Reworded."


def passed(path, capsys):
    """The checks that pass when the cells are run from the top."""
    capsys.readouterr()
    names = {"__name__": "__main__"}
    for cell in code_cells(path):
        if "widgets." not in cell.source and "package_so_far(" not in cell.source:
            exec(cell.source, names)
    lines = capsys.readouterr().out.splitlines()
    return {line.removesuffix(": passed") for line in lines if line.endswith(": passed")}


def drop_metadata(path):
    content = json.loads(path.read_bytes())
    content.update(metadata={}, nbformat_minor=0)
    for cell in content["cells"]:
        del cell["id"], cell["metadata"]
    path.write_text(json.dumps(content), "utf-8")


def move_exercise(originals, number, source=EXERCISES, target=NEXT_EXERCISES):
    with editing(originals / source) as cells, editing(originals / target) as others:
        start, end = index_of(f"## {number}. ", cells), index_of(f"## {number + 1}. ", cells)
        others[2:2] = cells[start:end]
        del cells[start:end]


def test_what_we_reword_twice_is_never_taken_for_theirs(newer, capsys):
    for _ in "12":
        for name in (CHAPTER, EXERCISES, SOLUTIONS):
            reword(newer / name)
        updated()
        assert "3 files were updated, with 0 cells of yours" in capsys.readouterr().out
    for name in (CHAPTER, EXERCISES, SOLUTIONS):
        assert len(sources(name)) == len(sources(newer / name))
        assert "".join(sources(name)).count("Reworded. Reworded.") == 1


def test_with_no_newer_course_nothing_is_touched(newer):
    with editing(EXERCISES) as cells:
        cells.reverse()
        del cells[3]
        cells += [new_cell("code", STEPS), new_cell("code", "hand_merges = steps")]
    before = contents()
    updated()
    assert contents() == before


@pytest.mark.parametrize("has_metadata", [True, False])
def test_an_answer_stays_below_what_it_uses(newer, has_metadata, capsys, tmp_path):
    with editing(EXERCISES) as cells:
        below = index_of(HAND_MERGES, cells) + 1
        cells[below:below] = [new_cell("code", STEPS), new_cell("code", "hand_merges = steps")]
    before = sources(EXERCISES)
    if not has_metadata:
        drop_metadata(tmp_path / "course" / EXERCISES)
    with editing(newer / EXERCISES) as cells:
        cells.append(new_cell("markdown", "New."))
    updated()
    assert sources(EXERCISES) == [*before, "New."] and passed(EXERCISES, capsys) == {"hand_merges"}


def test_a_stub_that_they_deleted_does_not_come_back_over_their_answer(newer, capsys):
    with editing(EXERCISES) as cells:
        del cells[index_of(STUB, cells)]
        cells.insert(2, new_cell("code", f"{ANSWER}\nmerge = None"))
    reword(newer / EXERCISES)
    updated()
    assert passed(EXERCISES, capsys) == {"count_pairs"}
    assert "def merge_pair" in "".join(sources(EXERCISES))


def test_a_pasted_cell_is_theirs_although_it_has_a_stamp(newer):
    chapter = read_notebook(CHAPTER).cells
    with editing(EXERCISES) as cells:
        pasted = [deepcopy(chapter[index_of("def count_pairs", chapter)]), deepcopy(cells[1])]
        for number, cell in enumerate(pasted):
            cell.id = f"pasted-{number}"
        cells += pasted
    for addition in ("import os", "import sys"):
        with editing(newer / EXERCISES) as cells:
            cells[1].source += f"\n{addition}"
        updated()
        assert sources(EXERCISES)[-2:] == [cell.source for cell in pasted]


def test_an_edit_replaces_our_cell_unless_we_changed_it_too(newer):
    count = len(sources(EXERCISES))
    edit(EXERCISES, "she sells", "he sells")
    edit(EXERCISES, "## 4. ", "## 4. My note. ")
    edit(newer / EXERCISES, "## 4. ", "## 4. Our change. ")
    updated()
    text = "".join(sources(EXERCISES))
    assert "she sells" not in text and "My note" in text and "Our change" in text
    assert len(sources(EXERCISES)) == count + 1


def test_our_fix_reaches_a_cell_in_which_they_wrote_something_else(newer):
    edit(EXERCISES, STUB, ANSWER)
    edit(newer / EXERCISES, "def merge_pair(word, pair):", "def merge_pair(word, pair, /):")
    updated()
    (cell,) = [each for each in sources(EXERCISES) if "def merge_pair" in each]
    assert ANSWER in cell and "pair, /)" in cell


def test_notes_in_the_solutions_are_kept(newer):
    with editing(SOLUTIONS) as cells:
        cells.insert(4, new_cell("markdown", "My note"))
    reword(newer / SOLUTIONS)
    updated()
    assert sources(SOLUTIONS)[4] == "My note" and "Reworded" in "".join(sources(SOLUTIONS))


@pytest.mark.parametrize("place", ["in its stub", "at the end"])
def test_an_answer_follows_its_exercise_with_what_it_needs(newer, place, capsys):
    with editing(EXERCISES) as cells:
        cells.insert(2, new_cell("code", f"{STEPS}\nunused = 1"))
        cells.insert(index_of(HAND_MERGES, cells), new_cell("markdown", "My note"))
    edit(EXERCISES, STUB, ANSWER)
    if place == "in its stub":
        edit(EXERCISES, HAND_MERGES, "hand_merges = list(Counter(steps))")
    else:
        add_cells(EXERCISES, "hand_merges = list(Counter(steps))")
    move_exercise(newer, 2)
    updated()
    assert passed(EXERCISES, capsys) == {"count_pairs"}
    add_cells(NEXT_EXERCISES, 'check("hand_merges", hand_merges)')
    assert passed(NEXT_EXERCISES, capsys) == {"hand_merges"}
    assert "My note" in sources(NEXT_EXERCISES) and "My note" not in sources(EXERCISES)
    assert "unused" not in "".join(sources(NEXT_EXERCISES))


def test_when_we_swap_two_exercises_both_answers_still_pass(newer, capsys):
    edit(EXERCISES, STUB, f"{STEPS}\n{ANSWER}")
    edit(EXERCISES, HAND_MERGES, "hand_merges = steps")
    with editing(newer / EXERCISES) as cells:
        first, second, third = (index_of(f"## {number}. ", cells) for number in (1, 2, 3))
        cells[first:third] = cells[second:third] + cells[first:second]
    updated()
    assert passed(EXERCISES, capsys) == {"count_pairs", "hand_merges"}


@pytest.mark.parametrize(("stop_after", "own_check"), [(0, False), (1, False), (1, True)])
def test_a_stop_between_two_notebooks_loses_no_answer(
    newer, monkeypatch, stop_after, own_check, capsys
):
    edit(EXERCISES, HAND_MERGES, f"{STEPS}\nhand_merges = steps")
    if own_check:  # it stays behind, with a copy of what it needs
        add_cells(EXERCISES, 'check("hand_merges", hand_merges)  # mine')
    move_exercise(newer, 2)
    write_file, written = update.write_file, []

    def write_some(path, content):
        if len(written) == stop_after:
            raise KeyboardInterrupt
        written.append(write_file(path, content))

    with monkeypatch.context() as patch:
        patch.setattr(update, "write_file", write_some)
        assert main(["update"]) == 130
    updated()
    assert passed(NEXT_EXERCISES, capsys) == {"hand_merges"}
    assert "".join(sources(NEXT_EXERCISES) + sources(EXERCISES)).count(STEPS) == 1 + own_check


def test_what_is_here_wins_over_an_older_folder(newer, tmp_path, capsys):
    old = shutil.copytree(".", tmp_path / "old")
    edit(old / EXERCISES, STUB, ANSWER)
    add_cells(old / EXERCISES, "scratch = 1", "from my_steps import steps")
    (old / "exercises/my_steps.py").write_text(STEPS)
    updated("../old")
    assert (tmp_path / "course/exercises/my_steps.py").read_text() == STEPS
    edit(EXERCISES, "words[w])", "words[w])  # better")
    with editing(EXERCISES) as cells:
        del cells[-2:]
    improved = sources(EXERCISES)
    updated("../old")
    assert sources(EXERCISES) == improved
    reword(newer / EXERCISES)
    updated()
    updated("../old")
    assert len(sources(EXERCISES)) == len(improved)

    with editing(old / EXERCISES) as cells:  # more work there, in the very cell
        cells[index_of(ANSWER, cells)].source = f"{ANSWER}\n\n\n{MERGE}"
    updated("../old")
    assert "Its count_pairs is left out" in capsys.readouterr().out
    assert passed(EXERCISES, capsys) == {"count_pairs", "merge_pair"}
    assert ["better" in each for each in sources(EXERCISES) if "def count_pairs" in each] == [True]


def test_a_copy_of_a_notebook_is_named_and_its_work_can_be_taken(newer, capsys):
    copy = shutil.copy(EXERCISES, EXERCISES.replace(".ipynb", "-mine.ipynb"))
    edit(copy, STUB, ANSWER)
    before = contents()
    updated()
    assert f'update "{copy}"' in capsys.readouterr().out and contents() == before
    updated(copy)
    assert passed(EXERCISES, capsys) == {"count_pairs"}
    assert main(["update", "minitok.json"]) == main(["update", "nowhere"]) == 1


@pytest.mark.parametrize(
    "damage", [b"", b'{"cells": [', b"[]", b'{"cells": [{"cell_type": "markdown"}]}', b"\xff"]
)
def test_a_damaged_notebook_is_named_and_left_alone(newer, damage, tmp_path, capsys):
    (tmp_path / "course" / CHAPTER).write_bytes(damage)
    for name in (CHAPTER, EXERCISES):
        reword(newer / name)
    assert main(["update"]) == 1 and "02_learning_merges.ipynb" in capsys.readouterr().err
    assert (tmp_path / "course" / CHAPTER).read_bytes() == damage
    assert "Reworded" in "".join(sources(EXERCISES))


def test_an_answer_that_was_deleted_here_is_taken_again(newer, tmp_path, capsys):
    old = shutil.copytree(".", tmp_path / "old")
    edit(old / EXERCISES, STUB, ANSWER)
    updated("../old")
    edit(EXERCISES, ANSWER, STUB)
    updated("../old")
    assert passed(EXERCISES, capsys) == {"count_pairs"}


@pytest.mark.parametrize(
    "rival",
    [
        "steps = []\nhand_merges = steps",
        "hand_merges = [(",
        "from string import digits as hand_merges",
    ],
)
def test_a_rival_answer_is_left_out_with_the_rest_of_its_cell(newer, rival, tmp_path, capsys):
    old = shutil.copytree(".", tmp_path / "old")
    edit(old / EXERCISES, HAND_MERGES, rival)
    edit(EXERCISES, HAND_MERGES, f"{STEPS}\nhand_merges = steps")
    before = sources(EXERCISES)
    updated("../old")
    assert "Its hand_merges is left out" in capsys.readouterr().out
    assert sources(EXERCISES) == before


def test_an_answer_that_does_not_parse_yet_is_not_replaced(newer, tmp_path):
    old = shutil.copytree(".", tmp_path / "old")
    edit(old / EXERCISES, HAND_MERGES, "hand_merges = []")
    edit(EXERCISES, HAND_MERGES, "hand_merges = [('a', ")
    before = sources(EXERCISES)
    updated("../old")
    assert sources(EXERCISES) == before


def test_two_helpers_with_one_name_are_kept_apart(newer, tmp_path, capsys):
    old = shutil.copytree(".", tmp_path / "old")
    helper = STEPS.replace("steps =", "def helper():\n    return")
    edit(old / EXERCISES, HAND_MERGES, f"{helper}\nhand_merges = dict(helper=helper())['helper']")
    add_cells(old / EXERCISES, "scratch = 1")
    edit(EXERCISES, STUB, f"helper = Counter\n{ANSWER.replace('Counter', 'helper')}")
    add_cells(EXERCISES, "scratch = 2", 'check("count_pairs", count_pairs)')
    updated("../old")
    assert "Its helper is now helper_2" in capsys.readouterr().out
    text = "".join(sources(EXERCISES))
    assert "dict(helper=helper_2())['helper']" in text and "scratch_2" not in text
    assert passed(EXERCISES, capsys) == {"count_pairs", "hand_merges"}


def test_work_waits_for_the_damaged_notebook_that_it_belongs_in(newer, tmp_path, capsys):
    edit(EXERCISES, HAND_MERGES, f"{STEPS}\nhand_merges = steps")
    move_exercise(newer, 2)
    damaged = tmp_path / "course" / NEXT_EXERCISES
    whole, before = damaged.read_bytes(), sources(EXERCISES)
    damaged.write_bytes(b"{")
    assert main(["update"]) == 1 and sources(EXERCISES) == before
    damaged.write_bytes(whole)
    updated()
    assert passed(NEXT_EXERCISES, capsys) == {"hand_merges"}


def test_an_answer_that_moves_away_is_fetched_and_not_copied(newer, capsys, monkeypatch):
    edit(EXERCISES, STUB, ANSWER)
    edit(EXERCISES, HAND_MERGES, f"{STEPS}\nhand_merges = count_pairs({{}}) or steps")
    move_exercise(newer, 1)
    updated()
    assert ANSWER not in "".join(sources(EXERCISES)) and ANSWER in "".join(sources(NEXT_EXERCISES))
    monkeypatch.chdir("exercises")
    assert passed(f"../{EXERCISES}", capsys) == {"hand_merges"}


def test_a_cell_with_answers_for_two_notebooks_is_divided(newer, capsys):
    edit(EXERCISES, STUB, f"{ANSWER}\n{STEPS}\nhand_merges = steps")
    with editing(EXERCISES) as cells:
        del cells[index_of(HAND_MERGES, cells)]
    move_exercise(newer, 2)
    updated()
    assert "hand_merges" not in "".join(sources(EXERCISES))
    assert ANSWER not in "".join(sources(NEXT_EXERCISES))
    assert passed(EXERCISES, capsys) == {"count_pairs"}
    assert passed(NEXT_EXERCISES, capsys) == {"hand_merges"}


def test_a_cell_that_lost_only_its_stamp_is_still_ours(newer, capsys):
    with editing(EXERCISES) as cells:
        cells[index_of("## ", cells)].metadata = {}
    with editing(newer / EXERCISES) as cells:
        cells.append(new_cell("markdown", "New."))
    updated()
    assert "1 files were updated, with 0 cells of yours" in capsys.readouterr().out


def test_an_older_folder_is_found_from_a_folder_inside_the_course(
    newer, tmp_path, monkeypatch, capsys
):
    old = shutil.copytree(".", tmp_path / "old")
    (old / "exercises/notes.txt").write_text("there")
    (tmp_path / "course/exercises/notes.txt").write_text("here")
    monkeypatch.chdir("exercises")
    updated("../old")
    assert "notes.txt is not taken" in capsys.readouterr().out


def test_a_formatter_does_not_make_our_cells_theirs(newer, capsys):
    for name in (CHAPTER, EXERCISES):
        format_anew(name)
        reword(newer / name)
    edit(CHAPTER, "def count_pairs(", "# My note\ndef count_pairs(")
    updated()
    assert "with 1 cells of yours" in capsys.readouterr().out
    assert "# My note" in "".join(sources(CHAPTER))


def test_a_notebook_that_is_up_to_date_gets_new_imports_and_notes_too(newer, capsys):
    """An earlier `update` carried these cells in, when they still ran."""
    old_import = "from minitok.algorithms.bpe import count_pairs as ours"
    add_cells(EXERCISES, old_import, "reading = 'Zoë'", 'check("reading", reading)')
    add_cells(shutil.copy(CHAPTER, "notebooks/Untitled.ipynb"), old_import)
    updated()
    new_import, answer, note = sources(EXERCISES)[-3:]
    assert new_import == "from minitok.core.bpe import count_pairs as ours"
    assert new_import == sources("notebooks/Untitled.ipynb")[-1]
    assert answer == "reading = 'Zoë'" and "no longer has the exercise reading" in note
    assert passed(EXERCISES, capsys) == set()  # and no cell raises an error


@pytest.mark.parametrize("source", ["here", "a folder", "a file"])
def test_work_in_a_notebook_that_we_remove_follows_its_cells(newer, source, tmp_path, monkeypatch):
    """The older course had the first half of chapter 2 in a notebook of its own."""
    removed = "notebooks/02b_removed.ipynb"
    record = released()._replace(notebooks={removed})
    monkeypatch.setattr(handout, "released", lambda: record)
    notebook = read_notebook(CHAPTER)
    built_at = index_of("def count_pairs", notebook.cells)
    notebook.cells = [new_cell("markdown", "Dropped."), *notebook.cells[built_at : built_at + 2]]
    with_all_stamps(notebook, removed)
    notebook.cells[1].source += "  # my edit"
    notebook.cells.append(new_cell("markdown", "My note"))
    folder = Path() if source == "here" else shutil.copytree(".", tmp_path / "old")
    write_notebook(folder / removed, notebook)
    before = sources(CHAPTER)
    updated(*{"here": [], "a folder": [str(folder)], "a file": [str(folder / removed)]}[source])
    before[built_at] += "  # my edit"
    before.insert(built_at + 2, "My note")
    assert sources(CHAPTER) == before and not Path(removed).exists()
    assert list(Path().glob(f"earlier/*/{removed}")) or (folder / removed).exists()


def edit_at_random(cells, chance, word):
    """Add, change, delete, duplicate and move cells. Each new text has the word and a number."""
    for number in range(chance.randint(1, 8)):
        here, there = chance.randrange(len(cells)), chance.randrange(len(cells))
        match chance.choice(["code", "note", "change", "delete", "duplicate", "move"]):
            case "code":
                name = chance.choice(["hand_merges", "overrated", "count_pairs", "scratch"])
                cells.insert(here, new_cell("code", f"{name} = '{word} {number}'"))
            case "note":
                cells.insert(here, new_cell("markdown", f"{word} {number}"))
            case "change":
                cells[here].source += f"\n# {word} {number}"
            case "delete":
                del cells[here]
            case "duplicate":
                cells.insert(there, deepcopy(cells[here]))
                cells[there].update(id=f"{word}{number}", source=f"# {word} {number}\n")
            case "move":
                cells.insert(there, cells.pop(here))


def test_their_cells_keep_their_order_through_random_edits_on_both_sides(newer, monkeypatch):
    handed_out, original = read_notebook(EXERCISES), read_notebook(newer / EXERCISES)
    monkeypatch.setattr(merging, "files_of", lambda choice: [EXERCISES])  # one is enough, and quick
    monkeypatch.setattr(update, "changed_pages", lambda course, choice: {})
    for seed in range(150):
        chance = random.Random(seed)
        theirs, ours = deepcopy(handed_out), deepcopy(original)
        edit_at_random(theirs.cells, chance, "theirs")
        edit_at_random(ours.cells, chance, "ours")
        write_notebook(EXERCISES, theirs)
        (newer / EXERCISES).write_text(notebook_text(with_all_stamps(ours, EXERCISES)), "utf-8")
        updated()
        result = sources(EXERCISES)
        wrote = [cell.source for cell in theirs.cells if "theirs" in cell.source]
        kept = [each for each in result if "theirs" in each and "earlier course" not in each]
        assert list(map(their_lines, kept)) == list(map(their_lines, wrote)), seed
        prose = [cell.source for cell in ours.cells if cell.cell_type == "markdown"]
        assert all(each.strip() in "".join(result) for each in prose if "](" not in each), seed
        ids = [cell.id for cell in read_notebook(EXERCISES).cells]
        assert len(ids) == len(set(ids)), seed
        shutil.rmtree("earlier", ignore_errors=True)


def their_lines(source):
    return [line for line in source.splitlines() if "theirs" in line]
