import os
from zipfile import ZipFile

import pytest

from tests.learner import lay_out
from tools.releases import RECORDS

RELEASES = sorted(path.name for path in RECORDS.iterdir())


@pytest.fixture(scope="session", autouse=True)
def keep_options_to_this_run():
    """Some tests start a pytest of their own, which must not take over options such as -v or -x."""
    os.environ.pop("PYTEST_ADDOPTS", None)


@pytest.fixture
def course(tmp_path, monkeypatch):
    """The current folder is a fresh course, in which nothing is answered."""
    monkeypatch.chdir(tmp_path)
    return lay_out(tmp_path)


@pytest.fixture(scope="session")
def releases(tmp_path_factory):
    """For each released version, the folder of its whole course. A short one may be beside it."""
    folders = {}
    for version in RELEASES:
        folder = tmp_path_factory.mktemp("release")
        with ZipFile(RECORDS / version / "courses.zip") as archive:
            archive.extractall(folder)
        folders[version] = folder / "whole"
    return folders


@pytest.fixture(params=RELEASES)
def release(request, releases):
    return releases[request.param]
