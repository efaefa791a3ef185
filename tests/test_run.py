"""run.py: making .venv, and installing the course into it."""

import subprocess
import sys

import run
from tests.support import ROOT


def test_a_venv_whose_python_is_gone_is_made_anew(tmp_path, monkeypatch):
    calls, call = [], subprocess.call
    monkeypatch.setattr(run, "VENV", tmp_path)
    monkeypatch.setattr(run, "PYTHON", str(tmp_path / "gone"))
    monkeypatch.setattr(
        subprocess,
        "call",
        lambda words, **_: call(words) if "import pip" in words else calls.append(words),
    )
    for _ in "12":  # the second time, the stamp says that all is installed
        run.set_up()
    assert [words[2:4] for words in calls[:2]] == [["venv", "--clear"], ["pip", "install"]]
    assert "try_real_file('GPT-2')" in calls[2][2] and calls[3:] == calls[:3]


def test_an_update_installs_nothing_while_minitok_may_be_running(monkeypatch):
    installed = []
    monkeypatch.setattr(run, "PYTHON", sys.executable)
    monkeypatch.setattr(run, "set_up", installed.append)
    monkeypatch.setattr(run, "call", lambda words, folder: 0)
    assert run.main(["update", "old"]) == 0 and not installed
    monkeypatch.setattr(run, "ROOT", ROOT / "moved")  # so .venv has another folder's minitok
    assert run.main(["update", "old"]) == 0 and installed == ["course"]


def test_the_path_to_a_folder_with_a_chinese_name_can_be_read_in_any_encoding(
    tmp_path, monkeypatch
):
    root = tmp_path / "我的 course"
    file = root / ".venv/Lib/site-packages/_editable_impl_minitok.pth"
    file.parent.mkdir(parents=True)
    file.write_text(str(root), "utf-8")
    monkeypatch.setattr(run, "ROOT", root)
    monkeypatch.setattr(run, "VENV", root / ".venv")
    run.point_at_this_folder()
    assert (file.parent / file.read_text("ascii")).resolve() == root.resolve()
