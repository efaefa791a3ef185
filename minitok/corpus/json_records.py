"""The records of JSON Lines or of a JSON array, one at a time."""

import json
import re
from collections.abc import Iterator
from typing import Any

from minitok.corpus.files import Source
from minitok.corpus.lines import Numbered, read_parts, require_short
from minitok.corpus.reading import Reading
from minitok.errors import MinitokError
from minitok.shared.arguments import describe, require_text

CHUNK = 65_536  # characters
LONGEST_LITERAL = len("-Infinity")
LIKE_JSON = re.compile(r'(\[\s*)?\{\s*"[^"\n]*"\s*:')
NOT_BLANK = re.compile(r"[^\s\ufeff]")  # files that were joined have a byte-order mark each
DECODER = json.JSONDecoder()


def is_json(ending: str, start: str, fields: list[str]) -> bool:
    if ending in (".json", ".jsonl", ".ndjson"):
        return True
    return bool(LIKE_JSON.match(start)) and (bool(fields) or ending != ".txt")


class Window:
    """The part of a file that is in memory, and our position in it."""

    def __init__(self, parts: Numbered, name: str) -> None:
        self.parts, self.name = parts, name
        self.text, self.at, self.line = "", 0, 1

    def read_more(self) -> bool:
        """At least double the unparsed text, so that a long record is parsed only a few times."""
        unparsed = require_short(self.text[self.at :], self.name, self.line)
        more, size = [], 0
        for _, part in self.parts:
            more.append(part)
            size += len(part)
            if size > CHUNK + len(unparsed):
                break
        self.text, self.at = unparsed + "".join(more), 0
        return bool(more)

    def move_to(self, at: int) -> None:
        self.line += self.text.count("\n", self.at, at)
        self.at = at

    def peek(self) -> str:
        """Move to the next character that is not blank, and return it. It is "" at the end."""
        while not (found := NOT_BLANK.search(self.text, self.at)):
            self.move_to(len(self.text))
            if not self.read_more():
                return ""
        self.move_to(found.start())
        return found[0]

    def take(self, mark: str) -> bool:
        if is_next := self.peek() == mark:
            self.at += 1
        return is_next

    def record(self) -> tuple[int, Any]:
        """The value that starts here, with its line."""
        line = self.line
        while True:
            try:
                value, end = DECODER.raw_decode(self.text, self.at)
            except json.JSONDecodeError as error:
                is_at_edge = len(self.text) - error.pos <= LONGEST_LITERAL
                may_go_on = is_at_edge or error.msg.startswith("Unterminated string")
                if not (may_go_on and self.read_more()):
                    raise self.malformed(error.msg.removesuffix(" at")) from None
            except (ValueError, RecursionError) as error:
                raise self.malformed(str(error)) from None
            else:
                self.move_to(end)
                return line, value

    def malformed(self, reason: str) -> MinitokError:
        return MinitokError(
            f"{self.name}, line {self.line}: this is not a whole JSON record ({reason}). It may be "
            "truncated. Fix or remove it, or get the file again."
        )


def records(window: Window) -> Iterator[tuple[int, Any]]:
    """Each value in the file, and in place of an array, each of its items."""
    while first := window.peek():
        if first != "[":
            yield window.record()
            continue
        window.take("[")
        if window.peek() != "]":
            yield window.record()
        while window.take(","):
            window.peek()
            yield window.record()
        if not window.take("]"):
            raise window.malformed("Expecting ',' or ']'")


def json_texts(source: Source, reading: Reading) -> Numbered:
    window = Window(read_parts(source, reading.encoding, CHUNK), source.name)
    for number, record in records(window):
        place = f"{source.name}, line {number}"
        texts = [record]
        if isinstance(record, dict):
            fields = reading.fields_among(list(record), f"{place}: this record")
            texts = [record[field] for field in fields]
        for text in texts:
            if not isinstance(text, str):
                raise MinitokError(
                    f"{place}: the text is {describe(text)}, not a string. Fix or remove the "
                    "record, or pick the strings out yourself and pass them to train_from_iterator."
                )
            require_short(text, source.name, number)
            yield number, require_text(text, f"{place}: the text")
