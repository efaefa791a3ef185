"""run.py: making .venv, and installing the course into it."""

import shutil
import subprocess
import sys
import venv

import pytest

import run


@pytest.fixture
def installs(tmp_path, monkeypatch):
    """run.py works in an empty folder. Its calls of pip are noted here, and not made."""
    scripts = tmp_path / ".venv" / run.SCRIPTS.name
    monkeypatch.setattr(run, "ROOT", tmp_path)
    monkeypatch.setattr(run, "VENV", scripts.parent)
    monkeypatch.setattr(run, "PYTHON", str(scripts / "python"))
    monkeypatch.setattr(run, "call", lambda words, folder: 0)
    for name in ("pyproject.toml", "constraints.txt"):
        (tmp_path / name).touch()
    noted, call = [], subprocess.call

    def call_or_note(words, **options):
        if words[1:4] == ["-m", "pip", "install"]:
            noted.append(words[-1])
        elif "minitok" not in words[-1] and "ensurepip" not in words:
            return call(words, **options)
        return 0

    monkeypatch.setattr(subprocess, "call", call_or_note)
    return noted


def test_each_command_installs_only_what_it_lacks(installs):
    for words in ["", "update", "test --quick", "doctor", "teach class", "test", "test --quick"]:
        run.main(words.split())
    assert installs == [".[course]", ".[course,test]", ".[course,slides]"]


def test_new_pins_are_installed_before_an_update(installs):
    run.main([])
    (run.ROOT / "constraints.txt").write_text("regex==1")
    run.main(["update"])
    assert installs == [".[course]", ".[course]"]


def test_a_venv_whose_python_is_gone_is_made_anew(installs, capsys):
    run.set_up("course")
    assert "anew" not in capsys.readouterr().out
    for program in run.VENV.glob("*/python*"):
        if not program.is_dir():
            program.unlink()
    run.set_up("course")
    assert "anew" in capsys.readouterr().out
    assert run.python_runs() and len(installs) == 2


def test_a_venv_whose_python_is_now_another_version_is_made_anew(installs):
    run.set_up("course")
    (packages,) = {path.resolve() for path in run.VENV.rglob("site-packages")}
    packages.rename(packages.with_name("of the old version"))
    run.set_up("course")
    assert len(installs) == 2


@pytest.mark.slow
def test_a_venv_with_no_pip_is_kept_and_pips_own_error_is_shown(tmp_path):
    venv.create(tmp_path / ".venv", with_pip=False)
    (tmp_path / ".venv/mine").touch()
    (tmp_path / "run.py").write_bytes((run.ROOT / "run.py").read_bytes())
    (tmp_path / "pyproject.toml").touch()
    (tmp_path / "constraints.txt").write_text("not a pin!")
    result = subprocess.run([sys.executable, tmp_path / "run.py"], capture_output=True, text=True)
    assert result.returncode == 1 and "not a pin!" in result.stderr
    assert "connection" not in result.stderr and (tmp_path / ".venv/mine").exists()
    assert not list(tmp_path.glob(".venv/installed*"))
    assert shutil.which("pip", path=tmp_path / ".venv" / run.SCRIPTS.name)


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
