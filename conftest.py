"""Settings for the whole test run, notebooks included: which tests run, and how.

The tests come in three sizes. Those with no mark are quick. `slow` ones and the notebooks are left
out by --quick, and `full` ones run only with --all.
"""

import os
from functools import cache

import pytest
import regex
from hypothesis import settings

from minitok import MinitokError
from minitok.course.assets.model_files import (
    HUB_MODELS,
    LANGUAGE_MODEL_FILES,
    model_file,
    real_file,
)
from tools.exercise_copies import exercise_copy
from tools.paths import ROOT

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=200, database=None
)
settings.load_profile("seeded")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # each core has a worker already


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="no kernel, browser or network")
    parser.addoption("--all", action="store_true", help="also the browser, Chinese and releases")


def pytest_configure(config):
    if config.option.quick and config.option.all:
        raise pytest.UsageError("Give --quick or --all, not both.")
    if config.option.quick:  # a test that needs a real file takes the cached one, or skips
        os.environ.update(HF_HUB_OFFLINE="1", PIP_NO_INDEX="1")


def pytest_ignore_collect(collection_path, config):
    """The site's tests need the built site. A path that is given by name never comes here."""
    if collection_path == ROOT / "tests/site" and not config.option.all:
        return True
    if collection_path.suffix == ".ipynb" and config.option.quick:
        return True
    return None


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    """With MINITOK_STRICT, which promises that everything is installed, a skip is a failure."""
    report = yield
    if report.skipped and os.environ.get("MINITOK_STRICT"):
        report.outcome = "failed"
        report.longrepr = f"Skipped under MINITOK_STRICT: {report.longrepr[-1]}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    """Skip a file that imports a library which pyproject.toml leaves out on some machines."""
    report = yield
    missing = regex.search(
        r"No module named '(pyarrow|sentencepiece|tiktoken)", report.longreprtext
    )
    if missing and not os.environ.get("MINITOK_STRICT"):
        report.outcome = "skipped"
        report.longrepr = (str(collector.path), 1, f"{missing[1]} is not installed.")
    return report


def marks_left_out(config):
    """Whoever picks tests by path, -k or -m gets them, of whatever size."""
    if config.option.quick:
        return {"slow", "full"}
    has_paths = config.args_source is pytest.Config.ArgsSource.ARGS
    if config.option.all or has_paths or config.option.keyword or config.option.markexpr:
        return set()
    return {"full"}


@cache
def cells_as_handed_out(name):
    solution = ROOT / "solutions" / name
    return {cell.id: cell for cell in exercise_copy(solution).cells} if solution.exists() else {}


@cache
def lacks_the_hub(notebook):
    """Whether the notebook needs real models' files, and they cannot be had."""
    text = notebook.read_text("utf-8")
    try:
        if "real_file" in text:
            for model in HUB_MODELS:
                real_file(model)
        if "real_model" in text:
            for file in LANGUAGE_MODEL_FILES:
                model_file(file)
    except MinitokError:
        return True
    return False


@pytest.hookimpl(tryfirst=True)  # before xdist reads the groups
def pytest_collection_modifyitems(config, items):
    left_out = marks_left_out(config)
    kept = []
    for item in items:
        if left_out & {mark.name for mark in item.iter_markers()}:
            continue
        if item.path.parent == ROOT / "exercises":  # so that no learner's answer can fail the tests
            item.cell = cells_as_handed_out(item.path.name).get(item.cell.get("id"))
            if item.cell is None:
                continue
        if item.path.suffix == ".ipynb":  # a notebook's cells must stay in one worker
            item.add_marker(pytest.mark.xdist_group(f"{item.path.parent.name}_{item.path.stem}"))
        if item.path.suffix == ".ipynb" and lacks_the_hub(item.path):
            item.add_marker(pytest.mark.skip("The Hugging Face hub cannot be reached."))
        kept.append(item)
    items[:] = kept
