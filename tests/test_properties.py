"""What must hold for any text."""

from collections import Counter
from functools import reduce

from hypothesis import given
from hypothesis import strategies as st

from minitok import CharTokenizer, decoders, normalizers, pre_tokenizers
from minitok.core import bpe
from minitok.course import texts
from minitok.fast import bpe_training
from tests.support import PARTS, byte_fallback, byte_level

CORPUS = [texts.english(), texts.chinese()[:100]]
BYTE_LEVEL = byte_level(CORPUS, 700)
FALLBACK = byte_fallback(CORPUS, 700)
LLAMA_STYLE = byte_fallback(CORPUS, 700)
LLAMA_STYLE.decoder = decoders.Sequence([*FALLBACK.decoder, decoders.Strip(" ", 2, 1)])
METASPACE = byte_fallback(CORPUS, 700)
METASPACE.decoder = decoders.Sequence([decoders.Metaspace(), decoders.ByteFallback()])
NO_DECODER = byte_level(CORPUS, 700)
NO_DECODER.decoder = None

characters = st.characters(exclude_categories=["Cs"])
any_text = st.lists(characters | st.sampled_from([*PARTS, "<0x41>", " the"])).map("".join)
tokenizers = st.sampled_from([BYTE_LEVEL, FALLBACK, LLAMA_STYLE, METASPACE, NO_DECODER])
word_counts = st.dictionaries(
    st.text("abc", min_size=1, max_size=12), st.integers(1, 5), max_size=8
)


def streamed(tokenizer, ids, skip_special_tokens, prompt=None):
    stream = decoders.DecodeStream(prompt, skip_special_tokens)
    return "".join(stream.step(tokenizer, token_id) or "" for token_id in ids) + stream.flush(
        tokenizer
    )


@given(any_text)
def test_byte_level_returns_any_text(text):
    assert BYTE_LEVEL.decode(BYTE_LEVEL.encode(text).ids, skip_special_tokens=False) == text


@given(any_text.map(lambda text: text.replace("▁", "")))
def test_byte_fallback_returns_any_text(text):
    assert FALLBACK.decode(FALLBACK.encode(text).ids, skip_special_tokens=False) == text


def test_byte_fallback_returns_text_that_looks_like_its_byte_tokens():
    text = "<0x41> <0xE4><0xBD><0xA0> <0xab>"
    tokenizer = byte_fallback([text] * 5 + ["<0x41>", "<0xab>"])
    assert tokenizer.decode(tokenizer.encode(text).ids) == text
    assert tokenizer.decode(tokenizer.encode("<0xab>").ids) == "<0xab>"


@given(any_text)
def test_a_character_tokenizer_returns_the_text_that_it_was_trained_on(text):
    tokenizer = CharTokenizer()
    tokenizer.train_from_iterator([text])
    assert tokenizer.encode(text).tokens == list(text)
    assert tokenizer.decode(tokenizer.encode(text).ids) == text


@given(tokenizers, any_text, st.booleans())
def test_streaming_a_text_equals_decoding_it_whole(tokenizer, text, skip):
    ids = tokenizer.encode(text).ids
    assert streamed(tokenizer, ids, skip) == tokenizer.decode(ids, skip)


@given(
    tokenizers, st.lists(st.integers(0, 699) | st.sampled_from([0, 33, 160, 229])), st.booleans()
)
def test_streaming_any_ids_equals_decoding_them_whole(tokenizer, ids, skip):
    assert streamed(tokenizer, ids, skip) == tokenizer.decode(ids, skip)


@given(any_text.map(lambda text: text.replace("\ufffd", "")), st.integers(0, 20))
def test_a_stream_continues_a_prompt_that_stops_anywhere(text, cut):
    ids = BYTE_LEVEL.encode(text).ids
    shown = BYTE_LEVEL.decode(ids[:cut], False).removesuffix("\ufffd")
    rest = streamed(BYTE_LEVEL, ids[cut:], False, prompt=ids[:cut])
    assert shown + rest == text


@given(word_counts, st.integers(0, 40), st.integers(0, 4), st.sampled_from([[], ["ab", "aaa"]]))
def test_the_incremental_trainer_equals_the_plain_one(counts, size, min_frequency, special):
    arguments = counts, bpe.starting_vocabulary(counts, special), size, min_frequency
    assert bpe_training.train_bpe_fast(*arguments) == bpe.train_bpe(*arguments)


def test_the_incremental_trainer_equals_the_plain_one_on_prose():
    counts = Counter(bpe.split_before_spaces(texts.english()))
    arguments = counts, bpe.starting_vocabulary(counts), 400
    assert bpe_training.train_bpe_fast(*arguments) == bpe.train_bpe(*arguments)


@given(word_counts, st.text("abc"), st.randoms(use_true_random=False))
def test_the_three_ways_to_apply_merges_agree(counts, text, generator):
    _, merges = bpe.train_bpe(counts, bpe.starting_vocabulary(counts), 40)
    word, ranks = tuple(text), bpe.rank_merges(merges)
    assert bpe.apply_merges(word, ranks) == reduce(bpe.merge_pair, merges, word)
    generator.shuffle(merges)  # a file may hold merges in an order that no training gives
    ranks = bpe.rank_merges(merges)


@given(any_text, st.sampled_from(["NFC", "NFKC", "NFKD", "Lowercase", "StripAccents"]))
def test_the_way_to_ids_and_the_way_to_offsets_agree(text, name):
    tokenizer = type(FALLBACK)(FALLBACK.model)
    tokenizer.normalizer = getattr(normalizers, name)()
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    encoding = tokenizer.encode(text)
    assert [tokenizer.token_to_id(token) for token in encoding.tokens] == encoding.ids
    assert all(0 <= start < end <= len(text) for start, end in encoding.offsets)
