"""Real models' tokenizers, and files in the style of others, against the reference."""

import inspect
import json
import pickle
import random
import unicodedata
from functools import cache

import pytest
import tokenizers as reference

from minitok import MinitokError, Tokenizer, models
from minitok.course import texts
from tests.support import HARD_CASES, SETTLED_TEXTS, hub_file, random_texts, twin, view

pytestmark = pytest.mark.slow

MODELS = [
    "openai-community/gpt2",
    "FacebookAI/roberta-base",
    "google-bert/bert-base-uncased",
    "google-t5/t5-small",
    "FacebookAI/xlm-roberta-base",
    "HuggingFaceTB/SmolLM2-135M-Instruct",
]
GPT4_PATTERN = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}"
    r"| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
)


def llama_style():
    tokenizer = reference.Tokenizer(
        reference.models.BPE(unk_token="<unk>", fuse_unk=True, byte_fallback=True)
    )
    normalizers, decoders = reference.normalizers, reference.decoders
    tokenizer.normalizer = normalizers.Sequence(
        [normalizers.Prepend("▁"), normalizers.Replace(" ", "▁")]
    )
    special = ["<unk>", "<s>", "</s>", *(f"<0x{byte:02X}>" for byte in range(256))]
    trainer = reference.trainers.BpeTrainer(vocab_size=1500, special_tokens=special)
    tokenizer.train_from_iterator(texts.english().splitlines(), trainer)
    steps = [
        decoders.Replace("▁", " "),
        decoders.ByteFallback(),
        decoders.Fuse(),
        decoders.Strip(" ", 1, 0),
    ]
    tokenizer.decoder = decoders.Sequence(steps)
    tokenizer.post_processor = reference.processors.TemplateProcessing(
        "<s> $A", "<s> $A <s>:1 $B:1", [("<s>", 1)]
    )
    content = json.loads(tokenizer.to_str())
    return json.dumps(content | {"added_tokens": content["added_tokens"][:3]})


def gpt4_style():
    tokenizer, cutters = (
        reference.Tokenizer(reference.models.BPE(ignore_merges=True)),
        reference.pre_tokenizers,
    )
    split = cutters.Split(reference.Regex(GPT4_PATTERN), "isolated")
    tokenizer.pre_tokenizer = cutters.Sequence([split, cutters.ByteLevel(False, use_regex=False)])
    tokenizer.decoder = reference.decoders.ByteLevel()
    trainer = reference.trainers.BpeTrainer(
        vocab_size=1500, initial_alphabet=cutters.ByteLevel.alphabet()
    )
    tokenizer.train_from_iterator([texts.english(), texts.code()], trainer)
    tokenizer.add_special_tokens(["<|im_start|>", "<|im_end|>"])
    content = json.loads(tokenizer.to_str())
    del content["model"]["merges"][::7]  # so that ignore_merges makes a difference
    return json.dumps(content)


STYLES = {"llama-style": llama_style, "gpt4-style": gpt4_style}


@cache
def load(name):
    content = STYLES[name]() if name in STYLES else hub_file(name).read_text("utf-8")
    return Tokenizer.from_str(content), reference.Tokenizer.from_str(content)


@cache
def dropping(name):
    tokenizer = Tokenizer.from_file(hub_file(name))
    tokenizer.model.drop_unknown = True
    return tokenizer


def random_unicode(count):
    """Any characters of Unicode 3.2 whose properties have not changed since."""
    old, generator = unicodedata.ucd_3_2_0, random.Random(0)
    settled = [
        each
        for each in map(chr, range(0x10000))
        if old.category(each) == unicodedata.category(each)
    ]
    pool = [each for each in settled if unicodedata.category(each) not in ("Cn", "Cs", "Co")]
    pool = pool[:9000] * 4 + pool + [" "] * 9000
    return ["".join(generator.choices(pool, k=generator.randint(1, 12))) for _ in range(count)]


def spans_may_differ(tokenizer, text):
    """Whether the text has what makes the reference's spans miss; see docs/reference.md."""
    normalizer = tokenizer.normalizer
    if type(normalizer).__name__ == "BertNormalizer":
        marks = [bool(unicodedata.combining(each)) for each in unicodedata.normalize("NFD", text)]
        return any(map(min, marks, marks[1:]))  # marks in a row may be reordered
    if type(normalizer).__name__ == "Precompiled":
        pieces = normalizer._charsmap.pieces(text)
        leads = [
            start for new, (start, _) in pieces if not new and text[start - 1 : start] in ("", ">")
        ]
        return bool(leads) or any(end - start > 1 for _, (start, end) in pieces)
    return False


def compare(name, text, pair=None):
    ours, theirs = load(name)
    try:
        encoding, dropped = ours.encode(text, pair), False
    except MinitokError:
        assert "SmolLM2" in name  # it lacks 21 bytes
        encoding, dropped = dropping(name).encode(text, pair), True
    expected = theirs.encode(text, pair)
    offsets = not dropped and not any(spans_may_differ(ours, each) for each in (text, pair or ""))
    assert view(encoding, offsets) == view(expected, offsets), ascii(text[:200])
    for skip in (True, False):
        assert ours.decode(encoding.ids, skip) == theirs.decode(encoding.ids, skip), ascii(
            text[:200]
        )
    return offsets


@pytest.mark.parametrize("name", [*MODELS, *STYLES])
def test_hard_and_random_texts(name):
    cases = [
        (case["text"], case.get("pair")) for case in HARD_CASES if case["text"] in SETTLED_TEXTS
    ]
    cases += [(text,) for text in ["-------", *random_texts(300), *random_unicode(700)]]
    with_offsets = [compare(name, *case) for case in cases]
    assert sum(with_offsets) > 0.8 * len(cases)


@pytest.mark.parametrize("name", MODELS)
def test_a_megabyte_of_prose_and_code(name):
    code = "".join(
        inspect.getsource(__import__(module)) for module in ["argparse", "typing", "tarfile"]
    )
    text = "\n".join(texts.addresses(1880, 1899))[: 1_000_000 - len(code)] + code
    assert len(text) == 1_000_000 and compare(name, text)


def test_smollm2_has_no_token_for_some_control_characters():
    ours, theirs = load(MODELS[-1])
    with pytest.raises(MinitokError, match=r"no token for '\\x04'\."):
        ours.encode("a\x04b")
    assert dropping(MODELS[-1]).encode("a\x04b").ids == theirs.encode("a\x04b").ids == [81, 82]


def test_a_span_covers_its_source_where_the_references_misses():
    ours, theirs = load("google-t5/t5-small")
    for text, covered in [("\x01\x02red", "red"), ("cafe\u0301", "cafe\u0301")]:
        (start, end), (other_start, other_end) = (
            each.encode(text).offsets[0] for each in (ours, theirs)
        )
        assert text[start:end] == covered != text[other_start:other_end]


def test_typed_text_never_gives_t5s_end_id():
    ours = pickle.loads(pickle.dumps(load("google-t5/t5-small")[0]))
    ours.encode_special_tokens = True
    for text in ["</s>", "x＜/s＞"]:
        assert 1 not in ours.encode(text, add_special_tokens=False).ids


def test_saving_t5_keeps_every_score_to_the_last_bit():
    ours, theirs = load("google-t5/t5-small")
    assert Tokenizer.from_str(ours.to_str()).model.vocab == ours.model.vocab
    assert twin(ours).to_str() == theirs.to_str()


@pytest.mark.parametrize(("name", "kind"), [(MODELS[0], "BPE"), (MODELS[2], "WordPiece")])
def test_a_models_own_files_are_the_references(name, kind, tmp_path):
    ours, theirs = load(name)
    written, expected = (
        ours.model.save(tmp_path, "ours"),
        theirs.model.save(str(tmp_path), "theirs"),
    )
    assert getattr(reference.models, kind).read_file(*written) == getattr(models, kind).read_file(
        *expected
    )
    assert getattr(models, kind).from_file(*written).vocab == ours.model.vocab
