"""The tokenizer: a vocabulary, and a function for each stage between a text and its ids."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from .unknown import naming_unknown
from .verbatim import nothing_added, tokens_to_decode
from .vocabulary import Vocabulary


def run_stages(tokenizer: "Tokenizer", text: str) -> list[str]:
    """Normalize the text, split it into words, and split each word into tokens."""
    normalized = tokenizer.normalizer(text)
    tokens: list[str] = []
    for word in tokenizer.pre_tokenizer(normalized):
        tokens += tokenizer.model(word)
    return tokens


def whole(text: str) -> list[str]:
    """Do not split: return the text as the only part."""
    return [text] if text else []


class Encoding(NamedTuple):
    ids: list[int]
    tokens: list[str]


@dataclass
class Tokenizer:
    """A vocabulary, and a function for each stage. The default functions change nothing."""

    vocabulary: Vocabulary
    unk_token: str | None = None
    normalizer: Callable[[str], str] = str
    pre_tokenizer: Callable[[str], list[str]] = whole
    model: Callable[[str], Sequence[str]] = whole
    post_processor: Callable[[list[int]], list[int]] = list
    decoder: Callable[[list[str]], str] = "".join
    added_tokens: Callable[[str], list[tuple[str, bool]]] = nothing_added

    def tokenize(self, text: str) -> list[str]:
        tokens = []
        with naming_unknown(self, text):
            for part, is_added in self.added_tokens(text):
                if is_added:
                    tokens.append(part)
                else:
                    tokens += run_stages(self, part)
        return tokens

    def encode(self, text: str) -> Encoding:
        ids = self.vocabulary.to_ids(self.tokenize(text), self.unk_token)
        ids = self.post_processor(ids)
        return Encoding(ids, self.vocabulary.to_tokens(ids))

    def decode(self, ids: Iterable[int]) -> str:
        return self.decoder(tokens_to_decode(self, ids))
