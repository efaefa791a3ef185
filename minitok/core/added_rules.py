"""Given with chapter 7: refusing added tokens that Hugging Face `tokenizers` reads another way."""

from collections.abc import Mapping, Sequence
from typing import Any

Entry = Mapping[str, Any]  # an added token, as tokenizer.json writes it
REMEDY = "Open the file with `tokenizers`."


def can_hide(first: str, second: str) -> bool:
    """Whether a text can have the second token start inside the first."""
    ends = [first[at:] for at in range(len(first))]
    return any(end.startswith(second) or second.startswith(end) for end in ends)


def refuse_overlaps(entries: Sequence[Entry]) -> None:
    """We take the leftmost token. `tokenizers` first looks for those that are not `normalized`."""
    early = [entry["content"] for entry in entries if not entry.get("normalized")]
    late = [entry["content"] for entry in entries if entry.get("normalized")]
    for first in late:
        for second in early:
            if can_hide(first, second):
                raise ValueError(
                    f"This package has no added_tokens that overlap, as {first!r} and {second!r} "
                    f"can, of which only one is normalized. {REMEDY}"
                )


def refuse_other_ids(entries: Sequence[Entry], vocab: Mapping[str, int]) -> None:
    """`tokenizers` does not read an added token's id. It takes the model's, or else the next."""
    next_id = len(vocab)
    for entry in entries:
        token_id = vocab.get(entry["content"], next_id)
        if entry["id"] != token_id:
            raise ValueError(
                f"The added token {entry['content']!r} has id {entry['id']} in the file, but "
                f"`tokenizers` would give it {token_id}. Correct its id, or put it in the vocab."
            )
        next_id = max(next_id, token_id + 1)
