"""Reading a corpus as a stream of strings, from files as people really save them."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from minitok.corpus.files import DAMAGE, Source, damaged, sources, warn_once
from minitok.corpus.json_records import is_json, json_texts
from minitok.corpus.lines import Numbered, read_lines, start_of
from minitok.corpus.tables import csv_texts, is_csv, is_parquet, parquet_texts
from minitok.errors import MinitokError
from minitok.shared.arguments import require_many, require_text
from minitok.shared.json_files import FilePath, as_path
from minitok.shared.text_bytes import require_encoding

ARCHIVE_ENDINGS = ("", ".zip", ".tar", ".tgz", ".gz", ".bz2", ".xz")


def read_texts(
    path: FilePath | Iterable[FilePath], field: str | None = None, encoding: str | None = None
) -> Iterator[str]:
    """The lines of text files, or the `field` of each record of JSON, CSV, TSV or Parquet files.

    `path` is a file, an archive, a folder, or a list of these. `encoding` is for files that are
    neither UTF-8 nor marked as UTF-16.
    """
    is_one = isinstance(path, str | os.PathLike)
    paths = [as_path(each) for each in ([path] if is_one else require_many(path, "The paths"))]  # type: ignore[arg-type]
    if field is not None:
        require_text(field, "field")
    require_encoding(encoding)
    files = (file for path in paths for file in chosen(path, field, encoding))
    return texts_of(files, ", ".join(map(str, paths[:3])) or "An empty list")


def records_in(source: Source, field: str | None, encoding: str | None) -> Numbered | None:
    """The texts of a file that has fields, or None for any other file."""
    if is_parquet(source):
        return parquet_texts(source, field)
    start = start_of(source, encoding)
    if "\0" in start and source.ending in ARCHIVE_ENDINGS:
        return read_lines(source, encoding)  # which refuses it: a damaged archive is never left out
    if is_json(source.ending, start, field):
        return json_texts(source, field, encoding)
    return csv_texts(source, field, encoding) if is_csv(source.ending, start, field) else None


def chosen(path: Path, field: str | None, encoding: str | None) -> Iterator[tuple[str, Numbered]]:
    """The name and the texts of each file under the path.

    If a `field` is given and some files have records, plain files such as a README are left out.
    """
    plain_files = []
    has_records = False
    for source in sources(path):
        if records := records_in(source, field, encoding):
            has_records = True
            yield source.name, records
        elif field is None:
            yield source.name, read_lines(source, encoding)
        else:
            plain_files.append(source.name)
            if source.name == str(path):  # it is alone, and may be a pipe that opens only once
                yield source.name, read_lines(source, encoding)
    if plain_files and has_records:
        warn_once(f"Left out {len(plain_files)} file(s) with no fields, such as {plain_files[0]}.")
    elif plain_files:
        warn_once(f"{path} is plain text, with no field {field!r}: each line is a text.")
        if plain_files != [str(path)]:
            yield from chosen(path, None, encoding)


def texts_of(found: Iterable[tuple[str, Numbered]], place: str) -> Iterator[str]:
    """The texts of all the files in turn. Report the files that are damaged or hold no text."""
    empty = []
    any_text = False
    for name, texts in found:
        has_text = False
        number = 0
        try:
            for number, text in texts:  # noqa: B007 (an error names the last one)
                has_text = has_text or bool(text.strip())
                yield text
        except DAMAGE as error:
            raise damaged(f"{name}, after line {number}", error) from error
        if has_text:
            any_text = True
        else:
            empty.append(name)
    if not any_text:
        raise MinitokError(f"{place} holds no text. Give a file or folder that has some.")
    if empty:
        warn_once(f"{len(empty)} file(s) held no text, such as {empty[0]}.")
