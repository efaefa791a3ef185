"""The one place where the bytes of a file become text. An encoding is marked or given."""

import codecs
import io
import json
import re

from minitok.errors import MinitokError


def require_encoding(encoding: str | None) -> None:
    try:
        "".encode("utf-8" if encoding is None else encoding)
    except (LookupError, TypeError, ValueError):
        raise MinitokError(
            f"No encoding is called {encoding!r}. Try 'utf-8', 'cp1252' or 'gb18030'."
        ) from None


def encoding_of(head: bytes, given: str | None = None) -> str:
    """The encoding that a byte-order mark shows, or else the given one, or else UTF-8."""
    found = json.detect_encoding(head)
    if found in ("utf-8-sig", "utf-16", "utf-32"):
        return found.removesuffix("-sig")
    given = codecs.lookup(given or "utf-8").name
    if given in ("utf-16", "utf-32"):  # with no mark, Python must be told the byte order
        return given + ("-be" if found.endswith("be") else "-le")
    return given


def decode(data: bytes, encoding: str | None = None, errors: str = "strict") -> str:
    return data.decode(encoding_of(data, encoding), errors).removeprefix("\ufeff")


def open_text(stream: io.BufferedReader, encoding: str | None) -> io.TextIOWrapper:
    return io.TextIOWrapper(stream, encoding_of(stream.peek(), encoding))


def lines_before(error: UnicodeDecodeError) -> int:
    """How many lines end before the bad byte, in the block that was being decoded."""
    return len(
        re.findall(r"\r\n?|\n", error.object[: error.start].decode(error.encoding, "ignore"))
    )
