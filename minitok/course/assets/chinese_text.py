"""Real, modern Chinese: the laws of the People's Republic of China, downloaded once.

They are the work of the National People's Congress and its Standing Committee, and Article 5 of
the Copyright Law leaves them free of copyright. They come in a wheel that is never installed.
"""

import gzip
import json
from functools import cache
from pathlib import Path

from minitok.course import texts
from minitok.course.assets.model_files import pinned_file
from minitok.course.assets.pinned import LAWS
from minitok.course.browser.fetching import fetched
from minitok.shared.optional import IN_BROWSER

LAWS_FILE = "chinese_laws.txt"
LAWS_BUNDLE = "the Chinese laws"
LAWS_CREDIT = f"""The laws of the People's Republic of China are the work of the National People's
Congress and its Standing Committee. Article 5 of the Copyright Law leaves them free of copyright.
They were collected by thu-lawyer for the package {LAWS.requirement} (MIT)."""
CORPUS_STEP = 50  # chapter 18's corpus has one paragraph in this many


def laws_file() -> Path:
    if IN_BROWSER:
        return fetched(LAWS_BUNDLE) / LAWS_FILE
    return pinned_file(LAWS_FILE)


def chinese_laws() -> list[str]:
    """About 48,000 paragraphs of China's laws, which is nearly 8 MB."""
    return laws_file().read_text("utf-8").splitlines()


@cache
def bilingual_corpus() -> Path:
    """`texts.sample_corpus` with some of the laws added, as a temporary file of the same kind."""
    path = texts.sample_corpus().with_name("bilingual.jsonl.gz")
    records = [json.dumps({"text": text}) + "\n" for text in chinese_laws()[::CORPUS_STEP]]
    path.write_bytes(texts.sample_corpus().read_bytes() + gzip.compress("".join(records).encode()))
    return path
