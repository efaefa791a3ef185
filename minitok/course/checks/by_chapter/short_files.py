"""Checks for chapter 7's short save and load."""

import json
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from minitok.core import Tokenizer, Vocabulary, load, save
from minitok.core.bpe import BPE
from minitok.core.cleaning import lowercase, nfkc
from minitok.core.words import split_words
from minitok.course.checks.answer_check import AnswerCheck
from minitok.course.checks.function_check import FunctionCheck
from minitok.course.translation.language import say
from minitok.errors import MinitokError

NORMALIZERS: dict[str | None, Callable[[str], str]] = {
    None: str,
    "Lowercase": lowercase,
    "NFKC": nfkc,
}
VOCABULARY = {"<?>": 0, "f": 1, "i": 2, "n": 3, "é": 4, "fi": 5, "fin": 6}
MERGES = [("f", "i"), ("fi", "n")]
CASES = [(None, "fin é"), (None, "Fin"), ("Lowercase", "Fin, fin"), ("NFKC", "ﬁn Fin")]


def small_tokenizer(normalizer: str | None) -> Tokenizer:
    return Tokenizer(
        Vocabulary(VOCABULARY),
        "<?>",
        normalizer=NORMALIZERS[normalizer],
        pre_tokenizer=split_words,
        model=BPE(dict(VOCABULARY), list(MERGES), "<?>"),
    )


def tokens_after_saving(function: Any, normalizer: str | None, text: str) -> list[str]:
    """Save with this function, load with ours, and encode the text."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "tokenizer.json")
        function(small_tokenizer(normalizer), path)
        written = path.read_text("utf-8")
        try:
            return load(path).encode(text).tokens
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise MinitokError(
                say(
                    "Our load cannot use your file. Compare it with the example in the exercise, "
                    "and take the unknown token from the model:\n{written}",
                    written=written,
                )
            ) from error


def tokens_after_loading(
    function: Any, normalizer: str | None, text: str, pre_tokenizer: str = "Whitespace"
) -> Any:
    """Load a file that names these stages. Give the text's tokens, and the unknown token."""
    content = {
        "normalizer": {"type": normalizer} if normalizer else None,
        "pre_tokenizer": {"type": pre_tokenizer},
        "model": {"type": "BPE", "vocab": VOCABULARY, "merges": MERGES, "unk_token": "<?>"},
    }
    with TemporaryDirectory() as folder:
        path = Path(folder, "tokenizer.json")
        path.write_text(json.dumps(content), "utf-8")
        tokenizer = function(path)
    if tokenizer is None:
        return None
    if not callable(tokenizer.normalizer):
        raise MinitokError(say("The normalizer is not a function. For null, use `str`."))
    if {tokenizer.unk_token, tokenizer.model.unk_token} - {None, "<?>"}:
        raise MinitokError(say("Take the unknown token from the file. It is not always [UNK]."))
    return {"tokens": tokenizer.encode(text).tokens, "unk_token": tokenizer.unk_token}


def save_without_normalizer(tokenizer: Tokenizer, path: Path) -> None:
    """Mistake: write null for every normalizer."""
    tokenizer.normalizer = str
    save(tokenizer, path)


def save_without_merges(tokenizer: Tokenizer, path: Path) -> None:
    """Mistake: write only the vocabulary."""
    tokenizer.model = BPE(VOCABULARY, [], "<?>")
    save(tokenizer, path)


def load_merges_as_lists(path: Path) -> Tokenizer:
    """Mistake: leave the pairs as JSON gives them."""
    tokenizer = load(path)
    tokenizer.model = BPE(VOCABULARY, json.loads(json.dumps(MERGES)), "<?>")
    return tokenizer


def load_skipping_unknown_names(path: Path) -> Tokenizer:
    """Mistake: skip a normalizer whose name is not known."""
    return load(path, normalizer=str) if "Nmt" in path.read_text("utf-8") else load(path)


def load_without_unknown(path: Path) -> Tokenizer:
    """Mistake: give the unknown token to the model alone."""
    tokenizer = load(path)
    tokenizer.unk_token = None
    return tokenizer


CHECKS: dict[str, FunctionCheck | AnswerCheck] = {
    "short_save": FunctionCheck(
        save,
        CASES,
        mistakes={
            say("When we load your file, it has no normalizer."): save_without_normalizer,
            say("When we load your file, it has no merges."): save_without_merges,
        },
        use=tokens_after_saving,
    ),
    "short_load": FunctionCheck(
        load,
        [*CASES, ("Nmt", "a name that is not in STAGES")],
        mistakes={
            say("JSON has no tuples. Turn each merge back into a tuple."): load_merges_as_lists,
            say(
                "Raise a ValueError for a name that is not in STAGES."
            ): load_skipping_unknown_names,
            say("The `Tokenizer` needs the unknown token too."): load_without_unknown,
        },
        rare={
            say("The name of the pre-tokenizer must be in STAGES too."): [(None, "fin", "Unknown")]
        },
        use=tokens_after_loading,
    ),
}
