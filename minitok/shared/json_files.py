"""Reading JSON and text with errors that help, and writing them without risking the old file."""

import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from minitok.core.saving import replace_file as replace_file
from minitok.errors import MinitokError
from minitok.shared.arguments import describe
from minitok.shared.text_bytes import decode, lines_before

FilePath = str | os.PathLike[str]


def as_path(path: FilePath) -> Path:
    if not isinstance(path, str | os.PathLike) or "\0" in str(path):
        raise MinitokError(f"Expected the path of a file, but got {describe(path)}.")
    return Path(os.path.expanduser(path))  # noqa: PTH111 (Path's own raises for "~$draft.txt")


def as_text(content: bytes, name: FilePath) -> str:
    try:
        text = decode(content)
    except UnicodeDecodeError as error:
        raise MinitokError(
            f"{name}, line {1 + lines_before(error)} is not UTF-8 text. It may be cut short or in "
            "another encoding. Download it again, or save it as UTF-8."
        ) from None
    if text.startswith("version https://git-lfs"):
        raise MinitokError(f"{name} is a Git LFS pointer. Fetch the real file: git lfs pull.")
    return text


def parse_json(content: str | bytes, name: str, parse_float: Callable[[str], float] = float) -> Any:
    text = content.removeprefix("\ufeff") if isinstance(content, str) else as_text(content, name)
    if not text.strip():
        raise MinitokError(f"{name} is empty. Save or download it again.")
    try:
        return json.loads(text, parse_float=parse_float)
    except RecursionError:
        raise MinitokError(f"{name} is nested too deeply. Save or download it again.") from None
    except ValueError as error:
        raise MinitokError(
            f"{name} is not complete JSON: {error}. It may be cut short, or another kind of file. "
            "Download it again, or save it as UTF-8."
        ) from None


def read_bytes(path: FilePath) -> bytes:
    try:
        return as_path(path).read_bytes()
    except OSError as error:
        raise MinitokError(
            f"Cannot read {str(path)!r:.200}: {error.strerror}. Give the path of a saved file."
        ) from error


def read_json(path: FilePath, parse_float: Callable[[str], float] = float) -> Any:
    return parse_json(read_bytes(path), str(path), parse_float)


def read_text(path: FilePath) -> str:
    return as_text(read_bytes(path), path)


def format_json(value: object, pretty: bool) -> str:
    if pretty:
        return json.dumps(value, ensure_ascii=False, indent=2)
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def write_json(path: FilePath, value: object, pretty: bool = True) -> None:
    write_text(path, format_json(value, pretty))


def write_text(path: FilePath, text: str) -> None:
    """Save the text as UTF-8, whole or not at all."""
    target = as_path(path).resolve()
    try:
        replace_file(target, text.encode("utf-8"))
    except OSError as error:
        raise MinitokError(
            f"Cannot save {path}: {error.strerror or error}. Nothing was changed. "
            "Name a file in a folder that exists, has room and can be written to. If the file is "
            "open in another program, close it there."
        ) from error
