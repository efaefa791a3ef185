"""Deciding what the quotation marks in a TSV file mean.

Spreadsheets put them around a cell, as in CSV. Most other programs leave them as part of the text.
"""

import csv
import hashlib
import re
from collections.abc import Callable, Iterator
from typing import IO, Any

from minitok.corpus.files import Source
from minitok.errors import MinitokError

OPENS_A_CELL = re.compile(r'(?:^|\t) *"')
# A mark inside a cell: one that is doubled, as a spreadsheet writes it, and one that is not.
DOUBLED_INSIDE = re.compile(r'(?:^|\t)"[^\t]*""[^\t]*"(?:\t|$)')
LONE_INSIDE = re.compile(r'[^\t" ] *"[^\t"\n]')


def fitted(rows: Iterator[list[str]], width: int, columns: list[int]) -> tuple[int, bytes]:
    """How many rows are malformed or not as wide as the header, and a hash of the columns."""
    misfits = 0
    cells = hashlib.sha256()
    while True:
        try:
            row = next(rows, None)
        except csv.Error:  # the reader goes on at the next line
            misfits += 1
            continue
        if row is None:
            return misfits, cells.digest()
        if row and len(row) != width:
            misfits += 1
        cells.update(ascii([row[at] for at in columns if at < len(row)]).encode())


def quoting_of(
    file: IO[str], read_rows: Callable[..., Any], width: int, columns: list[int], source: Source
) -> Any:
    """The `quoting` that the file shows it was written with. If it does not show that, raise."""

    def first_line_with(pattern: re.Pattern[str]) -> int | None:
        file.seek(0)
        return next((at for at, line in enumerate(file, start=1) if pattern.search(line)), None)

    def read_with(quoting: int) -> tuple[int, bytes]:
        file.seek(0)
        return fitted(read_rows(file, quoting=quoting), width, columns)

    line = first_line_with(OPENS_A_CELL)
    if line is None:
        return csv.QUOTE_NONE
    text_misfits, text_cells = read_with(csv.QUOTE_NONE)
    quoted_misfits, quoted_cells = read_with(csv.QUOTE_MINIMAL)
    if quoted_misfits < text_misfits:
        return csv.QUOTE_MINIMAL
    if text_misfits == quoted_misfits and text_cells == quoted_cells:
        return csv.QUOTE_MINIMAL
    looks_like_text = text_misfits < quoted_misfits or bool(first_line_with(LONE_INSIDE))
    looks_quoted = line == 1 or bool(first_line_with(DOUBLED_INSIDE))  # line 1 is the header
    if looks_like_text != looks_quoted:
        return csv.QUOTE_NONE if looks_like_text else csv.QUOTE_MINIMAL
    if source.ending == ".csv":
        return csv.QUOTE_MINIMAL
    raise MinitokError(
        f"{source.name}, line {line}: the quotation marks may enclose cells, or be part of the "
        "text. If they enclose cells, as a spreadsheet's do, rename the file to end in .csv. If "
        "they are text, save the table as CSV or JSON Lines."
    )
