"""Compatibility: SentencePiece's compiled table of replacements, as T5 and XLM-R carry it.

It is four bytes of length, a double-array trie over UTF-8, then replacements that end in NUL.
"""

import struct
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

import regex

from minitok.core.spans import Edit
from minitok.errors import MinitokError
from minitok.fast.text import Translation

# Flags are matched first, as \X alone would count back through a whole row of them for each one.
GRAPHEME = regex.compile(r"[🇦-🇿]{2}(?=[🇦-🇿])|\X")
# Every grapheme of several characters has one of these in it.
JOINING = (
    r"[\r\p{GCB=Extend}\p{GCB=ZWJ}\p{GCB=SpacingMark}\p{GCB=Prepend}\p{GCB=Regional_Indicator}"
    r"\p{GCB=L}\p{GCB=V}\p{GCB=T}]"
)
# A stretch of them, with one more character on each side, to which they may be joined.
JOINED_STRETCH = regex.compile(rf"(.?(?:{JOINING}+.?)+)", regex.DOTALL)
HAS_JOINING = regex.compile(JOINING)
DAMAGED = "Precompiled's charsmap is damaged. Download the file again."
LONGEST_CHARACTER = 4  # in bytes
# The parts of one 32-bit unit of the trie.
LABEL_BITS = 0x800000FF
VALUE_BITS = 0x7FFFFFFF
HAS_LEAF = 0x100
HAS_LONG_OFFSET = 0x200


class Charsmap:
    """Looks up replacements in the compiled table, and applies them to a text."""

    def __init__(self, data: bytes) -> None:
        size = int.from_bytes(data[:4], "little")
        if size % 4 or not 0 < size <= len(data) - 4:
            raise MinitokError(DAMAGED)
        self.units: tuple[int, ...] = struct.unpack_from(f"<{size // 4}I", data, 4)
        self.replacements = data[4 + size :]
        self.rewrite = lru_cache(maxsize=50_000)(self._rewrite)
        self.table = Translation(lambda character: self._rewrite(character)[0][0])

    def children(self, node: int) -> int:
        """The base of a node's children: the child for a byte is at `base ^ byte`."""
        unit = self.units[node]
        return node ^ (unit >> 10 << (8 if unit & HAS_LONG_OFFSET else 0))

    def look_up(self, text: str) -> str | None:
        """The replacement for the shortest start of the text that has one, as in the reference."""
        try:
            base = self.children(0)
            for byte in text.encode("utf-8"):
                unit = self.units[base ^ byte]
                if byte == 0 or unit & LABEL_BITS != byte:
                    break
                base = self.children(base ^ byte)
                if unit & HAS_LEAF:
                    start = self.units[base] & VALUE_BITS
                    return self.replacements[start : self.replacements.index(0, start)].decode()
        except (IndexError, ValueError):
            raise MinitokError(DAMAGED) from None
        return None

    def later_characters(self) -> set[str]:
        """The characters that stand in some key after its first."""
        edges = defaultdict(list)  # from a base to each byte that follows, with the next base
        for node, unit in enumerate(self.units):
            if 0 < (byte := unit & LABEL_BITS) < 256:
                edges[node ^ byte].append((byte, self.children(node)))

        def characters(base: int, start: bytes = b"") -> Iterator[tuple[str, int]]:
            for byte, following in edges[base]:
                spelled = start + bytes([byte])
                if character := spelled.decode(errors="ignore"):
                    yield character, following
                elif len(spelled) < LONGEST_CHARACTER:
                    yield from characters(following, spelled)

        found, seen = set(), set()
        waiting = {base for _, base in characters(self.children(0))}
        while waiting:
            seen.add(base := waiting.pop())
            for character, following in characters(base):
                found.add(character)
                if following not in seen:
                    waiting.add(following)
        return found

    def _rewrite(self, grapheme: str) -> list[Edit]:
        """As in the reference: a short grapheme is looked up whole, and then each character is."""
        if len(grapheme.encode("utf-8")) < 6 and (whole := self.look_up(grapheme)) is not None:
            return [(whole, (0, len(grapheme)))]
        found = [(character, self.look_up(character)) for character in grapheme]
        return [(old if new is None else new, (at, at + 1)) for at, (old, new) in enumerate(found)]

    def normalize(self, text: str) -> str:
        if not HAS_JOINING.search(text):  # so each character is a grapheme of its own
            return text.translate(self.table)
        parts = JOINED_STRETCH.split(text)  # the stretches are at the odd places
        parts[::2] = [part.translate(self.table) for part in parts[::2]]
        parts[1::2] = ["".join([new for new, _ in self.pieces(part)]) for part in parts[1::2]]
        return "".join(parts)

    def pieces(self, text: str) -> list[Edit]:
        return [
            (new, (match.start() + start, match.start() + end))
            for match in GRAPHEME.finditer(text)
            for new, (start, end) in self.rewrite(match[0])
        ]
