"""The lines of one file of a corpus, or an error that says why it is not text."""

from collections.abc import Iterator

from minitok.corpus.files import Source
from minitok.corpus.passages import passages
from minitok.errors import MinitokError
from minitok.shared.text_bytes import decode, lines_before, open_text

LONGEST_RECORD = 50_000_000  # characters; the longest novels have a fifth of that
LONGEST_TEXT = 100_000  # characters of a whole file; a longer one is split, to bound memory
NOT_PLAIN = {  # these can be valid UTF-8, so decoding does not refuse them
    b"%PDF-": "a PDF. Export its text to a .txt file.",
    b"{\\rtf": "rich text. Save it as plain text.",
    b"version https://git-lfs": "a Git LFS pointer. Fetch the real file: git lfs pull.",
}

Numbered = Iterator[tuple[int, str]]  # texts, each with the number of its line


def start_of(source: Source, given: str | None) -> str:
    """The start of the file as text, from which its format is told."""
    text = decode(source.head, given, errors="ignore")
    return text.lstrip("\ufeff \t\r\n").replace("\r\n", "\n").replace("\r", "\n")


def read_parts(source: Source, given: str | None, size: int) -> Numbered:
    """The lines, with every line end read as LF. A line of over `size` comes in several parts."""
    for opening, kind in NOT_PLAIN.items():
        if source.head.startswith(opening):
            raise MinitokError(f"{source.name} is {kind}")
    number = 1
    at_line_start = True
    file = open_text(source.stream, given)
    try:
        while part := file.readline(size):
            if "\0" in part:
                raise not_text(f"{source.name}, line {number}", file.encoding, has_zero=True)
            # Files that were joined have a byte-order mark each, so any line may start with one.
            yield number, part.removeprefix("\ufeff") if at_line_start else part
            at_line_start = part.endswith("\n")
            if at_line_start:
                number += 1
    except UnicodeDecodeError as error:
        place = f"{source.name}, line {number + lines_before(error)}"
        raise not_text(place, file.encoding, "\0" in start_of(source, given)) from None
    file.detach()  # the stream stays open for whoever opened it


def not_text(place: str, encoding: str, has_zero: bool) -> MinitokError:
    if has_zero:
        return MinitokError(
            f"{place} is not valid {encoding}, and has a zero byte. If it is UTF-16, give "
            "encoding='utf-16'. If it is a Word file or a spreadsheet, save it as text or CSV. "
            "An archive may be cut short or damaged, be of a kind that is not read, or be a zip "
            "inside an archive: get it again, or unpack it. Otherwise leave it out."
        )
    return MinitokError(
        f"{place} is not valid {encoding}. Give its encoding, such as encoding='gb18030' for "
        "Chinese or encoding='cp1252' for Windows-1252. That applies to all the files, so if "
        "others are UTF-8, convert this one instead. Or it may be truncated, or not be text."
    )


def require_short(text: str, name: str, number: int) -> str:
    length = len(text) - 1 if text.endswith("\n") else len(text)
    if length > LONGEST_RECORD:
        raise MinitokError(
            f"{name}, line {number}: a record can have up to {LONGEST_RECORD:,} characters. "
            "Put each text on a line, or in a JSON record, of its own."
        )
    return text


def read_lines(source: Source, given: str | None) -> Numbered:
    for number, line in read_parts(source, given, LONGEST_RECORD + 2):
        yield number, require_short(line, source.name, number)


def read_whole(source: Source, given: str | None) -> Numbered:
    """The file as one text, or as several if it is long. Each has the number of its last line."""
    parts = (part for _, part in read_parts(source, given, LONGEST_TEXT))
    number = 1
    for text in passages(parts, LONGEST_TEXT):
        number += text.count("\n")
        yield number, text
