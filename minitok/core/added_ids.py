"""Given with chapter 7: refusing a file whose added tokens get other ids in Hugging Face."""

from collections.abc import Mapping, Sequence
from typing import Any


def refuse_other_ids(entries: Sequence[Mapping[str, Any]], vocab: Mapping[str, int]) -> None:
    """`tokenizers` does not read an added token's id. It takes the model's, or else the next."""
    next_id = len(vocab)
    if max(vocab.values(), default=-1) >= next_id:
        return  # with gaps in the ids, its next one may be in use, so only the file's are right
    for entry in entries:
        token_id = vocab.get(entry["content"], next_id)
        if entry["id"] != token_id:
            raise ValueError(
                f"The added token {entry['content']!r} has id {entry['id']} in the file, but "
                f"`tokenizers` would give it {token_id}. Correct its id, or put it in the vocab."
            )
        next_id = max(next_id, token_id + 1)
