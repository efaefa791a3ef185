"""Chapter 8: special tokens and templates."""

from unittest import TestCase

from minitok.core.recipes import character_tokenizer
from minitok.core.templates import (
    AddedTokens,
    added_pattern,
    encode_pair,
    fill_template,
    parse_slot,
    split_on_added,
    with_special_tokens,
    with_template,
)

raises = TestCase().assertRaises


def test_finding_added_tokens():
    assert added_pattern(["a", "a.", "b"]).findall("a.ab ax") == ["a.", "a", "b", "a"]
    assert added_pattern([]).findall("a") == []
    assert split_on_added("x<s><s>", ["<s>"]) == [("x", False), ("<s>", True), ("<s>", True)]


def test_a_token_that_swallows_the_space_before_it():
    find = AddedTokens([{"content": "M", "id": 0, "lstrip": True}, {"content": "S", "id": 1}])
    assert find("a \tM b S") == [("a", False), ("M", True), (" b ", False), ("S", True)]


def test_special_tokens_get_the_next_ids():
    plain = character_tokenizer(["ab"])
    tokenizer = with_special_tokens(with_special_tokens(plain, ["<s>"]), ["[UNK]", "</s>"])
    assert tokenizer.encode("<s>a[UNK]</s>").ids == [3, 1, 0, 4]
    assert plain.encode("<s>").ids == [0, 0, 0]


def test_slots():
    assert [parse_slot(item) for item in ("[CLS]", "$B:1")] == [("[CLS]", 0), ("$B", 1)]
    raises(ValueError, parse_slot, "$B:x")
    raises(ValueError, parse_slot, ":1")
    filled = fill_template([("S", 0), ("$A", 0), ("$B", 1)], {"S": [9], "$A": [1, 2], "$B": [3]})
    assert filled == ([9, 1, 2, 3], [0, 0, 0, 1], [1, 0, 0, 0])


def test_a_template_for_one_text_and_for_two():
    plain = character_tokenizer(["ab"])
    tokenizer = with_template(plain, "<s> $A", "<s> $A </s> $B:1")
    assert tokenizer.encode("ab").tokens == ["<s>", "a", "b"]
    assert encode_pair(tokenizer, "a", "b") == ([3, 1, 4, 2], [0, 0, 0, 1], [1, 0, 1, 0])
    raises(ValueError, encode_pair, plain, "a", "b")


def test_a_template_that_would_drop_the_text():
    TestCase().assertRaises(ValueError, with_template, character_tokenizer(["a"]), "<s> $A<e>")


def test_only_a_pair_has_a_second_text():
    with TestCase().assertRaisesRegex(ValueError, "Only a pair"):
        with_template(character_tokenizer(["a"]), "$A $B")
