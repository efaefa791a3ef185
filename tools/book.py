"""Build the course as a static, searchable book: python -m tools.book [DIR]."""

import argparse
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from sphinx.cmd.build import build_main

import minitok
from minitok.course.cells import notebooks_in
from minitok.course.chapters import CHAPTERS
from tools.notebook_files import ROOT, read_notebook, write_notebook
from tools.runs import copy_course

SETTINGS = """
project = html_title = "minitok"
extensions = ["myst_nb", "sphinx.ext.autodoc"]
html_theme = "sphinx_book_theme"
html_theme_options = {"use_download_button": False, "navbar_persistent": []}
html_static_path, html_css_files = ["style"], ["book.css"]
html_show_copyright = False
nb_execution_mode = "off"  # the saved outputs are what the tests compare
myst_heading_anchors = 3
default_role = "code"
autodoc_member_order = "bysource"
highlight_language = "none"
"""
STYLE = """
.highlight pre { white-space: pre-wrap; }
a.live { display: inline-block; padding: 4px 12px; border: 1px solid; text-decoration: none; }
"""


def contents(caption: str, paths: list[Path]) -> str:
    names = "\n".join(f"{path.parent.name}/{path.stem}" for path in paths)
    return f"\n```{{toctree}}\n:hidden:\n:caption: {caption}\n{names}\n```\n"


def api_page() -> str:
    """Every public name, with its signature and docstring."""
    lines = ["API reference", "=============", ""]
    for name in minitok.__all__:
        value = getattr(minitok, name)
        kind = {"module": "automodule", "function": "autofunction"}.get(
            type(value).__name__, "autoclass"
        )
        lines += [name, "-" * len(name), "", f".. {kind}:: minitok.{name}"]
        if kind != "autofunction":
            lines += ["   :members:", "   :undoc-members:"]
        if kind == "automodule":
            lines += ["   :imported-members:", "   :inherited-members: Generic"]
        lines.append("")
    return "\n".join(lines)


def with_live_link(text: str, top: str, notebook: str, words: str) -> str:
    """Under the title. `top` is the way from this page to the front one."""
    title, _, rest = text.partition("\n")
    link = f'<a class="live" href="{top}live/lab/index.html?path={notebook}">▶ {words}</a>'
    return f"{title}\n\n<p>{link}</p>\n{rest}"


def build_book(target: Path, is_live: bool = False) -> int:
    with TemporaryDirectory() as name:
        source = Path(name, "source")
        copy_course(source)
        shutil.copyfile(ROOT / "LICENSE", source / "LICENSE")
        for path in notebooks_in(source / "solutions"):  # or a search shows each title twice
            path.write_bytes(path.read_bytes().replace(b"# Exercises for", b"# Solutions for", 1))
        (source / "style").mkdir()
        (source / "style/book.css").write_text(STYLE, "utf-8")
        (source / "conf.py").write_text(SETTINGS, "utf-8")
        (source / "docs/api.rst").write_text(api_page(), "utf-8")
        groups: dict[str, list[Path]] = {}
        for chapter in CHAPTERS:
            part = chapter.part or list(groups)[-1]
            groups.setdefault(part, []).append(source / "notebooks" / f"{chapter.stem}.ipynb")
        groups["Reference"] = [*sorted(source.glob("docs/*.md")), source / "docs/api.rst"]
        groups |= {each.title(): notebooks_in(source / each) for each in ("exercises", "solutions")}
        front = (ROOT / "README.md").read_text("utf-8")
        if is_live:
            first = f"notebooks/{CHAPTERS[0].stem}.ipynb"
            front = with_live_link(front, "", first, "Start the course in this browser")
            front += (
                '\n<p><a href="licences.html">The licences of all that this site holds</a></p>\n'
            )
            for path in source.glob("*/*.ipynb"):
                notebook, file = read_notebook(path), path.relative_to(source).as_posix()
                cell = notebook.cells[0]
                cell.source = with_live_link(cell.source, "../", file, "Open this notebook live")
                write_notebook(path, notebook)
        (source / "index.md").write_text(
            front + "".join(map(contents, groups, groups.values())), "utf-8"
        )
        options = ["-q", "-W", "--keep-going", "-d", str(Path(name, "trees"))]
        status = build_main([*options, str(source), str(Path(name, "html"))])
        shutil.copytree(Path(name, "html"), target, dirs_exist_ok=True)
    return status


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directory", metavar="DIR", nargs="?", type=Path, default=ROOT / "book")
    status = build_book(target := parser.parse_args().directory)
    print(f"Open {target / 'index.html'}")
    sys.exit(status)
