"""Chapter 1: a vocabulary, and tokens of characters and of words."""

from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import TestCase

from minitok.core.recipes import character_tokenizer, word_tokenizer
from minitok.core.vocabulary import Vocabulary, build_vocabulary, look_up
from minitok.core.words import count_words, split_words

raises = TestCase().assertRaises


def test_build_vocabulary():
    counts = {"c": 2, "a": 1, "b": 2}
    assert build_vocabulary(counts) == {"b": 0, "c": 1, "a": 2}
    assert build_vocabulary(counts, ["?", "a"]) == {"?": 0, "a": 1, "b": 2, "c": 3}
    assert build_vocabulary({"a": 1}, ["?", "?"]) == {"?": 0, "a": 1}
    assert build_vocabulary(counts, ["?"], 2) == {"?": 0, "b": 1}


def test_look_up():
    assert [look_up(token, {"a": 0, "?": 1}, "?") for token in "ab"] == [0, 1]
    assert look_up("a", {"a": 0}, None) == 0
    raises(ValueError, look_up, "b", {"a": 0}, "?")
    raises(ValueError, look_up, "b", {"a": 0}, None)


def test_a_vocabulary_goes_both_ways_and_cannot_be_changed():
    vocabulary = Vocabulary(ids := {"?": 0, "a": 5})
    ids["b"] = 6
    assert (dict(vocabulary), len(vocabulary)) == ({"?": 0, "a": 5}, 2)
    assert vocabulary.to_ids("ab", "?") == [5, 0]
    assert vocabulary.to_tokens([5, 0]) == ["a", "?"]
    raises(ValueError, vocabulary.to_tokens, [1])
    raises(ValueError, Vocabulary, {"a": 0, "b": 0})


def test_a_saved_vocabulary_loads():
    with TemporaryDirectory() as folder:
        Vocabulary({"潮": 1, "\n": 0}).save(path := Path(folder, "vocab.json"))
        assert dict(Vocabulary.from_file(path)) == {"潮": 1, "\n": 0}


def test_count_words():
    assert count_words(["a b", "a"], str.split) == {"a": 2, "b": 1}
    raises(ValueError, count_words, "a text that is not in a list", str.split)


def test_a_character_tokenizer():
    tokenizer = character_tokenizer(["see the sea"])
    assert tokenizer.encode("the sky").ids == [6, 5, 1, 2, 3, 0, 0]
    assert tokenizer.decode([3, 1, 2, 0]) == "se [UNK]"


def test_a_word_tokenizer():
    assert split_words(" It's 6:42?! 潮é_\n") == ["It", "'", "s", "6", ":", "42", "?!", "潮é_"]
    assert split_words("cafe\u0301 पानी") == ["cafe\u0301", "पानी"]  # a mark belongs to its word
    tokenizer = word_tokenizer(["low tide, low sun"], size=3)
    assert tokenizer.decode(tokenizer.encode("low, sun").ids) == "low , [UNK]"
