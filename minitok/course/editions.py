"""A notebook in another language: its prose, comments and slides' words, from its catalogue."""

import io
import tokenize
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import regex

from minitok.course.notebooks import Notebook, from_json, stamped

MARK = "minitok_language"  # in a translated notebook's metadata
FOR_PROGRAMS = regex.compile(r"#(## | minitok/\S+\.py$| noqa| type:)")
ON_SLIDES = ("point", "question")


class Comment(NamedTuple):
    """A comment at the end of a line, or a run of lines that are all comment."""

    lines: range
    before: str
    text: str


def comments(source: str) -> list[Comment]:
    found: list[Comment] = []
    for token in tokenize.generate_tokens(io.StringIO(source).readline):
        if token.type != tokenize.COMMENT or FOR_PROGRAMS.match(token.string):
            continue
        number, column = token.start
        new = Comment(range(number - 1, number), token.line[:column], token.string[1:].strip())
        is_alone = not new.before.strip()
        if (
            is_alone
            and found
            and (found[-1].lines.stop, found[-1].before) == (number - 1, new.before)
        ):
            old = found.pop()
            new = Comment(range(old.lines.start, number), old.before, f"{old.text}\n{new.text}")
        found.append(new)
    return found


def with_comments(source: str, words: Mapping[str, str]) -> str:
    lines = source.split("\n")
    for span, before, text in reversed(comments(source)):
        if text in words:
            parts = [words[text].replace("\n", " ")] if before.strip() else words[text].splitlines()
            lines[span.start : span.stop] = [f"{before}# {part}" for part in parts]
    return "\n".join(lines)


def messages(notebook: Notebook) -> Iterator[tuple[str, str]]:
    """Each text that has a translation of its own, and what kind of text it is."""
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            yield cell.source, "prose"
        elif cell.cell_type == "code":
            yield from ((each.text, "comment") for each in comments(cell.source))
        show = cell.metadata.get("slideshow", {})
        yield from ((show[key], f"a slide's {key}") for key in ON_SLIDES if key in show)


def translated(original: Notebook, words: Mapping[str, str], tongue: str) -> Notebook:
    """Its outputs are left as they were saved."""
    notebook = from_json(original)
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = words.get(cell.source, cell.source)
        elif cell.cell_type == "code":
            cell.source = with_comments(cell.source, words)
        show = cell.metadata.get("slideshow", {})
        show.update({key: words.get(show[key], show[key]) for key in ON_SLIDES if key in show})
    notebook.metadata[MARK] = tongue
    return stamped(notebook) if "minitok" in notebook.metadata else notebook
