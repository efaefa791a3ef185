"""Links that save a learner's work to their computer, since a browser has no terminal."""

import base64
import io
from collections.abc import Iterable, Iterator
from contextlib import redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

from minitok.corpus.files import is_clutter
from minitok.course.commands.package import package
from minitok.course.display import markup
from minitok.course.notebooks.folders import find_course, notebooks_in
from minitok.course.notebooks.stamps import is_worked_in
from minitok.course.translation.language import say
from minitok.errors import MinitokError

LARGEST_OTHER_FILE = 5_000_000  # bytes, of a file that is neither a notebook nor Python


def link(name: str, paths: Iterable[Path], top: Path) -> markup.Picture:
    """A link to a zip of these files, in which the folder `top` is called `name`."""
    content = io.BytesIO()
    with ZipFile(content, "w", ZIP_DEFLATED) as archive:
        for path in sorted(path for path in paths if path.is_file()):
            inside = Path(Path(name).name, path.relative_to(top))
            archive.writestr(inside.as_posix(), path.read_bytes())
    address = f"data:application/zip;base64,{base64.b64encode(content.getvalue()).decode()}"
    words = markup.bold(say("Download {name}.zip", name=name))
    return markup.Picture(markup.link(address, words, download=f"{name}.zip"))


def download(folder: str | Path) -> markup.Picture:
    """A link to a zip of this folder."""
    path = Path(folder).resolve()
    if not path.is_dir():
        raise MinitokError(f"There is no folder {folder} in {Path.cwd()}.")
    return link(path.name, path.rglob("*"), path)


def files_under(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if not is_clutter(path.name) and path.name != "__pycache__":
            yield from files_under(path) if path.is_dir() else [path]


def download_notebooks(name: str) -> markup.Picture:
    """A link to a zip of the chapters, exercises and your own files, in a folder of this name."""
    course = find_course()
    unwanted = {course / "your_work.ipynb", *course.glob("docs/*.md"), *course.glob("docs/*.png")}
    unwanted |= {path for path in notebooks_in(course / "solutions") if not is_worked_in(path)}
    paths, too_large = [], []
    for path in files_under(course):
        if path.suffix not in (".ipynb", ".py") and path.stat().st_size > LARGEST_OTHER_FILE:
            too_large.append(path.relative_to(course).as_posix())
        elif path not in unwanted:
            paths.append(path)
    note = say(
        "Too large for this zip: {names}. To save one, right-click it in the file list.",
        names=markup.listed(too_large),
    )
    zip_link = link(name, paths, course).html
    return markup.Picture(markup.join(zip_link, markup.notice(note) if too_large else ""))


def download_package(name: str, through: int | None = None, blank: bool = False) -> markup.Picture:
    """A link to a zip of what `minitok package` writes, or else what keeps it from doing so."""
    with TemporaryDirectory() as scratch, redirect_stdout(io.StringIO()) as report:
        folder = Path(scratch, Path(name).name)
        try:
            package(folder, find_course(), through, blank)
            outcome = download(folder).html
        except MinitokError as error:
            outcome = markup.notice(str(error))
    printed = report.getvalue().replace(f", in {folder}", "")
    summary = markup.tag("summary", "", say("Whose each part is"))
    details = markup.tag("details", "", summary, markup.tag("pre", "", printed))
    return markup.Picture(markup.join(outcome, details if printed else ""))
