"""The files of a course as they are handed out: all or some, and in its language."""

import posixpath
import subprocess
from collections.abc import Container
from pathlib import Path

import regex

from minitok.course import notebooks
from minitok.course.chapters import CHAPTERS
from minitok.course.editions import translated, translators_note
from minitok.course.language import catalogue, say, speaking
from minitok.course.material import FOLDERS, original_course
from minitok.course.syllabus import HEADING, Choice
from minitok.errors import MinitokError
from minitok.shared.json_files import parse_json

GIVES_ANSWERS = ("solutions/", "docs/teaching.md")
ADDED_HERE = {"tags": ["short-course"]}


def files_of(choice: Choice) -> list[str]:
    source, stems = original_course(), [CHAPTERS[number].stem for number in choice.chapters]
    names = [f"{folder}/{stem}.ipynb" for folder in FOLDERS[:3] for stem in stems]
    names += [f"docs/{path.name}" for path in sorted(source.glob("docs/[!.]*.*"))]
    has_answers = choice.solutions and (source / "solutions").is_dir()
    return [name for name in names if has_answers or not name.startswith(GIVES_ANSWERS)]


def git(*arguments: str) -> bytes | None:
    """What git prints in the checkout, or None if that is none or the command fails."""
    try:
        command = ["git", "--git-dir=.git", *arguments]
        return subprocess.check_output(command, cwd=original_course(), stderr=subprocess.DEVNULL)
    except (OSError, subprocess.CalledProcessError):
        return None


def original(name: str, course: Path) -> bytes:
    """A file as it came. In a checkout, which someone may work in, only git knows that."""
    path, is_checkout = original_course() / name, course.resolve() == original_course()
    is_changed = not path.is_file() or (name.endswith(".ipynb") and notebooks.is_worked_in(path))
    if not (is_checkout or is_changed):
        return path.read_bytes()
    shared = (git("merge-base", "HEAD", "@{upstream}") or b"HEAD").decode().strip()
    if content := git("show", f"{shared}:{name}"):
        return content
    if not is_changed:  # a download, with no git
        return path.read_bytes()
    raise MinitokError(
        f"There is no original of {name} here, or in git. Download the course again."
    )


def without_dead_links(text: str, name: str, files: Container[str]) -> str:
    def kept(link: regex.Match[str]) -> str:
        target = link[2].partition("#")[0]
        is_file = target.endswith((".ipynb", ".md")) and "://" not in target
        is_there = posixpath.normpath(f"{posixpath.dirname(name)}/{target}") in files
        return link[1] if is_file and not is_there else link[0]

    return notebooks.LINK.sub(kept, text)


def handed_out(name: str, content: bytes, choice: Choice) -> bytes:
    """In the chosen language, without what is left out, and without links to what is not there."""
    files = set(files_of(choice))
    if name.endswith(".md"):
        return without_dead_links(content.decode(), name, files).encode()
    if not name.endswith(".ipynb"):
        return content
    notebook, chapter = notebooks.from_json(parse_json(content, name)), int(Path(name).name[:2])
    before, cells, is_left_out = notebooks.fingerprint(notebook), [], False
    notebook = translated(notebook, catalogue(Path(name).stem, choice.language), choice.language)
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = without_dead_links(cell.source, name, files)
            if cell.source.startswith("## ") and not name.startswith("notebooks/"):
                number = (heading := HEADING.match(cell.source)) and heading[1]
                is_left_out = f"{chapter}.{number}" in choice.without
        cells += [cell] * (not is_left_out)
    following = min((each for each in choice.chapters if each > chapter), default=None)
    with speaking(choice.language):
        if following and following != chapter + 1:
            onward = say(
                "This short course goes on with [chapter {number}]({file}).",
                number=following,
                file=f"../notebooks/{CHAPTERS[following].stem}.ipynb",
            )
            cells.append(notebooks.new_cell("markdown", onward, **ADDED_HERE))
        if choice.language != "en" and name == files_of(choice)[0]:
            cells.insert(1, notebooks.new_cell("markdown", translators_note(), **ADDED_HERE))
    notebook.cells = cells
    if notebooks.fingerprint(notebook) == before:
        return content
    is_stamped = "minitok" in notebook.metadata
    return notebooks.written(notebooks.stamped(notebook) if is_stamped else notebook).encode()


def put(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.part")  # so that no half file counts as yours
    draft.write_bytes(content)
    draft.replace(path)
