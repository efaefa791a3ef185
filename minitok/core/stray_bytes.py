"""Given with chapter 5: what keeps byte tokens from giving wrong text."""

from collections import Counter
from collections.abc import Mapping

import regex

INSIDE_A_BYTE_TOKEN = regex.compile(r"(?<=<0x[0-9A-Fa-f]{2})(?=>)")


def read_bytes(data: bytes) -> str:
    """Read UTF-8, with one U+FFFD for each byte that belongs to no character."""
    text = data.decode("utf-8", errors="surrogateescape")  # each stray byte becomes a surrogate
    return regex.sub(r"\p{Surrogate}", "\ufffd", text)


def without_byte_spellings(counts: Mapping[str, int]) -> Counter[str]:
    """Split each word inside any text such as <0x41>, so that no merge can spell a byte token."""
    parts: Counter[str] = Counter()
    for word, count in counts.items():
        for part in INSIDE_A_BYTE_TOKEN.split(word):
            parts[part] += count
    return parts
