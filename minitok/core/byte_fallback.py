"""Byte fallback: merge characters, and spell only the unknown ones as bytes."""

from collections.abc import Callable, Container, Iterable
from typing import Any

import regex

from .bpe import BPE, starting_vocabulary, train_bpe
from .stray_bytes import read_bytes, without_byte_spellings
from .tokenizer import Tokenizer
from .vocabulary import Vocabulary
from .words import count_words


def byte_token(byte: int) -> str:
    """The token for one byte: <0x00> to <0xFF>."""
    return f"<0x{byte:02X}>"


def fall_back(character: str, vocabulary: Container[str]) -> list[str]:
    """The character if it is known, or else a token for each of its bytes, or else nothing."""
    if character in vocabulary:
        return [character]
    tokens = [byte_token(byte) for byte in character.encode("utf-8")]
    return tokens if all(token in vocabulary for token in tokens) else []


class FallbackBPE(BPE):
    """BPE that spells an unknown character in byte tokens."""

    def spell(self, character: str) -> list[str]:
        tokens = fall_back(character, self.vocab)
        if tokens:
            return tokens
        return super().spell(character)


def mark_spaces(text: str, marker: str = "▁") -> str:
    """Write each space as the marker, and make sure that the text starts with one."""
    marked = text.replace(" ", marker)
    if marked and not marked.startswith(marker):
        marked = marker + marked
    return marked


def marked_words(text: str) -> list[str]:
    """Mark the spaces, and split in front of each marker."""
    return regex.findall(r"▁[^▁]*", mark_spaces(text))


BYTE_TOKEN = regex.compile(r"<0x[0-9A-Fa-f]{2}>")


def join_bytes(tokens: Iterable[str]) -> list[str]:
    """Turn each run of byte tokens into the text that it spells. Leave other tokens alone."""
    joined = []
    run: list[int] = []
    for token in tokens:
        if BYTE_TOKEN.fullmatch(token):
            run.append(int(token[3:5], 16))
            continue
        if run:
            joined.append(read_bytes(bytes(run)))
            run = []
        joined.append(token)
    if run:
        joined.append(read_bytes(bytes(run)))
    return joined


def join_fallback(tokens: list[str]) -> str:
    """The decoder: undo the markers and the byte tokens, and take off the space that was added."""
    with_spaces = [token.replace("▁", " ") for token in tokens]
    return "".join(join_bytes(with_spaces)).removeprefix(" ")


def fallback_tokenizer(
    texts: Iterable[str], vocab_size: int, learn: Callable[..., Any] = train_bpe
) -> Tokenizer:
    """Train a tokenizer that merges characters, and also has a token for each byte."""
    counts = without_byte_spellings(count_words(texts, marked_words))
    byte_tokens = [byte_token(byte) for byte in range(256)]
    start = starting_vocabulary(counts, special_tokens=byte_tokens, alphabet="▁")
    vocab, merges = learn(counts, start, vocab_size)
    model = FallbackBPE(vocab, merges)
    return Tokenizer(
        Vocabulary(vocab), pre_tokenizer=marked_words, model=model, decoder=join_fallback
    )
