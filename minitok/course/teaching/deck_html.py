"""Turning a deck (see decks.py) into one HTML page, which reveal.js shows as slides."""

import ast
import html
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import regex

from minitok.course.notebooks.files import Notebook
from minitok.course.teaching.decks import pictures
from minitok.course.translation.language import LANGUAGES, current_language
from minitok.course.translation.translating import STILL_PICTURE_NOTE
from minitok.shared.json_files import read_text
from minitok.shared.optional import needs


class Slide(NamedTuple):
    """The HTML of a slide's cells, in the three groups that slides.html lays out."""

    shown: list[str]
    held: list[str]  # held back until the next key press
    notes: list[str]  # for the speaker


def output_html(output: Any) -> str:
    data = output.get("data", {})
    if "image/png" in data:
        source = f"data:image/png;base64,{data['image/png'].strip()}"
        return f'<img width="480" alt="{html.escape(data["text/plain"])}" src="{source}">'
    if "text/html" in data:
        return STILL_PICTURE_NOTE.sub("", data["text/html"])
    text = output.get("text") or data.get("text/plain", "")
    return f'<pre class="output">{html.escape(text.rstrip())}</pre>'


def code_to_show(source: str) -> str:
    """A cell's last statement. To fit a slide, a function loses its types and its docstring."""
    node = ast.parse(source).body[-1]
    if not isinstance(node, ast.FunctionDef):
        return str(ast.get_source_segment(source, node))
    body = node.body if ast.get_docstring(node) is None else node.body[1:]
    head = f"def {node.name}({', '.join(each.arg for each in node.args.args)}):"
    return "\n".join([head, *source.split("\n")[body[0].lineno - 1 : node.end_lineno]])


def highlighted(code: str) -> str:
    lexer = needs("pygments.lexers").PythonLexer()
    formatter = needs("pygments.formatters").HtmlFormatter()
    return str(needs("pygments").highlight(code, lexer, formatter))


def cell_html(cell: Any) -> str:
    if cell.cell_type == "markdown":
        return str(needs("mistune").html(cell.source))
    shown = "".join(map(output_html, cell.outputs))
    if cell.metadata.slideshow.get("only_the_table"):
        shown = regex.findall(r"(?s)<table.*?</table>", shown)[0]
    if not pictures(cell):  # a picture needs no code beside it
        shown = highlighted(code_to_show(cell.source)) + shown
    return f'<div class="stage"><div>{shown}</div></div>'


def slides_of(deck: Notebook) -> list[Slide]:
    slides: list[Slide] = []
    for cell in deck.cells:
        slide_type = cell.metadata.slideshow["slide_type"]
        if slide_type == "skip":
            continue
        if slide_type == "slide":
            slides.append(Slide(shown=[], held=[], notes=[]))
        slide = slides[-1]
        if slide_type == "notes":
            slide.notes.append(cell_html(cell))
        elif slide_type == "fragment" or slide.held:
            slide.held.append(cell_html(cell))
        else:
            slide.shown.append(cell_html(cell))
    return slides


def reveal_folder() -> Path:
    """Where reveal.js is. It comes with sphinx-revealjs, which the extra `slides` installs."""
    return Path(str(needs("sphinx_revealjs").__file__)).parent / "_static/revealjs"


def as_html(deck: Notebook, pages: Mapping[str, str]) -> str:
    """The deck as one file that needs no network.

    `pages` has the name of this deck's file in each language, for the links between them.
    """
    reveal = reveal_folder()
    template = needs("jinja2").Template(read_text(Path(__file__).with_name("slides.html")))
    language = current_language()
    return str(
        template.render(
            title=html.escape(deck.cells[0].source.partition("\n")[0].strip("# ")),
            slides=slides_of(deck),
            language=language,
            switches={LANGUAGES[other]: page for other, page in pages.items() if other != language},
            highlighting=needs("pygments.formatters").HtmlFormatter().get_style_defs(".highlight"),
            reveal=lambda name: read_text(reveal / name).replace("</script", r"<\/script"),
        )
    )
