"""The table between tokens and ids."""

import json
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Self

from .saving import replace_file


def build_vocabulary(
    counts: Mapping[str, int], special_tokens: Iterable[str] = (), size: int | None = None
) -> dict[str, int]:
    """Number the special tokens, then the rest from commonest to rarest, up to `size` in all."""
    by_count = sorted(counts, key=lambda token: (-counts[token], token))
    tokens = list(dict.fromkeys([*special_tokens, *by_count]))  # drops repeats, keeps order
    return {token: token_id for token_id, token in enumerate(tokens[:size])}


def look_up(token: str, vocabulary: Mapping[str, int], unk_token: str | None) -> int:
    """The token's id, or the unknown token's id if it has none."""
    if token in vocabulary:
        return vocabulary[token]
    if unk_token is not None and unk_token in vocabulary:
        return vocabulary[unk_token]
    raise ValueError(
        f"Neither {token!r} nor the unknown token {unk_token!r} is in the vocabulary. "
        f"Train it with special_tokens=[{unk_token or '[UNK]'!r}]."
    )


class Vocabulary(Mapping[str, int]):
    """A table between tokens and ids that reads like a dict and cannot be changed."""

    def __init__(self, ids: Mapping[str, int]) -> None:
        self._ids = dict(ids)
        self._tokens = {token_id: token for token, token_id in ids.items()}
        if len(self._tokens) < len(self._ids):
            raise ValueError("Two tokens share an id. Give each its own.")

    def __getitem__(self, token: str) -> int:
        return self._ids[token]

    def __iter__(self) -> Iterator[str]:
        return iter(self._ids)

    def __len__(self) -> int:
        return len(self._ids)

    def to_ids(self, tokens: Iterable[str], unk_token: str | None) -> list[int]:
        """The id of each token."""
        ids = self._ids
        return [ids[token] if token in ids else look_up(token, ids, unk_token) for token in tokens]

    def to_tokens(self, ids: Iterable[int]) -> list[str]:
        """The token of each id. An id that has none is a ValueError."""
        try:
            return [self._tokens[token_id] for token_id in ids]
        except KeyError as error:
            raise ValueError(f"No token has id {error}.") from None

    def save(self, path: str | Path) -> None:
        """Write the table as JSON."""
        replace_file(path, json.dumps(self._ids).encode())

    @classmethod
    def from_file(cls, path: str | Path) -> Self:
        return cls(json.loads(Path(path).read_bytes()))
