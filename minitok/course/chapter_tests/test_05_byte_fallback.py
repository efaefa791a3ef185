"""Chapter 5: byte fallback, its decoder, and decoding one id at a time."""

from minitok.core.byte_fallback import (
    FallbackBPE,
    byte_token,
    fall_back,
    fallback_tokenizer,
    join_bytes,
    join_fallback,
    mark_spaces,
    marked_words,
)
from minitok.core.decoding import (
    Stream,
    decode_stream,
    held_text,
    stream_step,
)
from minitok.core.stray_bytes import read_bytes


def test_falling_back():
    assert [byte_token(10), byte_token(195)] == ["<0x0A>", "<0xC3>"]
    known = {"a": 0, "<0xC3>": 1, "<0xA9>": 2}
    assert [fall_back(each, known) for each in "aéè"] == [["a"], ["<0xC3>", "<0xA9>"], []]
    assert FallbackBPE(known, [], "?")("éè") == ("<0xC3>", "<0xA9>", "?")


def test_marks():
    assert [mark_spaces(text) for text in ("a b", " a", "")] == ["▁a▁b", "▁a", ""]
    assert mark_spaces("a b", "_") == "_a_b"
    assert marked_words("a  b\nc") == ["▁a", "▁", "▁b\nc"]


def test_reading_bytes():
    assert read_bytes(b"\xc3\xa9\xe4\xbdA\xff") == "é\ufffd\ufffdA\ufffd"
    assert join_bytes(["a", "<0xC3>", "<0xa9>", "b", "<0x4>"]) == ["a", "é", "b", "<0x4>"]


def test_the_decoder():
    assert join_fallback(["▁", "▁a", "<0xC3>", "<0xA9>", "▁b"]) == " aé b"


def test_a_fallback_tokenizer():
    tokenizer = fallback_tokenizer(["low low 潮"], vocab_size=264)
    encoding = tokenizer.encode("low 潮é")
    assert encoding.tokens == ["▁low", "▁", "潮", "<0xC3>", "<0xA9>"]
    assert tokenizer.decode(encoding.ids) == "low 潮é"


def test_a_corpus_that_spells_a_byte_token():
    tokenizer = fallback_tokenizer(["m<0x41>m x<0x41>y <0x41>"] * 3, vocab_size=300)
    assert tokenizer.decode(tokenizer.encode("m<0x41>m").ids) == "m<0x41>m"


def test_one_step_of_a_stream():
    def decode(ids):
        return bytes(ids).decode(errors="replace").lstrip()

    assert held_text(Stream((97,), (32, 98)), decode) == " b"
    assert stream_step(Stream((97,)), 195, decode) == ("", Stream((97,), (195,)))
    assert stream_step(Stream((97,), (195,)), 169, decode) == ("é", Stream((195, 169), ()))
    assert stream_step(Stream(), 32, decode) == ("", Stream((), (32,)))


def test_a_whole_stream():
    tokenizer = fallback_tokenizer(["a a"], vocab_size=259)
    ids = tokenizer.encode("a aéé").ids[:-1]
    assert list(decode_stream(tokenizer, ids)) == ["a", " a", "", "é", "", "\ufffd"]
