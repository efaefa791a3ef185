"""Chapter 7: the stages of a tokenizer, its file, and offsets."""

import json
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import TestCase

from minitok.core.bpe import bpe_tokenizer
from minitok.core.byte_fallback import fallback_tokenizer
from minitok.core.byte_level import byte_level_tokenizer, byte_level_words
from minitok.core.cleaning import Normalizers, lowercase, nfc, nfd, nfkc, strip_marks
from minitok.core.cutting import PreTokenizers, split_digits
from minitok.core.files import load, save
from minitok.core.formats import read_merges, read_model
from minitok.core.guessing import cluster_edits, compared_edits
from minitok.core.recipes import character_tokenizer, word_tokenizer
from minitok.core.spans import Traced, character_edits, rewrite, source, trace
from minitok.core.token_offsets import follow_added, offsets
from minitok.core.tokenizer import Encoding, Tokenizer, whole
from minitok.core.tracing import follow, follow_cut, token_spans
from minitok.core.verbatim import nothing_added
from minitok.core.vocabulary import Vocabulary
from minitok.core.writing import write_stage

refuses = TestCase().assertRaisesRegex


def test_the_default_stages_change_nothing():
    assert (whole("a b"), whole("")) == (["a b"], [])
    assert nothing_added("a b") == [("a b", False)]
    assert Tokenizer(Vocabulary({"a b": 0})).encode("a b") == Encoding([0], ["a b"])


def test_the_stages_run_in_order():
    tokenizer = Tokenizer(
        Vocabulary({"?": 0, "a": 1, "b": 2, "X": 3}),
        unk_token="?",
        added_tokens=lambda text: [(part, part == "X") for part in text.partition("X")],
        normalizer=str.lower,
        pre_tokenizer=str.split,
        model=list,
        post_processor=lambda ids: [*ids, 3],
        decoder="-".join,
    )
    assert tokenizer.tokenize("XAB c") == ["X", "a", "b", "c"]
    assert tokenizer.encode("XAB c") == Encoding([3, 1, 2, 0, 3], ["X", "a", "b", "?", "X"])
    assert tokenizer.decode([1, 2]) == "a-b"


def test_traced_text():
    assert trace("abc")[1:] == Traced("bc", [(1, 2), (2, 3)])
    assert source(Traced("abc", [(4, 6), (2, 3), (9, 10)]), 0, 2) == (2, 6)
    rewritten = rewrite(trace("abcd")[1:], [("xy", (0, 2)), ("", (2, 3))])
    assert rewritten == Traced("xy", [(1, 3), (1, 3)])


def test_edits():
    assert character_edits("ßa", str.upper) == [("SS", (0, 1)), ("A", (1, 2))]
    assert cluster_edits("e\u0301e", nfc) == [("é", (0, 2)), ("e", (2, 3))]
    assert follow(trace("e\u0301e"), nfc).spans == [(0, 2), (2, 3)]
    assert compared_edits("a..b", "a!b") == [("a", (0, 1)), ("!", (1, 3)), ("b", (3, 4))]
    assert compared_edits("a", "<a>") == [("<", (0, 1)), ("a", (0, 1)), (">", (0, 1))]
    assert compared_edits("ab", "xy") == [("x", (0, 1)), ("y", (1, 2))]
    assert token_spans(["ab", "c"]) == [(0, 2), (2, 3)]


def test_following():
    assert follow(trace("ßS"), str.upper).spans == [(0, 1), (0, 1), (1, 2)]
    assert follow(trace("e\u0301x"), nfc) == Traced("éx", [(0, 2), (2, 3)])
    assert follow_cut(trace("a b"), str.split) == [Traced("a", [(0, 1)]), Traced("b", [(2, 3)])]
    parts = follow_added(trace("a a"), lambda text: [("a", False), ("a", True)])
    assert parts == [(Traced("a", [(0, 1)]), False), (Traced("a", [(2, 3)]), True)]


def test_offsets():
    tokenizer = replace(byte_level_tokenizer(["fi"], 257), normalizer=nfkc)
    rows = [("fi", (0, 1)), ("Ġ", (1, 2)), ("Ã", (2, 4)), ("©", (2, 4))]
    assert offsets(tokenizer, "ﬁ e\u0301") == rows
    rows = [("▁a", (0, 1)), ("▁", (1, 2)), ("<0x30>", (2, 3))]
    assert offsets(fallback_tokenizer(["a"], 259), "a 0") == rows


def test_what_is_saved_loads():
    texts, text = ["low lower 1848 é"], "Lower, É 18 潮"
    cleaning = Normalizers([nfkc, nfd, strip_marks, lowercase, nfc])
    cutting = PreTokenizers([split_digits, byte_level_words])
    for tokenizer in [
        character_tokenizer(texts),
        word_tokenizer(texts),
        bpe_tokenizer(texts, 15),
        fallback_tokenizer(texts, 270),
        replace(byte_level_tokenizer(texts, 262), normalizer=cleaning, pre_tokenizer=cutting),
    ]:
        with TemporaryDirectory() as folder:
            save(tokenizer, path := Path(folder, "tokenizer.json"))
            loaded, ids = load(path), tokenizer.encode(text).ids
            assert (loaded.encode(text).ids, loaded.decode(ids)) == (ids, tokenizer.decode(ids))
            assert load(path, normalizer=str.upper).normalizer is str.upper


def test_the_names_in_the_file():
    assert write_stage("normalizer", str) is None
    assert write_stage("normalizer", nfc) == {"type": "NFC"}
    assert read_merges(["a b", ["c", " "]]) == [("a", "b"), ("c", " ")]
    old = {"vocab": {"a": 0, "aa": 1}, "merges": ["a a"], "end_of_word_suffix": ""}
    assert read_model(old)("aa") == ("aa",)


def test_a_stage_that_the_file_has_no_name_for_is_refused():
    refuses(ValueError, "swapcase", write_stage, "normalizer", str.swapcase)


def test_load_refuses_by_name_what_it_cannot_do():
    model = {"type": "BPE", "vocab": {"a": 0}, "merges": []}
    for name, change in {
        "Nmt": {"normalizer": {"type": "Nmt"}},
        "add_prefix_space": {"pre_tokenizer": {"type": "ByteLevel", "add_prefix_space": True}},
        "dropout": {"model": model | {"dropout": 0.1}},
        "colour": {"model": model | {"colour": None}},
        "truncation": {"truncation": {"max_length": 8}},
        "no model": {"model": None},
    }.items():
        with TemporaryDirectory() as folder:
            path = Path(folder, "tokenizer.json")
            path.write_text(json.dumps({"model": model} | change), encoding="utf-8")
            refuses(ValueError, name, load, path)
