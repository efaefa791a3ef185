"""The parts of the browser edition that need no browser. tests/site has the rest."""

import base64
import io
from zipfile import ZipFile

import pytest
import regex
import tokenizers

from minitok import MinitokError
from minitok.course import download_notebooks, download_package
from minitok.course.browser.kernel import cell_key
from minitok.course.browser.stand_ins import NotRecorded, Player, StandIn
from minitok.course.workspace.backups import back_up_files
from minitok.course.workspace.handout import write_file
from tests.learner import ANSWER, EXERCISES, STUB, edit
from tests.support import byte_level
from tools import runs
from tools.recording import Recorder
from tools.site import __main__ as site
from tools.site.bundles import recording_bundles
from tools.site.regex_wheel import MODULE, require_regex

pytestmark = pytest.mark.slow

SAVED = byte_level(["low lower lowest"], 262).to_str()


def ids(library, saved=SAVED, text="Low tide", change=lambda library, tokenizer: None):
    change(library, tokenizer := library.Tokenizer.from_str(saved))
    return tokenizer.encode(text).ids


def lowercase(library, tokenizer):
    tokenizer.normalizer = library.normalizers.Lowercase()


def test_a_recording_answers_only_the_very_same_question():
    recorder = Recorder("tokenizers")
    recording = StandIn(recorder, "tokenizers", "tokenizers", tokenizers)
    player = Player("tokenizers", recorder.load_recording)
    replaying = StandIn(player, "tokenizers", "tokenizers", None)
    for asked in [{}, {"change": lowercase}]:
        assert ids(recording, **asked) == ids(replaying, **asked) == ids(tokenizers, **asked)
    assert ids(replaying) != ids(replaying, change=lowercase)
    for other in [
        {"text": "High tide"},
        {"saved": byte_level(["new newer"], 262).to_str()},
        {"change": lambda library, tokenizer: setattr(tokenizer, "pre_tokenizer", None)},
        {"change": lambda library, tokenizer: tokenizer.add_tokens(["tide"])},
    ]:
        with pytest.raises(NotRecorded):
            ids(replaying, **other)


def test_a_cell_is_known_whatever_its_comments():
    assert cell_key("# Why\nx = 1  # so") == cell_key("x = 1  # 如此") != cell_key("x = 2")


def opened(link):
    return ZipFile(io.BytesIO(base64.b64decode(regex.search('base64,([^"]*)', link.html)[1])))


def test_the_download_has_the_learners_own_files_and_names_those_too_large(course):
    own = ["Untitled.ipynb", "notebooks/helper.py", "exercises/deep/notes.txt", "solutions/a.ipynb"]
    for name in [*own, "docs/course.md", "notebooks/__pycache__/a.pyc", ".hidden/a.py"]:
        write_file(course / name, b"mine")
    (course / "corpus.txt").write_bytes(bytes(5_000_001))
    link = download_notebooks("me")
    archive = opened(link)
    mine = [name for name in archive.namelist() if archive.read(name) == b"mine"]
    assert sorted(mine) == sorted(f"me/{name}" for name in own)
    assert "me/corpus.txt" not in archive.namelist() and "zip: corpus.txt" in link.html


def test_two_backups_in_one_second_are_both_kept(course):
    edit(course / EXERCISES, STUB, ANSWER)
    mine = (course / EXERCISES).read_bytes()
    first = back_up_files(course, [EXERCISES])
    (course / EXERCISES).write_bytes(b"blank")
    second = back_up_files(course, [EXERCISES])
    assert [(each / EXERCISES).read_bytes() for each in (first, second)] == [mine, b"blank"]


@pytest.mark.parametrize("moment", ["during a run", "after a run"])
def test_a_build_fails_if_its_cache_key_changes(moment, tmp_path, monkeypatch):
    keys = ["first"]

    def copy_course(target, language):
        target.mkdir()
        if moment == "during a run":
            keys.append("second")

    monkeypatch.setattr(runs, "CACHE", tmp_path)
    monkeypatch.setattr(runs, "copy_course", copy_course)
    monkeypatch.setattr(runs, "first_sources_hash", lambda: keys[0])
    monkeypatch.setattr(runs, "sources_hash", lambda: keys[-1])
    kept = []
    if moment == "after a run":
        kept.append(runs.course_as_run("zh"))
        keys.append("second")
    with pytest.raises(MinitokError, match="changed during this build"):
        runs.course_as_run("zh")
    assert list(tmp_path.iterdir()) == kept


def test_a_build_fails_if_its_recordings_are_gone(tmp_path):
    with pytest.raises(MinitokError, match="has no recordings"):
        recording_bundles({"zh": tmp_path / "deleted"})


def test_the_links_hold_the_notebooks_and_the_package(course):
    edit(course / EXERCISES, STUB, ANSWER)
    link = download_notebooks('李 "<b>')
    assert "<b>." not in link.html
    assert opened(link).read(f'李 "<b>/{EXERCISES}') == (course / EXERCISES).read_bytes()
    assert (
        ANSWER.splitlines()[1] in opened(download_package("mine")).read("mine/mine/bpe.py").decode()
    )


def test_missing_programs_are_named_before_any_work(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(site, "COMPILED", tmp_path / "none.zip")
    with pytest.raises(MinitokError, match=r"(?s)Node\.js.*micromamba"):
        site.build_site(tmp_path / "site", None)
    with pytest.raises(MinitokError, match=r"Node\.js[^\n]*$"):
        site.build_site(tmp_path / "site", tmp_path / "regex.whl")


def test_a_given_wheel_must_be_one_for_the_browser(tmp_path):
    for name, module in [("right.whl", MODULE), ("native.whl", "regex/_regex.so")]:
        with ZipFile(tmp_path / name, "w") as wheel:
            wheel.writestr(module, "")
    assert require_regex(tmp_path / "right.whl") == tmp_path / "right.whl"
    for name in ("native.whl", "missing.whl"):
        with pytest.raises(MinitokError, match="no wheel of `regex` for Pyodide"):
            require_regex(tmp_path / name)
