"""Build the course as a static, searchable book: python -m tools.book [DIR]."""

import argparse
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import regex

import minitok
from minitok.course.chapters import CHAPTERS, PARTS
from minitok.course.notebooks.files import read_notebook, write_notebook
from minitok.course.notebooks.folders import notebooks_in
from minitok.course.translation.language import (
    LANGUAGES,
    current_language,
    say,
    translate,
    using_language,
)
from minitok.course.workspace.handout import write_file
from minitok.errors import MinitokError
from tools.paths import ROOT
from tools.runs import copy_course, copy_to_read

SETTINGS = """
project = html_title = "minitok"
extensions = ["myst_nb", "sphinx.ext.autodoc", "tools.chinese_search"]
html_theme = "sphinx_book_theme"
html_theme_options = {"use_download_button": False, "navbar_persistent": []}
html_theme_options["article_header_end"] = ["switch.html", "article-header-buttons.html"]
html_static_path, html_css_files, templates_path = ["style"], ["book.css"], ["templates"]
html_show_copyright = False
nb_execution_mode = "off"  # the saved outputs are what the tests compare
myst_heading_anchors = 3
default_role = "code"
autodoc_member_order = "bysource"
highlight_language = "none"
html_search_scorer = __file__.replace("conf.py", "scorer.js")
"""
STYLE = """
.highlight pre { white-space: pre-wrap; }
@media (max-width: 800px) {  /* on a phone, what is wide keeps its size and scrolls sideways */
  .highlight pre { white-space: pre; }
  .cell_output .tex2jax_ignore img { max-width: none !important; }
  .cell_output .tex2jax_ignore table { width: max-content; max-width: 720px; }
}
a.live { display: inline-block; padding: 4px 12px; border: 1px solid; text-decoration: none; }
.header-article-items__end { display: flex; align-items: center; }
a.switch { margin-right: 12px; white-space: nowrap; }
"""
# Sphinx's own weights, and a page whose title has the words that were searched for comes first.
SEARCH_SCORER = """var Scorer = {
  objNameMatch: 11, objPartialMatch: 6, objPrio: {0: 15, 1: 5, 2: -5}, objPrioDefault: 0,
  title: 15, partialTitle: 7, term: 5, partialTerm: 2,
  score: ([page, title, anchor, description, score]) => {
    const query = new URLSearchParams(location.search).get("q").trim().toLowerCase();
    const isInTitle = !description && !anchor && title.toLowerCase().includes(query);
    return isInTitle ? score + 100 : score;
  },
};"""
LOCALES = {"en": "en", "zh": "zh_CN"}
AUTODOC_DIRECTIVES = {"module": "automodule", "function": "autofunction"}
LINK_TO_OTHER_README = regex.compile(r"(?m)^.*\]\(README[.\w]*\.md\).*\n")


def language_folder(language: str) -> str:
    """Where a language's pages are, from the book's root. The English ones are in the root."""
    return "" if language == "en" else f"{language}/"


def path_to_root() -> str:
    """The relative path from the current language's folder to the book's root."""
    return "" if current_language() == "en" else "../"


def paths_to_other_languages() -> dict[str, str]:
    """For each other language's name, the path from the current language's folder to its own."""
    return {
        name: path_to_root() + language_folder(language)
        for language, name in LANGUAGES.items()
        if language != current_language()
    }


def toctree(caption: str, paths: list[Path], source: Path) -> str:
    """One section of the sidebar, in MyST's syntax."""
    names = "\n".join(path.relative_to(source).with_suffix("").as_posix() for path in paths)
    return f"\n```{{toctree}}\n:hidden:\n:caption: {caption}\n{names}\n```\n"


def api_page() -> str:
    """The page of every public name with its signature and docstring, in reStructuredText."""
    lines = ["API reference", "=============", ""]
    for name in minitok.__all__:
        type_name = type(getattr(minitok, name)).__name__
        directive = AUTODOC_DIRECTIVES.get(type_name, "autoclass")
        lines += [name, "-" * len(name), "", f".. {directive}:: minitok.{name}"]
        if directive != "autofunction":
            lines += ["   :members:", "   :undoc-members:"]
        if directive == "automodule":
            lines += ["   :imported-members:", "   :inherited-members: Generic"]
        lines.append("")
    return "\n".join(lines)


def with_live_link(text: str, path_to_front: str, notebook: str, label: str) -> str:
    """The page's text with a link under its title, which opens the notebook in JupyterLite."""
    title, _, rest = text.partition("\n")
    address = f"{path_to_front}live/lab/index.html?path={notebook}"
    return f'{title}\n\n<p><a class="live" href="{address}">▶ {label}</a></p>\n{rest}'


def add_live_links(source: Path) -> None:
    for path in source.glob("*/*.ipynb"):
        notebook = read_notebook(path)
        file = path.relative_to(source).as_posix()
        cell = notebook.cells[0]
        cell.source = with_live_link(cell.source, "../", file, say("Open this notebook live"))
        write_notebook(path, notebook)


def front_page(is_live: bool) -> str:
    """The README, without its link to the other language's: every page has a switch for that."""
    language = current_language()
    readme = ROOT / ("README.md" if language == "en" else f"README.{language}.md")
    text = LINK_TO_OTHER_README.sub("", readme.read_text("utf-8"))
    if not is_live:
        return text
    first_chapter = f"notebooks/{CHAPTERS[0].stem}.ipynb"
    text = with_live_link(text, "", first_chapter, say("Start the course in this browser"))
    label = say("The licences of all that this site holds")
    return f'{text}\n<p><a href="{path_to_root()}licences.html">{label}</a></p>\n'


def mark_solution_titles(source: Path) -> None:
    """Set the solutions' titles apart from the exercises', or a search shows each title twice."""
    for path in notebooks_in(source / "solutions"):
        notebook = read_notebook(path)
        title, _, rest = notebook.cells[0].source.partition("\n")
        notebook.cells[0].source = f"{title}{say(' (solutions)')}\n{rest}"
        write_notebook(path, notebook)


def sidebar(source: Path) -> str:
    sections: dict[str, list[Path]] = {}
    for part, chapters in PARTS.items():
        stems = [each.stem for chapter in chapters for each in chapter.sittings]
        sections[translate(part)] = [source / "notebooks" / f"{stem}.ipynb" for stem in stems]
    pages = [*sorted(source.glob("docs/*.md")), source / "docs/api.rst", source / "CHANGELOG.md"]
    sections[say("Reference")] = pages
    sections[say("Exercises")] = notebooks_in(source / "exercises")
    sections[say("Solutions")] = notebooks_in(source / "solutions")
    return "".join(toctree(caption, paths, source) for caption, paths in sections.items())


def language_switch() -> str:
    """A Sphinx template that links to the same page in each other language."""
    link = '<a class="switch" href="{{ content_root }}%s{{ pagename }}.html">%s</a>'
    return "".join(link % (path, name) for name, path in paths_to_other_languages().items())


def write_source(source: Path, is_live: bool) -> None:
    """Write the folder from which Sphinx builds the current language's pages."""
    language = current_language()
    try:
        copy_to_read(source, language)
    except MinitokError as error:
        print(f"{error}\nSo the pictures of the {language} pages are those saved in English.")
        copy_course(source, language)
    mark_solution_titles(source)
    if is_live:
        add_live_links(source)
    files = {
        "LICENSE": (ROOT / "LICENSE").read_text("utf-8"),
        "CHANGELOG.md": (ROOT / "CHANGELOG.md").read_text("utf-8"),
        "style/book.css": STYLE,
        "scorer.js": SEARCH_SCORER,
        "templates/switch.html": language_switch(),
        "conf.py": f"{SETTINGS}language = {LOCALES[language]!r}",
        "docs/api.rst": api_page(),
        "index.md": front_page(is_live) + sidebar(source),
    }
    for name, text in files.items():
        write_file(source / name, text.encode())


def build_book(target: Path, is_live: bool = False) -> int:
    """Build every language's pages, and return an exit status: not 0 if Sphinx had warnings.

    A live book is the site's: its pages link to the notebooks in JupyterLite.
    """
    status = 0
    for language in LANGUAGES:
        with TemporaryDirectory() as scratch, using_language(language):
            source, pages = Path(scratch, "source"), Path(scratch, "html")
            write_source(source, is_live)
            options = ["-q", "-W", "--keep-going", "-d", Path(scratch, "trees")]
            command = [sys.executable, "-m", "sphinx", *options, source, pages]
            status |= subprocess.call(list(map(str, command)), cwd=ROOT)
            shutil.copytree(pages, target / language_folder(language), dirs_exist_ok=True)
    return status


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directory", metavar="DIR", nargs="?", type=Path, default=ROOT / "book")
    target = parser.parse_args().directory
    status = build_book(target)
    print(f"Open {target / 'index.html'}")
    sys.exit(status)
