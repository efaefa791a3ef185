"""From ids to tokens, and on to text."""

from array import array
from collections.abc import Iterable, Mapping
from functools import cached_property

from minitok.core.verbatim import Verbatim
from minitok.decoders import Decoder
from minitok.errors import MinitokError
from minitok.fast.text import to_bytes_fast, to_stand_ins_fast
from minitok.models import Model
from minitok.shared.added_tokens import AddedToken
from minitok.shared.arguments import require_ids, require_many, require_text


class IdTable:
    """Each id's token, the added ones included."""

    def __init__(
        self,
        model: Model,
        added: Mapping[int, AddedToken],
        spellings: Mapping[int, str],
        normalizes_to_bytes: bool,
    ) -> None:
        self.special = {token_id for token_id, token in added.items() if token.special}
        self.verbatim = {
            token_id: Verbatim(spelling)
            for token_id, spelling in spellings.items()
            if token_id in self.special or not model._can_make(token_id)
            if not (normalizes_to_bytes and added[token_id].normalized)
        }
        self.plain = model._vocabulary._tokens | dict(spellings)

    @cached_property
    def tokens(self) -> dict[int, str]:
        return self.plain | self.verbatim

    @cached_property
    def stand_ins(self) -> list[str]:
        """The tokens in stand-ins, as a list for speed. Empty unless the ids are 0, 1, 2..."""
        table = self.plain | {at: to_stand_ins_fast(text) for at, text in self.verbatim.items()}
        return list(table.values()) if list(table) == list(range(len(table))) else []

    def decode_bytes(self, ids: list[int], skip_special_tokens: bool) -> str | None:
        """What the ByteLevel decoder would give, or None if anything is out of the ordinary."""
        try:
            array("I", ids)  # refuses negative numbers, which a list would take
            table = self.skipping if skip_special_tokens else self.stand_ins
            return to_bytes_fast("".join([table[each] for each in ids])).decode(errors="replace")
        except (TypeError, OverflowError, IndexError, UnicodeEncodeError):
            return None

    @cached_property
    def skipping(self) -> list[str]:
        """As `stand_ins`, with "" for each special token."""
        return ["" if at in self.special else token for at, token in enumerate(self.stand_ins)]

    def decode(self, ids: Iterable[int], skip_special_tokens: bool, decoder: Decoder | None) -> str:
        ids = require_ids(ids)
        if skip_special_tokens:
            ids = [token_id for token_id in ids if token_id not in self.special]
        try:
            tokens = [self.tokens[token_id] for token_id in ids]
        except KeyError as error:
            raise MinitokError(
                f"No token has id {error.args[0]}; this tokenizer has {len(self.plain):,}. "
                "Decode with the tokenizer that made the ids."
            ) from None
        return run(decoder, tokens)

    def join(self, tokens: Iterable[str], decoder: Decoder | None) -> str:
        """As `decode`, from tokens."""
        added = {str(token): token for token in self.verbatim.values()}
        listed = [require_text(token, "A token") for token in require_many(tokens, "The tokens")]
        return run(decoder, [added.get(token, token) for token in listed])


def run(decoder: Decoder | None, tokens: list[str]) -> str:
    return " ".join(tokens) if decoder is None else "".join(decoder._run(tokens))
