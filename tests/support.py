"""What several test files share."""

import json
import os
import random
from functools import cache
from pathlib import Path

import pytest
import tokenizers as reference

import minitok
from minitok.course import real_file
from minitok.course.assets.downloads import download_from_hub
from minitok.course.assets.model_files import HUB_MODELS, LANGUAGE_MODEL_FILES, SOURCES, model_file
from minitok.files.hub import find_file

ROOT = Path(__file__).parent.parent
STRICT = bool(os.environ.get("MINITOK_STRICT"))
OTHER_CHECKSUMS = {
    ("T5", "spiece.model"): "d60acb128cf7b7f2536e8f38a5b18a05535c9e14c7a355904270e15b0945ea86"
}
HARD_CASES = [
    json.loads(line) for line in (ROOT / "tests/data/hard_texts.jsonl").read_bytes().splitlines()
]
HARD_TEXTS = [case["text"] for case in HARD_CASES]
# Unicode versions differ in recent characters; tools/unicode_differences.py measures by how much.
SETTLED_TEXTS = [case["text"] for case in HARD_CASES if case["kind"] != "unicode_version"]
PARTS = [
    *"aaabbcAB    \n\t.,!$-_'1290",
    *["é", "e\u0301", "\u0323", "你", "好", "😀", "½", "ﬁ", "İ", "Σ", "▁", "\u00a0", "\u3000"],
    *["\x1c", "\x00", "\r\n", "'s", "\u200d", "²", "한", "\ufffd", "Ġ", "ab", "<s>", "[X]"],
]


def random_texts(count, seed=0, longest=12):
    generator = random.Random(seed)
    return [
        "".join(generator.choices(PARTS, k=generator.randint(0, longest))) for _ in range(count)
    ]


def both(source):
    """The value of one expression, such as "normalizers.NFC()", in minitok and in the reference."""
    return eval(source, dict(vars(minitok))), eval(source, dict(vars(reference)))


def view(encoding, offsets=True):
    names = ["ids", "tokens", "type_ids", "attention_mask", "special_tokens_mask", "word_ids"]
    return {name: getattr(encoding, name) for name in names + ["offsets"] * offsets}


def twin(tokenizer):
    """The reference's tokenizer for what a minitok tokenizer saves."""
    return reference.Tokenizer.from_str(tokenizer.to_str())


def real_chinese():
    path = Path("/usr/share/games/fortunes/chinese")
    if not path.exists():
        pytest.skip("Real Chinese text comes from Debian's fortunes-zh, which is not installed.")
    return path.read_text(encoding="utf-8")


@cache
def packaged_file(model):
    try:
        return real_file(model)
    except minitok.MinitokError as error:
        pytest.skip(str(error))


@cache
def hub_file(name, file="tokenizer.json"):
    """A file by its model's name on the hub. The course's models give their pinned files."""
    model = next((model for model in HUB_MODELS if HUB_MODELS[model] == name), None)
    try:
        if model is None:  # a test of loading by name, which takes what the hub has today
            return find_file(name, file)
        if file == "tokenizer.json":
            return real_file(model)
        return download_from_hub(SOURCES[model], file, OTHER_CHECKSUMS[model, file])
    except minitok.MinitokError as error:
        pytest.skip(str(error))


def language_model_files():
    try:
        return [model_file(file) for file in LANGUAGE_MODEL_FILES]
    except minitok.MinitokError as error:
        pytest.skip(str(error))


def byte_level(texts, vocab_size=400, library=minitok, special_tokens=("<s>",)):
    tokenizer = library.Tokenizer(library.models.BPE())
    tokenizer.pre_tokenizer = library.pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = library.decoders.ByteLevel()
    trainer = library.trainers.BpeTrainer(
        vocab_size=vocab_size,
        special_tokens=list(special_tokens),
        initial_alphabet=library.pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    tokenizer.train_from_iterator(texts, trainer)
    return tokenizer


def byte_fallback(texts, vocab_size=400):
    tokenizer = minitok.Tokenizer(minitok.models.BPE(byte_fallback=True))
    tokenizer.pre_tokenizer = minitok.pre_tokenizers.Metaspace(prepend_scheme="never")
    decoders = minitok.decoders
    tokenizer.decoder = decoders.Sequence(
        [decoders.Replace("▁", " "), decoders.ByteFallback(), decoders.Fuse()]
    )
    trainer = minitok.trainers.BpeTrainer(vocab_size=vocab_size, special_tokens=["<s>"])
    tokenizer.train_from_iterator(texts, trainer)
    return tokenizer
