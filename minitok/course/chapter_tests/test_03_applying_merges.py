"""Chapter 3: applying merges, and a tokenizer that does."""

from unittest import TestCase

from minitok.core.bpe import BPE, apply_merges, bpe_tokenizer, rank_merges, split_before_spaces


def test_rank_merges():
    assert rank_merges([("b", "c"), ("a", "b")]) == {("b", "c"): 0, ("a", "b"): 1}


def test_apply_merges():
    ranks = {("b", "c"): 0, ("a", "b"): 1, ("a", "a"): 2, ("bc", "d"): 3}
    assert apply_merges(tuple("abcd"), ranks) == ("a", "bcd")
    assert apply_merges(tuple("aaa"), ranks) == ("aa", "a")
    assert apply_merges((), ranks) == ()


def test_split_before_spaces():
    assert split_before_spaces("a b,  c\n ") == ["a", " b,", " ", " c\n", " "]


def test_the_model_and_characters_that_it_lacks():
    vocab, merges = {"a": 0, "b": 1, "ab": 2, "?": 3}, [("a", "b")]
    assert BPE(vocab, merges, "?")("abxab") == ("ab", "?", "ab")
    dropping = BPE(vocab, merges)
    dropping.drop_unknown = True
    assert dropping("axb") == ("ab",)
    with TestCase().assertRaisesRegex(ValueError, "'x'"):
        BPE(vocab, merges)("axb")


def test_a_bpe_tokenizer():
    tokenizer = bpe_tokenizer(["low low lower", "a low wall"], vocab_size=11)
    encoding = tokenizer.encode("a lower owl!")
    assert encoding.tokens == ["a", " low", "e", "r", " ", "o", "w", "l", "[UNK]"]
    assert tokenizer.decode(encoding.ids) == "a lower owl[UNK]"
