"""Turn the database of Chinese laws into the text file that the course reads."""

from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import regex

from minitok.shared.optional import needs

IN_FORCE = "select article_text from articles where status = '现行有效' order by id"
PROSE = regex.compile(r"[^|+{}\\]*[。；：]")  # a whole paragraph, and no row of a table


def law_paragraphs(database: bytes) -> bytes:
    """Each paragraph of the laws in force, once, on a line. Every platform gets the same bytes."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "laws.db")
        path.write_bytes(database)
        with closing(needs("sqlite3").connect(path)) as connection:
            articles = [text for (text,) in connection.execute(IN_FORCE)]
    lines = dict.fromkeys(line.strip() for text in articles for line in text.splitlines())
    return "".join(f"{line}\n" for line in lines if PROSE.fullmatch(line)).encode("utf-8")
