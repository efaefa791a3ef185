"""The tokenizer: a vocabulary, and a slot for each stage between a text and its ids."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from .unknown import naming_unknown
from .verbatim import mark_added
from .vocabulary import Vocabulary


class Encoding(NamedTuple):
    ids: list[int]
    tokens: list[str]


def whole(text: str) -> list[str]:
    """Cut nothing: return the text as the only part."""
    return [text] if text else []


def nothing_added(text: str) -> list[tuple[str, bool]]:
    """Find no added tokens: return the text as one ordinary part."""
    return [(text, False)]


def run_stages(tokenizer: "Tokenizer", text: str) -> list[str]:
    """Pick out the added tokens. Clean the rest, cut it into words, and split each word."""
    tokens = []
    for part, is_added in tokenizer.added_tokens(text):
        if is_added:
            tokens.append(part)
        else:
            for word in tokenizer.pre_tokenizer(tokenizer.normalizer(part)):
                tokens += tokenizer.model(word)
    return tokens


@dataclass
class Tokenizer:
    """A vocabulary, and a function in each slot. The default functions change nothing."""

    vocabulary: Vocabulary
    unk_token: str | None = None
    added_tokens: Callable[[str], list[tuple[str, bool]]] = nothing_added
    normalizer: Callable[[str], str] = str
    pre_tokenizer: Callable[[str], list[str]] = whole
    model: Callable[[str], Sequence[str]] = whole
    post_processor: Callable[[list[int]], list[int]] = list
    decoder: Callable[[list[str]], str] = "".join

    def tokenize(self, text: str) -> list[str]:
        with naming_unknown(self, text):
            return run_stages(self, text)

    def encode(self, text: str) -> Encoding:
        """Tokenize, look the tokens up, and post-process the ids."""
        ids = self.vocabulary.to_ids(self.tokenize(text), self.unk_token)
        ids = self.post_processor(ids)
        return Encoding(ids, self.vocabulary.to_tokens(ids))

    def decode(self, ids: Iterable[int]) -> str:
        """Look the ids up, and join their tokens."""
        # NumPy and PyTorch have whole numbers of their own. Turn those into plain ints.
        numbers = [int(each) if hasattr(each, "__index__") else each for each in ids]
        return self.decoder(mark_added(self, self.vocabulary.to_tokens(numbers)))
