"""Chapter 14: files of the same shape as real models', with tiny vocabularies."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import TestCase

from minitok.core.byte_level import byte_level_tokenizer
from minitok.core.files import load, save
from minitok.core.real_models import clean_for_bert, fold_for_bert, split_for_bert
from minitok.core.recipes import character_tokenizer
from minitok.core.templates import encode_pair, with_template
from minitok.core.verbatim import nothing_added

BYTES = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": True}
GPT2 = {
    "added_tokens": [{"id": 4, "content": "<e>", "special": True, "normalized": True}],
    "pre_tokenizer": BYTES,
    "post_processor": BYTES,
    "decoder": BYTES,
    "model": {"vocab": {"a": 0, "Ġ": 1, "Ġa": 2, "1": 3}, "merges": ["Ġ a"]},
}


def test_a_token_that_only_the_template_uses_is_saved():
    tokenizer = with_template(byte_level_tokenizer(["a"], 256), "$A <end>")
    tokenizer.added_tokens = nothing_added
    with TemporaryDirectory() as folder:
        save(tokenizer, path := Path(folder, "tokenizer.json"))
        assert load(path).encode("a<end>") == tokenizer.encode("a<end>")


def loaded(content):
    """By way of saving it again, which must lose nothing."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "tokenizer.json")
        path.write_text(json.dumps(content), encoding="utf-8")
        save(load(path), path)
        return load(path)


def test_like_gpt2():
    assert loaded(GPT2).encode("a a1<e>").ids == [0, 2, 3, 4]
    assert loaded(GPT2).decode([0, 2, 3, 4]) == "a a1<e>"


def test_like_roberta():
    added = [{"id": 4, "content": "<s>"}, {"id": 5, "content": "<m>", "lstrip": True}]
    template = {"type": "RobertaProcessing", "cls": ["<s>", 4], "sep": ["1", 3]}
    tokenizer = loaded(GPT2 | {"added_tokens": added, "post_processor": template})
    assert tokenizer.encode("a <m>").ids == [4, 0, 5, 3]
    assert encode_pair(tokenizer, "a", " a")[:2] == ([4, 0, 3, 3, 2, 3], [0] * 6)


def test_ways_of_matching_that_are_refused():
    for option in ("rstrip", "single_word", "normalized"):
        added = [{"id": 4, "content": "<e>", option: True}]
        content = GPT2 | {"added_tokens": added, "normalizer": {"type": "NFC"}}
        TestCase().assertRaisesRegex(ValueError, option, loaded, content)


def test_ids_written_as_text_are_refused():
    content = GPT2 | {"model": {"vocab": {"a": "0"}, "merges": []}}
    TestCase().assertRaisesRegex(ValueError, "whole numbers", loaded, content)


def test_a_saved_template():
    tokenizer = with_template(character_tokenizer(["ab"]), "<s> $A", "$A <s>:1 $B:1")
    with TemporaryDirectory() as folder:
        save(tokenizer, path := Path(folder, "tokenizer.json"))
        content = json.loads(path.read_bytes())
        assert load(path).post_processor == tokenizer.post_processor
    assert content["post_processor"]["pair"][1:] == [
        {"SpecialToken": {"id": "<s>", "type_id": 1}},
        {"Sequence": {"id": "B", "type_id": 1}},
    ]
    assert content["added_tokens"][0]["special"] and len(content["added_tokens"][0]) == 7


def test_berts_stages():
    assert clean_for_bert("É\0\u200b\t潮か") == "É  潮 か"
    assert fold_for_bert("É\0कि") == "eकि"
    assert split_for_bert(" a-b\t$1?!€") == ["a", "-", "b", "$", "1", "?", "!", "€"]


def test_like_bert():
    vocab = {"?": 0, "e": 1, "##a": 2, ",": 3}
    tokenizer = loaded(
        {
            "normalizer": {"type": "BertNormalizer", "strip_accents": None, "lowercase": True},
            "pre_tokenizer": {"type": "BertPreTokenizer"},
            "decoder": {"type": "WordPiece", "prefix": "##", "cleanup": True},
            "model": {"vocab": vocab, "unk_token": "?", "max_input_chars_per_word": 100},
        }
    )
    assert tokenizer.encode("Éa, x").ids == [1, 2, 3, 0]
    assert tokenizer.decode([1, 2, 3, 1]) == "ea, e"


def test_like_t5():
    marks = {"type": "Metaspace", "replacement": "▁", "str_rep": "▁", "add_prefix_space": True}
    cutting = {"type": "Sequence", "pretokenizers": [{"type": "WhitespaceSplit"}, marks]}
    model = {"unk_id": 1, "vocab": [["▁a", -1.0], ["<unk>", 0.0], ["▁", -2.0], ["a", -2.0]]}
    tokenizer = loaded({"pre_tokenizer": cutting, "decoder": marks, "model": model})
    assert tokenizer.encode("a \n aa xy").ids == [0, 0, 3, 2, 1]
    assert tokenizer.decode([0, 0, 3]) == "a aa"
