"""Normalizers, which make texts equal that should get the same tokens."""

import unicodedata
from collections.abc import Callable

import regex


def nfc(text: str) -> str:
    """Join each letter and its marks into one character, where Unicode has one."""
    return unicodedata.normalize("NFC", text)


def nfd(text: str) -> str:
    """Take letters and their marks apart."""
    return unicodedata.normalize("NFD", text)


def nfkc(text: str) -> str:
    """As `nfc`, after replacing variants such as ligatures by plain characters."""
    return unicodedata.normalize("NFKC", text)


def lowercase(text: str) -> str:
    """Lowercase each character separately."""
    return "".join([character.lower() for character in text])


def strip_marks(text: str) -> str:
    """Remove every combining mark."""
    return regex.sub(r"\p{M}", "", text)


class Normalizers:
    """Several normalizers as one."""

    def __init__(self, steps: list[Callable[[str], str]]) -> None:
        self.steps = steps

    def __call__(self, text: str) -> str:
        for step in self.steps:
            text = step(text)
        return text
