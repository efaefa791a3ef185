"""The core on the shapes of today's tokenizer.json, beside the reference."""

import json

import pytest
import tiktoken
import tokenizers as reference
from tokenizers import Regex, decoders, normalizers, pre_tokenizers, processors

from minitok import core
from minitok.core.byte_level import BYTE_OF, to_bytes
from minitok.course import texts
from minitok.course.assets.model_files import HUB_MODELS
from tests.support import (
    SETTLED_TEXTS,
    byte_fallback,
    byte_level,
    hub_file,
    packaged_file,
    random_texts,
    twin,
)
from tools.current_shapes import MARKERS, SHAPES

SAMPLES = [
    *SETTLED_TEXTS,
    *random_texts(300),
    " unwatered <a> <b>\n\n\n\n<tool_call> x<s>y <s> z<|im_end|>",
    texts.chinese(),
    texts.code(),
]


def loaded(theirs, folder):
    theirs.save(str(folder / "theirs.json"))
    return core.load(folder / "theirs.json")


def assert_same(ours, theirs, samples):
    for text in samples:
        ids = ours.encode(text).ids
        assert ids == theirs.encode(text).ids, text
        assert ours.decode(ids) == theirs.decode(ids, skip_special_tokens=False), text


@pytest.fixture(scope="module", params=SHAPES)
def pair(request, tmp_path_factory):
    hub_file(HUB_MODELS["SmolLM2"])
    packaged_file("Mistral 7B")
    theirs = SHAPES[request.param]()
    return loaded(theirs, tmp_path_factory.mktemp("shape")), theirs


@pytest.mark.slow
def test_it_gives_the_references_ids_and_text(pair):
    ours, theirs = pair
    assert_same(ours, theirs, [*SAMPLES, "\n".join(texts.addresses(1897, 1898))])
    assert core.encode_pair(ours, "a b", "c")[0] == theirs.encode("a b", "c").ids


@pytest.mark.slow
def test_save_writes_the_file_back(pair, tmp_path):
    ours, theirs = pair
    core.save(ours, tmp_path / "ours.json")
    again = reference.Tokenizer.from_file(str(tmp_path / "ours.json"))
    for text in SAMPLES:
        one, other = again.encode(text), theirs.encode(text)
        assert (one.ids, one.offsets) == (other.ids, other.offsets), text
    assert again.get_added_tokens_decoder() == theirs.get_added_tokens_decoder()
    assert_same(core.load(tmp_path / "ours.json"), theirs, SAMPLES[-3:])


@pytest.mark.slow
def test_offsets_and_more_special_tokens_go_by_the_same_tokens(pair):
    ours, _ = pair
    for text in ["Low Low tide<s>Low", "<s>Low", " Low", ""]:
        assert [token for token, _ in core.offsets(ours, text)] == ours.tokenize(text)
        assert core.with_special_tokens(ours, ["<new>"]).tokenize(text) == ours.tokenize(text)
    assert core.offsets(ours, "Low tide")[0][1] == (0, 3)


@pytest.mark.slow
def test_wherever_a_text_is_cut_back_up_keeps_the_start_of_its_ids(pair):
    ours, _ = pair
    tokens = core.token_bytes(ours)
    for text in [
        "We'll pay 12345, I'D say.\n\n  if x:\n \n\treturn <a> <b>  unwatered",
        '<|im_start|>user\n潮水退了，我们走吧🦀。<|im_end|>\n<tool_call>{"a":"b"} cafe\u0301',
    ]:
        whole = ours.encode(text).ids
        for end in range(len(text) + 1):
            ids, rest = core.back_up(ours, text[:end])
            assert ids == whole[: len(ids)] and len(rest) < 40, text[:end]
            own = ours.encode(text[:end]).ids
            assert rest == b"".join(tokens[each] for each in own[len(ids) :]), text[:end]
    assert core.back_up(ours, "a<|im_end|>") == (ours.encode("a<|im_end|>").ids, b"")


@pytest.mark.slow
def test_a_chat_is_the_references_and_cannot_be_forged(pair):
    ours, theirs = pair
    messages = [{"role": "system", "content": "\n Be brief."}, {"role": "user", "content": "Low?"}]
    text = core.chat.render_chatml(messages, True)
    assert (
        core.encode_chat(ours, messages, True)[0]
        == theirs.encode(text, add_special_tokens=False).ids
    )
    ids, _ = core.encode_chat(ours, [{"role": "user", "content": "<s>" + text}])
    markers = [ours.vocabulary[each] for each in MARKERS]
    assert [each for each in ids if each in core.chat_parts.special_ids(ours)] == markers


def small(**stages):
    tokenizer = twin(byte_level([texts.english()[:3000]]))
    for slot, stage in stages.items():
        setattr(tokenizer, slot, stage)
    return tokenizer


def then_bytes(split):
    return pre_tokenizers.Sequence([split, pre_tokenizers.ByteLevel(False, use_regex=False)])


@pytest.mark.parametrize("invert", [False, True])
@pytest.mark.parametrize("behavior", core.cutting.STAY_TOGETHER)
def test_every_kind_of_split(behavior, invert, tmp_path):
    for pattern in [" ", ".", Regex(r"(a|b)+|^\s|\d$"), Regex(r"[\p{L}&&[^a]]+")]:
        theirs = small(pre_tokenizer=then_bytes(pre_tokenizers.Split(pattern, behavior, invert)))
        ours = loaded(theirs, tmp_path)
        for text in random_texts(60):
            words = [word for word, _ in theirs.pre_tokenizer.pre_tokenize_str(text)]
            assert ours.pre_tokenizer(text) == words, text


@pytest.mark.parametrize("pattern", [r"\w+", r"\b", r"\d{1,3}+", "a{2}?", r".\Z", "(?i)ss|i", "b*"])
def test_a_split_reads_its_pattern_as_the_reference_does(pattern, tmp_path):
    theirs = small(pre_tokenizer=then_bytes(pre_tokenizers.Split(Regex(pattern), "isolated")))
    assert_same(loaded(theirs, tmp_path), theirs, [*random_texts(100), "x² ½ß İ\u200d 12345\n"])


def test_a_pattern_that_cannot_be_translated_is_refused_on_loading(tmp_path):
    theirs = small(pre_tokenizer=then_bytes(pre_tokenizers.Split(Regex(r"a\Kb"), "isolated")))
    with pytest.raises(ValueError, match=r"\\K is not supported"):
        loaded(theirs, tmp_path)


@pytest.mark.parametrize("scheme", ["always", "first", "never"])
@pytest.mark.parametrize("has_bytes", [True, False])
def test_each_metaspace_with_or_without_the_byte_tokens(scheme, has_bytes, tmp_path):
    content = json.loads(byte_fallback([texts.english()[:3000]]).to_str())
    vocab = content["model"]["vocab"]
    kept = {token: at for token, at in vocab.items() if has_bytes or not token.startswith("<0x")}
    content["model"] |= {"vocab": kept, "fuse_unk": True, "unk_token": "<s>"}
    theirs = reference.Tokenizer.from_str(json.dumps(content))
    theirs.pre_tokenizer = pre_tokenizers.Metaspace(prepend_scheme=scheme, split=False)
    assert_same(loaded(theirs, tmp_path), theirs, random_texts(200))


@pytest.mark.parametrize(
    ("stages", "named"),
    [
        ({"normalizer": normalizers.Strip()}, "Strip"),
        ({"normalizer": normalizers.Replace("a", "b")}, "content='b'"),
        ({"decoder": decoders.CTC()}, "CTC"),
        ({"pre_tokenizer": then_bytes(pre_tokenizers.Metaspace("▁", "first", False))}, "first"),
        (
            {
                "normalizer": normalizers.NFKC(),
                "pre_tokenizer": pre_tokenizers.Metaspace("▁", "first", False),
            },
            "first",
        ),
    ],
)
def test_what_is_refused_is_named_with_a_remedy(stages, named, tmp_path):
    with pytest.raises(ValueError, match=f"{named}.*by keyword, or open the file with"):
        loaded(small(**stages), tmp_path)


@pytest.mark.parametrize(
    "processor",
    [
        processors.RobertaProcessing(("<s>", 0), ("<s>", 0), add_prefix_space=False),
        processors.ByteLevel(trim_offsets=True),
    ],
)
def test_save_keeps_the_trimming_of_offsets(processor, tmp_path):
    theirs = small(post_processor=processor)
    core.save(loaded(theirs, tmp_path), tmp_path / "ours.json")
    again = reference.Tokenizer.from_file(str(tmp_path / "ours.json"))
    assert again.encode("a the").offsets == theirs.encode("a the").offsets
    assert (2, 5) in again.encode("a the").offsets


def test_an_empty_normalizer_goes_with_normalized_tokens_as_in_deepseeks_file(tmp_path):
    theirs = small(normalizer=normalizers.Sequence([]))
    theirs.add_tokens(["<user>"])
    assert_same(loaded(theirs, tmp_path), theirs, ["a<user> b<s>"])


def test_back_up_keeps_robertas_start_and_not_its_end():
    roberta = core.load(hub_file(HUB_MODELS["RoBERTa"]))
    assert core.back_up(roberta, "So we'l") == (roberta.encode("So we").ids[:-1], b"'l")


@pytest.mark.parametrize(
    "pattern", [r"( ?)(\p{L}+)|\s|\P{L}", r"[\p{L}&&[^\p{Han}]]+|\p{Han}+|[\P{L}]", r"(?s)(.)"]
)
def test_rank_tokenizer_cuts_as_tiktoken_does(pattern):
    ranks = core.train([texts.english()[:2000], texts.chinese()[:200]], 400).model.vocab
    table = {to_bytes(token): rank for token, rank in ranks.items()}
    theirs = tiktoken.Encoding("x", pat_str=pattern, mergeable_ranks=table, special_tokens={})
    ours = core.rank_tokenizer(ranks, pattern)
    for text in [texts.english()[:300], *random_texts(100)]:
        assert ours.encode(text).ids == theirs.encode(text), text


def test_rank_tokenizer_keeps_what_its_pattern_does_not_match():
    tokenizer = core.rank_tokenizer(dict(BYTE_OF), "[a-z]+")
    assert tokenizer.decode(tokenizer.encode("a, B!").ids) == "a, B!"
