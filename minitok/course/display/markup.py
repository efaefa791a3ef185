"""Small functions that build the course's HTML, escaping any text that they are given.

A chip is a token in a box, and its look says what kind of token it is. Looks differ in their
border, so none relies on colour. A chip sets both its text colour and its background, and other
text sets neither, so the light and the dark theme both work. Every style is inline with hex
colours, which is all that an untrusted notebook keeps.
"""

import html
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from string import Formatter
from typing import Literal

import regex

from minitok.course.translation.language import current_language, say, translate

# "marked" is highlighted, and "partial" is a token that holds only part of a character.
Look = Literal["plain", "marked", "partial", "unknown", "special"]

CHIP = "display:inline-block;margin:1px;font-family:monospace;color:#111111;"
LOOKS: dict[Look, str] = {
    "plain": "background:#e3edfb;border:1px solid #6c86ab;padding:2px 4px",
    "marked": "background:#ffe08a;border:3px solid #b36b00;padding:0 2px;font-weight:bold",
    "partial": "background:#fde4e1;border:2px dashed #c0392b;padding:1px 3px",
    "unknown": "background:#eee;border:2px dotted;padding:1px 3px;text-decoration:line-through",
    "special": "background:#e0f3e1;border:3px double #2e7d32;padding:0 2px",
}
CELL = "text-align:left;vertical-align:middle;padding:3px 12px 3px 0"
SIGNS = {" ": "␣", "\n": "↵", "\t": "⇥"}
LONGEST_UNBROKEN = 14  # characters; a longer token or piece of code may wrap
LONGEST_CHINESE_LABEL = 11  # characters; a longer cell is a sentence, and may wrap
BAR_WIDTH = 140  # pixels


class Html(str):
    """Markup that is safe as it is. Any other str is a user's text, and gets escaped."""

    __slots__ = ()


def join(*parts: object) -> Html:
    """The parts one after another, each escaped unless it is `Html` already."""
    return Html(
        "".join(part if isinstance(part, Html) else html.escape(str(part)) for part in parts)
    )


def tag(name: str, style: str, *parts: object, span: int = 1) -> Html:
    """An element around the parts. `span` is the number of columns that a table cell takes."""
    attributes = f' style="{style}"' if style else ""
    if span > 1:
        attributes += f' colspan="{span}"'
    return Html(f"<{name}{attributes}>{join(*parts)}</{name}>")


def visible(text: str) -> str:
    """The text with a sign for everything that would otherwise not be seen."""

    def sign(character: str) -> str:
        if character in SIGNS:
            return SIGNS[character]
        return character if character.isprintable() else f"‹{ord(character):04X}›"

    shown = "".join(map(sign, text))
    if not shown:
        return "∅"
    starts_with_combining_mark = unicodedata.category(text[0]).startswith("M")
    return "◌" + shown if starts_with_combining_mark else shown


def breakable(text: str) -> str:
    """A style that lets a long text wrap anywhere, since `visible` leaves no spaces to wrap at."""
    return ";overflow-wrap:anywhere" if len(text) > LONGEST_UNBROKEN else ""


def counted(number: int, noun: str) -> str:
    """Such as "1 token" or "2,000 tokens", in the course's language. Give the noun as a literal."""
    english = f"{{count}} {noun}"
    text = translate(english)
    if text == english and number != 1:
        text += "s"
    return text.format(count=f"{number:,}")


def listed(items: Iterable[object]) -> str:
    """The items, separated by the comma that the course's language uses in lists."""
    return say(", ").join(map(str, items))


def sentence(text: str, /, **parts: object) -> Html:
    """Translate the text and fill in its {names}, like `say`, with parts that may be `Html`."""
    pieces: list[object] = []
    for literal, name, format_spec, _ in Formatter().parse(translate(text)):
        part = parts[name] if name else ""
        pieces += [literal, format(part, format_spec) if format_spec else part]
    return join(*pieces)


def width_of(text: str) -> int:
    """The columns that the text takes in a monospace font. Chinese and emoji take two each."""
    return sum(2 if unicodedata.east_asian_width(each) in ("W", "F") else 1 for each in text)


def chip(token: str, look: Look = "plain") -> Html:
    """A token in a box."""
    return tag("span", CHIP + LOOKS[look] + breakable(token), visible(token))


def chips(tokens: Iterable[str], look: Look = "plain") -> Html:
    return join(*(chip(token, look) for token in tokens))


def stack(top: object, bottom: object) -> Html:
    """`top`, with `bottom` as a small caption under it."""
    caption = tag("div", "font-size:85%;padding:0 3px", bottom)
    return tag("div", "display:inline-block;text-align:center;vertical-align:top", top, caption)


def bar(share: float, label: str) -> Html:
    """A horizontal bar for a share from 0 to 1, with the label beside it."""
    width = round(BAR_WIDTH * share)
    style = f"display:inline-block;background:#6c86ab;height:11px;width:{width}px"
    return tag("span", "white-space:nowrap", tag("span", style), " ", label)


def code(text: str) -> Html:
    """Text in a monospace font, with signs for its invisible characters."""
    return tag("span", "font-family:monospace" + breakable(text), visible(text))


def bold(*parts: object) -> Html:
    return tag("b", "", *parts)


def link(address: str, *parts: object, download: str = "") -> Html:
    """A link that opens in a new tab, or with `download` saves a file of that name."""
    action = f'download="{join(download)}"' if download else 'target="_blank"'
    return Html(f'<a {action} href="{join(address)}" style="color:#1976d2">{join(*parts)}</a>')


def line(*parts: object) -> Html:
    return tag("div", "margin:6px 0", *parts)


def sideways(*parts: object) -> Html:
    """Something that cannot wrap, and so scrolls sideways by itself if it is too wide."""
    # With no width of its own, it fills the picture and cannot make the picture wider.
    return tag("section", "overflow-x:auto;width:0;min-width:100%", *parts)


def group(*parts: object) -> Html:
    """Things that belong together, kept apart from the next such group."""
    return tag("span", "display:inline-block;margin-right:14px", *parts, " ")


def notice(text: str) -> Html:
    """An error or a warning, with a red bar beside it."""
    style = "margin:6px 0;padding:4px 8px;border-left:4px solid #c0392b;white-space:pre-wrap"
    return tag("div", style + breakable(text), text)


def table_row(cells: Iterable[Html]) -> Html:
    return tag("tr", "background:none", *cells)


def table_of(rows: Iterable[Html], style: str = "margin:4px 0") -> Html:
    """A table of rows that `table_row` has made, for a caller that styles its own cells."""
    return tag("table", f"border-collapse:collapse;table-layout:auto;font-size:100%;{style}", *rows)


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Html:
    """A table of left-aligned cells. An empty `header` gives no header row."""
    is_chinese = current_language() == "zh"

    def style(cell: object) -> str:  # Chinese may wrap after any character, even in a short label
        is_label = is_chinese and type(cell) is str and len(cell) <= LONGEST_CHINESE_LABEL
        return CELL + ";white-space:nowrap" if is_label else CELL

    head = table_row(
        tag("th", style(name) + ";border-bottom:1px solid #888888", name) for name in header
    )
    body = [table_row(tag("td", style(cell), cell) for cell in row) for row in rows]
    return table_of([head, *body] if header else body)


def grid(rows: Iterable[Iterable[tuple[object, int]]]) -> Html:
    """A table whose cells each span a number of columns, to line things up under one another."""
    style = "text-align:center;padding:2px 4px;border:1px solid #888888"
    cells = ([tag("td", style, content, span=span) for content, span in row] for row in rows)
    return table_of(map(table_row, cells), "display:inline-table;margin:4px 6px 4px 0")


def page(*parts: object) -> Html:
    """The outermost element. Its classes stop MathJax from reading $A ... $B as a formula."""
    body = tag("div", "line-height:1.5;font-size:14px;overflow-x:auto", *parts)
    return Html(f'<div class="tex2jax_ignore mathjax_ignore">{body}</div>')


def plain_text(markup: str) -> str:
    """The same content for readers that show no HTML."""
    # An image becomes its alt text, and a chip becomes [token].
    text = regex.sub(r'<img alt="([^"]*)"[^>]*>', r"\1\n", markup)
    text = regex.sub(rf'<span style="{CHIP}[^>]*>(.*?)</span>', r"[\1]", text)
    # A stack's caption stays on the same line, and so do all the rows of a grid.
    text = regex.sub(r'<div style="font-size:85%;[^"]*">(.*?)</div></div>', r"\1 ", text)
    text = regex.sub(
        r"inline-table.*?</table>", lambda grid: grid[0].replace("</tr>", "| ") + "\n", text
    )
    text = regex.sub(r"</(?:tr|div)>", "\n", text)
    text = regex.sub(r"</t[dh]>", "  ", text)
    lines = html.unescape(regex.sub(r"<[^>]*>", "", text)).splitlines()
    return "\n".join(each.strip() for each in lines if each.strip())


@dataclass(frozen=True, repr=False)
class Picture:
    """HTML that a notebook shows as a cell's result. Its repr is the same content as text."""

    html: Html

    def _repr_html_(self) -> str:
        return page(Html(self.html))

    def __repr__(self) -> str:
        return plain_text(self.html)
