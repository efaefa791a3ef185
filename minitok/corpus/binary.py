"""Telling pictures and other binary files from text, in whatever encoding that is."""

import unicodedata
from collections import defaultdict

from minitok.corpus.files import Source, warn_once

# These should hold text. If one cannot be read it is refused, since skipping it would lose data.
TEXT_ENDINGS = (".txt", ".md", ".csv", ".tsv", ".json", ".jsonl", ".ndjson")
PACKED_ENDINGS = (".zip", ".tar", ".tgz", ".gz", ".bz2", ".xz", ".zst", ".7z", ".rar", ".lz4")
TABLE_ENDINGS = (".parquet", ".arrow")
WIDE_ENCODINGS = ("utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be")  # their text has zero bytes
CONTROL_BYTES = bytes(set(range(32)) - set(b"\b\t\n\v\f\r\x1b"))
MOST_NAMES = 10  # for each ending


def is_wide_text(head: bytes, encoding: str) -> bool:
    text = head.decode(encoding, "replace")[:-1]  # the head may end inside a character
    unlikely = [
        each
        for each in text
        if each == "\ufffd" or (unicodedata.category(each) in ("Cc", "Cn", "Co") and each.strip())
    ]
    return "\0" not in text and len(unlikely) <= len(text) / 100


def is_binary(source: Source) -> bool:
    """Whether the file is not text in any encoding, and is no archive or table of texts either."""
    head = source.head
    if source.ending in (*TEXT_ENDINGS, *PACKED_ENDINGS, *TABLE_ENDINGS):
        return False
    if head.startswith(b"PK\3\4") and not source.ending:  # a damaged zip
        return False
    if head.startswith(b"%PDF-"):
        return True
    controls = len(head) - len(head.translate(None, CONTROL_BYTES))
    if b"\0" not in head and controls <= 1 + len(head) / 50:  # random bytes have one in ten
        return False
    return not any(is_wide_text(head, encoding) for encoding in WIDE_ENCODINGS)


def report_skipped(files: list[tuple[str, str]]) -> None:
    """Name the files, each given with its ending, so that a thousand of one kind hide no other."""
    by_ending = defaultdict(list)
    for ending, name in files:
        by_ending[ending].append(name)
    for names in by_ending.values():
        more = " and more like them" if len(names) > MOST_NAMES else ""
        warn_once(f"Skipped {len(names):,} binary file(s): {', '.join(names[:MOST_NAMES])}{more}.")
