"""Given with chapter 1: what lets a `Vocabulary` be read like a dict, saved and loaded."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Self

from .saving import replace_file


class TokenTable(Mapping[str, int]):
    """A dict from token to id that cannot be changed."""

    _ids: dict[str, int]

    def __init__(self, ids: Mapping[str, int]) -> None:
        self._ids = dict(ids)

    def __getitem__(self, token: str) -> int:
        return self._ids[token]

    def __iter__(self) -> Iterator[str]:
        return iter(self._ids)

    def __len__(self) -> int:
        return len(self._ids)

    def save(self, path: str | Path) -> None:
        """Write the table as JSON."""
        replace_file(path, json.dumps(self._ids).encode())

    @classmethod
    def from_file(cls, path: str | Path) -> Self:
        return cls(json.loads(Path(path).read_bytes()))
