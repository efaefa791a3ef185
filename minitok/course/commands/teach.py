"""`minitok teach DIR`: write slides and copies for live coding, or an nbgrader course."""

import os
from pathlib import Path
from urllib.parse import quote

from minitok.course.chapters import CHAPTERS, first_stem
from minitok.course.notebooks.cells import code_cells
from minitok.course.notebooks.files import (
    Notebook,
    as_notebook,
    notebook_text,
    read_notebook,
    write_notebook,
)
from minitok.course.notebooks.folders import chapter_number, notebooks_in, original_course
from minitok.course.notebooks.stamps import is_edited, stamped
from minitok.course.teaching.deck_html import as_html, reveal_folder
from minitok.course.teaching.decks import chapter_deck, plan_deck
from minitok.course.teaching.live import live_copy
from minitok.course.teaching.nbgrader_course import CONFIG, assignment
from minitok.course.teaching.plans import PLANS
from minitok.course.translation.language import CHOICE_FILE, LANGUAGES, catalogue, using_language
from minitok.course.translation.translating import language_of, translated
from minitok.course.workspace.choice import WHOLE_COURSE, choice_in
from minitok.course.workspace.executing import run_notebook
from minitok.course.workspace.handout import write_file
from minitok.shared.json_files import write_json, write_text
from minitok.shared.optional import needs


def is_typed_in(path: Path) -> bool:
    has_code = path.exists() and any(cell.source for cell in code_cells(path))
    return has_code and is_edited(read_notebook(path))


def has_slides(notebook: Notebook) -> bool:
    return any("point" in cell.metadata.get("slideshow", {}) for cell in notebook.cells)


def chapters_with_slides(course: Path, language: str) -> dict[int, Notebook]:
    """Each chapter that has slides in this language: the course folder's, or else the original.

    A lesson plan may need a chapter that a short course lacks, and an old chapter has no slides.
    The notebooks of one chapter are joined.
    """
    chapters: dict[int, Notebook] = {}
    for folder in (original_course(), course):
        found: dict[int, Notebook] = {}
        for path in notebooks_in(folder / "notebooks"):
            notebook = read_notebook(path)
            if folder == original_course():
                notebook = translated(notebook, catalogue(path.stem, language), language)
            if not has_slides(notebook) or language_of(notebook) != language:
                continue
            if chapter_number(path) in found:
                found[chapter_number(path)].cells += notebook.cells
            elif path.stem == first_stem(path.stem):
                found[chapter_number(path)] = notebook
        chapters |= found
    return chapters


def redrawn(chapter: Notebook, folder: Path) -> Notebook:
    """Run a translated chapter, since its saved pictures are in English."""
    try:
        return run_notebook(as_notebook(chapter), folder, language_of(chapter))
    except needs("nbclient.exceptions").CellExecutionError as error:
        title = chapter.cells[0].source.partition("\n")[0].strip("# ")
        print(f"{title} keeps its saved pictures, since it stopped: {error.evalue}")
        return chapter


def decks_of(chapters: dict[int, Notebook], in_course: list[Path]) -> dict[str, Notebook]:
    """A deck for each lesson plan, and one for each chapter in the course folder, by name."""
    decks = {name: plan_deck(plan, chapters) for name, plan in PLANS.items()}
    for path in in_course:
        number = chapter_number(path)
        if number in chapters and path.stem == first_stem(path.stem):
            decks[path.stem] = chapter_deck(number, chapters[number])
    return decks


def page_name(deck: str, language: str) -> str:
    return f"{deck}.html" if language == "en" else f"{deck}.{language}.html"


def link_to(folder: Path, start: Path) -> str:
    try:
        return quote(Path(os.path.relpath(folder, start)).as_posix())
    except ValueError:  # on Windows, it is on another drive
        return folder.as_uri()


def teach(directory: Path, course: Path, wanted: str | None = None) -> None:
    """The slides' pages are written in every language, and the notebooks in the `wanted` one."""
    reveal_folder()  # without it, stop before anything is written
    slides, live = directory / "slides", directory / "live"
    wanted = wanted or choice_in(course).language
    for folder in (slides, live):
        folder.mkdir(parents=True, exist_ok=True)
        # Widgets that are run in this folder take their language from this file.
        write_json(folder / CHOICE_FILE, WHOLE_COURSE._replace(language=wanted)._asdict())
    in_course = notebooks_in(course / "notebooks")
    to_write: dict[Path, Notebook] = {}
    for language in LANGUAGES:
        chapters = chapters_with_slides(course, language)
        if language == wanted and language != "en":
            print("Running the chapters, to translate their pictures. This takes a few minutes.")
            chapters = {number: redrawn(each, live) for number, each in chapters.items()}
        with using_language(language):
            for name, deck in decks_of(chapters, in_course).items():
                pages = {each: page_name(name, each) for each in LANGUAGES}
                write_text(slides / pages[language], as_html(deck, pages))
                if language == wanted:
                    to_write[slides / f"{name}.ipynb"] = stamped(deck)
    for path in in_course:
        notebook = translated(read_notebook(path), catalogue(path.stem, wanted), wanted)
        to_write[live / path.name] = live_copy(notebook, link_to(course, live))
    kept = set(filter(is_typed_in, to_write))
    for path in to_write.keys() - kept:
        write_notebook(path, to_write[path])
    report = f"Wrote {slides} and {live}."
    print(f"{report} Kept {len(kept)} that you have typed in." if kept else report)


def write_nbgrader_course(directory: Path, course: Path, language: str | None = None) -> None:
    """One assignment for each of the course's chapters. One that has been edited is kept."""
    choice = choice_in(course)
    choice = choice._replace(language=language or choice.language)
    kept = 0
    for chapter in filter(choice.exercises, choice.chapters):
        stem = CHAPTERS[chapter].stem
        path = directory / "source" / stem / f"{stem}.ipynb"
        if is_typed_in(path):
            kept += 1
            continue
        write_file(path, notebook_text(assignment(chapter, choice, course)).encode())
        if choice.language != "en" or (path.parent / CHOICE_FILE).exists():
            write_json(path.parent / CHOICE_FILE, choice._asdict())  # for the checks' language
    if not (directory / "nbgrader_config.py").exists():
        write_text(directory / "nbgrader_config.py", CONFIG)
    report = f"Wrote an nbgrader course in {directory}."
    print(f"{report} Kept {kept} that you have edited." if kept else report)
