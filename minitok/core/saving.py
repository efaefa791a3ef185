"""Given with chapter 1: writing a file whole or not at all."""

import os
import shutil
import uuid
from pathlib import Path


def replace_file(path: str | Path, content: bytes) -> None:
    """Write a draft beside the file, then swap it in, so that a failure changes nothing."""
    target = Path(path).resolve()
    draft = target.parent / f".{uuid.uuid4().hex}.tmp"
    try:
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if target.is_file():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        if draft.exists():
            draft.unlink()
