"""The files that hold a model alone: vocab.json, merges.txt and vocab.txt."""

from collections.abc import Iterable
from pathlib import Path

from minitok.core.bpe import Pair
from minitok.errors import MinitokError
from minitok.shared.json_files import FilePath, as_path, read_text
from minitok.shared.vocabulary import Vocabulary

MERGES_HEADER = "#version"  # other lines may start with # too, and are merges


def path_in(folder: FilePath, prefix: str | None, name: str) -> Path:
    return as_path(folder) / (f"{prefix}-{name}" if prefix else name)


def read_lines(path: FilePath) -> list[str]:
    """The file's lines. `splitlines` would also cut at characters that tokens may hold."""
    text = read_text(path).rstrip(" \t\r\n")
    if not text:
        raise MinitokError(f"{path} is empty. Save or download it again.")
    lines = [line.rstrip(" \t\r") for line in text.split("\n" if "\n" in text else "\r")]
    if len(lines) > 1 and all("\0" in line for line in lines):
        raise MinitokError(f"{path} has zero bytes throughout, as UTF-16 has. Save it as UTF-8.")
    return lines


def read_merges_file(path: FilePath) -> list[Pair]:
    merges = []
    for number, line in enumerate(read_lines(path), start=1):
        if line and not (number == 1 and line.startswith(MERGES_HEADER)):
            left, _, right = line.partition(" ")
            if not left or not right or " " in right:
                raise MinitokError(
                    f"{path}, line {number}: {line!r:.60} is not two tokens with a space between. "
                    "Give the model's merges.txt."
                )
            merges.append((left, right))
    return merges


def read_token_list(path: FilePath) -> dict[str, int]:
    return {line: at for at, line in enumerate(read_lines(path))}


def require_plain(tokens: Iterable[str], separators: str, name: str) -> None:
    """Refuse a token that the file `name` could not give back as it was written."""
    for token in tokens:
        if set(token) & set(separators) or token != token.rstrip(" \t"):
            raise MinitokError(
                f"{name} cannot hold the token {token!r}. Use Tokenizer.save instead."
            )


def format_merges(merges: Iterable[Pair]) -> str:
    require_plain((token for pair in merges for token in pair), " \r\n", "merges.txt")
    return "".join([f"{MERGES_HEADER}: 0.2\n", *(f"{left} {right}\n" for left, right in merges)])


def format_token_list(vocabulary: Vocabulary) -> str:
    require_plain(vocabulary, "\r\n", "vocab.txt")
    if list(vocabulary.values()) != list(range(len(vocabulary))):
        raise MinitokError("vocab.txt cannot hold ids with gaps. Use Tokenizer.save instead.")
    return "".join(token + "\n" for token in vocabulary)
