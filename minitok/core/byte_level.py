"""Byte-level BPE: text as UTF-8 bytes, with a printable stand-in for each byte."""

from collections.abc import Callable, Iterable
from typing import Any

import regex

from .bpe import BPE, starting_vocabulary, train_bpe
from .tokenizer import Tokenizer
from .verbatim import is_plain_text
from .vocabulary import Vocabulary
from .words import count_words


def make_stand_ins() -> dict[int, str]:
    """A visible character for each byte: its own if it has one, or else a spare from 256 up."""
    stand_ins = {}
    spare = 256
    for byte in range(256):
        if chr(byte).isprintable() and chr(byte) != " ":
            stand_ins[byte] = chr(byte)
        else:
            stand_ins[byte] = chr(spare)
            spare += 1
    return stand_ins


STAND_IN = make_stand_ins()
BYTE_OF = {stand_in: byte for byte, stand_in in STAND_IN.items()}


def to_stand_ins(text: str) -> str:
    """Write each UTF-8 byte of the text as its stand-in."""
    return "".join([STAND_IN[byte] for byte in text.encode("utf-8")])


def to_bytes(token: str) -> bytes:
    """The bytes that a token's stand-ins stand for."""
    return bytes([BYTE_OF[stand_in] for stand_in in token])


GPT2_WORD = regex.compile(
    r"'(?:s|t|re|ve|m|ll|d)"  # the end of an English contraction
    r"| ?\p{L}+"  # letters, with the space in front if there is one
    r"| ?\p{N}+"  # digits, likewise
    r"| ?[^\s\p{L}\p{N}]+"  # punctuation and everything else, likewise
    r"|\s+(?!\S)"  # white space, but leave its last character for the next word
    r"|\s+"  # that last character, if no word took it
)


def byte_level_words(text: str) -> list[str]:
    """Split the text as GPT-2 does, then write each word in stand-ins."""
    return [to_stand_ins(word) for word in GPT2_WORD.findall(text)]


def decode_byte_level(tokens: Iterable[str]) -> str:
    """Join the bytes of all the tokens first, and only then read them as UTF-8."""
    return to_bytes("".join(tokens)).decode("utf-8", errors="replace")


def join_byte_level(tokens: list[str]) -> str:
    """The decoder. Special tokens are plain text, so it writes them in stand-ins first."""
    spelled = [to_stand_ins(token) if is_plain_text(token, BYTE_OF) else token for token in tokens]
    return decode_byte_level(spelled)


def byte_level_tokenizer(
    texts: Iterable[str], vocab_size: int, learn: Callable[..., Any] = train_bpe
) -> Tokenizer:
    """Train a tokenizer that merges bytes, and so can spell any text."""
    counts = count_words(texts, byte_level_words)
    start = starting_vocabulary(counts, alphabet=STAND_IN.values())
    vocab, merges = learn(counts, start, vocab_size)
    model = BPE(vocab, merges)
    return Tokenizer(
        Vocabulary(vocab), pre_tokenizer=byte_level_words, model=model, decoder=join_byte_level
    )
