"""What a released version saved must always load. Add to tests/data/released; never edit it."""

import json
import pickle
import shutil
import tomllib

import pytest

from minitok import PreTrainedTokenizer, Tokenizer, Vocabulary, core
from minitok.course.building.provenance import released
from minitok.course.command_line import main
from minitok.course.notebooks.files import read_notebook
from minitok.course.workspace.authorship import learners_cells
from minitok.course.workspace.choice import Choice, choice_in
from tests.conftest import RELEASES
from tests.support import ROOT
from tools.releases import RECORDS


def name_of(path):
    return path.relative_to(RECORDS).as_posix()


def assert_same_ids(tokenizer, path):
    for text, ids, decoded in json.loads(path.read_bytes()):
        assert (tokenizer.encode(text).ids, tokenizer.decode(ids)) == (ids, decoded)


def test_the_tree_has_a_version_of_its_own():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    assert project["version"] not in RELEASES, "Raise the version in pyproject.toml"


@pytest.mark.parametrize("path", sorted(RECORDS.glob("*/*.ids.json")), ids=name_of)
def test_a_saved_or_pickled_tokenizer_gives_the_same_ids(path):
    saved = path.with_name(path.name.replace(".ids", ""))
    assert_same_ids(Tokenizer.from_file(saved), path)
    assert_same_ids(pickle.loads(saved.with_suffix(".pickle").read_bytes()), path)


@pytest.mark.parametrize("version", RELEASES)
def test_the_librarys_pickles_do_what_they_did(version):
    names = {"padded": Tokenizer.from_file(RECORDS / version / "byte_level.json")}
    for pickled, use, result in pickle.loads((RECORDS / version / "objects.pickle").read_bytes()):
        assert eval(use, names | {"it": pickle.loads(pickled)}) == result, use


@pytest.mark.parametrize("version", RELEASES)
def test_a_pretrained_folder_and_a_vocabulary_load(version):
    tokenizer = PreTrainedTokenizer.from_pretrained(RECORDS / version / "pretrained")
    text, ids, _ = json.loads((RECORDS / version / "byte_level.ids.json").read_bytes())[1]
    assert tokenizer.encode(text) == ids
    chat = tokenizer.apply_chat_template([{"role": "user", "content": "Hi"}], tokenize=False)
    assert (tokenizer.pad_token, chat) == ("<s>", "<s>user: Hi")
    vocabulary = Tokenizer.from_file(RECORDS / version / "byte_level.json").get_vocab()
    assert Vocabulary.from_file(RECORDS / version / "vocabulary.json") == vocabulary


@pytest.mark.parametrize("path", sorted(RECORDS.glob("*/core/*.pickle")), ids=name_of)
def test_the_cores_files_and_pickles_give_the_same_ids_and_can_be_saved_again(path, tmp_path):
    for tokenizer in (core.load(path.with_suffix(".json")), pickle.loads(path.read_bytes())):
        assert_same_ids(tokenizer, path.with_suffix(".ids.json"))
        core.save(tokenizer, tmp_path / "again.json")
        assert_same_ids(core.load(tmp_path / "again.json"), path.with_suffix(".ids.json"))


@pytest.mark.parametrize("path", sorted(RECORDS.glob("*/core/vocabulary.json")), ids=name_of)
def test_the_cores_saved_vocabulary_loads(path):
    assert core.Vocabulary.from_file(path) == core.load(path.with_stem("characters")).vocabulary


def test_no_cell_of_a_release_looks_like_the_learners_even_without_its_stamp(release):
    for path in release.glob("*/*.ipynb"):
        name, notebook = path.relative_to(release).as_posix(), read_notebook(path)
        notebook.metadata = {}
        assert name in released().notebooks
        todays = read_notebook(ROOT / name) if (ROOT / name).exists() else None
        assert not learners_cells(notebook, name, todays), name


@pytest.mark.slow
@pytest.mark.parametrize("version", RELEASES[1:])
def test_a_short_course_and_its_package_are_taken_up(version, releases, tmp_path, monkeypatch):
    course = shutil.copytree(releases[version].with_name("short"), tmp_path / "short")
    monkeypatch.chdir(course)
    assert choice_in(course) == Choice([1, 2], without=("2.3",), language="zh")
    assert main(["update"]) == main(["package", "mine", "--through=2"]) == 0
    assert (course / "mine/mine/bpe.py").exists()
