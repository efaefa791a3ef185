"""The table between tokens and ids."""

from collections.abc import Iterable, Mapping

from .token_table import TokenTable


def build_vocabulary(
    counts: Mapping[str, int], special_tokens: Iterable[str] = (), size: int | None = None
) -> dict[str, int]:
    """Number the special tokens, then the others from most to least common, up to `size` in all."""
    by_count = sorted(counts, key=lambda token: (-counts[token], token))
    vocabulary: dict[str, int] = {}
    for token in list(special_tokens) + by_count:
        if len(vocabulary) == size:
            break
        if token not in vocabulary:
            vocabulary[token] = len(vocabulary)
    return vocabulary


def look_up(token: str, vocabulary: Mapping[str, int], unk_token: str | None) -> int:
    """The token's id, or the unknown token's id if it has none."""
    if token in vocabulary:
        return vocabulary[token]
    if unk_token is not None and unk_token in vocabulary:
        return vocabulary[unk_token]
    raise ValueError(
        f"Neither {token!r} nor the unknown token {unk_token!r} is in the vocabulary. "
        "Train it with an unknown token in special_tokens."
    )


class Vocabulary(TokenTable):
    """A table from tokens to ids, and back."""

    def __init__(self, ids: Mapping[str, int]) -> None:
        self._ids = dict(ids)
        self._tokens = {token_id: token for token, token_id in ids.items()}
        if len(self._tokens) < len(self._ids):
            raise ValueError("Two tokens share an id. Give each its own.")

    def to_ids(self, tokens: Iterable[str], unk_token: str | None) -> list[int]:
        return [look_up(token, self._ids, unk_token) for token in tokens]

    def to_tokens(self, ids: Iterable[int]) -> list[str]:
        tokens = []
        for token_id in ids:
            if token_id not in self._tokens:
                raise ValueError(f"No token has id {token_id}.")
            tokens.append(self._tokens[token_id])
        return tokens
