"""Tables of ranks and SentencePiece models, against their own libraries."""

import base64
import io
import json
import os
from functools import cache
from pathlib import Path
from random import Random

import pytest
import sentencepiece
import tiktoken
from sentencepiece.sentencepiece_model_pb2 import ModelProto

from minitok import MinitokError, Tokenizer
from minitok.core.byte_level import to_bytes
from minitok.course import texts
from tests.support import (
    HARD_TEXTS,
    byte_level,
    hub_file,
    packaged_file,
    random_texts,
    real_chinese,
    twin,
)
from tools.benchmark_work import MB, default_texts, first_bytes

TYPED = ["<s>a</s> <unk><pad>", "</s>", "<0x41>", "<ctl> <sep>a\tb<sep>", " " * 40 + "a  ", "▁a▁"]
SAMPLES = [
    *HARD_TEXTS,
    *TYPED,
    *["ﬁ\u0323", "ab\u0323", "™\u0323", "ａ\u0323"],
    *random_texts(300),
]
GPT4 = (
    r"'(?i:[sdmt]|ll|ve|re)|[^\r\n\p{L}\p{N}]?+\p{L}++|\p{N}{1,3}+| ?[^\s\p{L}\p{N}]++[\r\n]*+"
    r"|\s++$|\s*[\r\n]|\s+(?!\S)|\s"
)


@cache
def real_lines():
    real_chinese()
    return [
        line for text in default_texts().values() for line in first_bytes(text, MB).splitlines(True)
    ]


def differing(ours, encode, samples):
    """The samples on which their library gives other ids. The reference must give ours on all."""
    saved, found = twin(ours), [each.ids for each in ours.encode_batch(samples)]
    assert [each.ids for each in saved.encode_batch(samples)] == found
    return [text for text, ids in zip(samples, found, strict=True) if ids != encode(text)]


def is_tie(ours, theirs, text):
    one, other = (
        sum(map(theirs.get_score, ids)) for ids in (ours.encode(text).ids, theirs.encode(text))
    )
    return (
        ours.decode(ours.encode(text).ids) == theirs.decode(theirs.encode(text))
        and abs(one - other) < 1e-4
    )


@pytest.mark.slow
def test_tekken():
    content = json.loads(packaged_file("Tekken").read_bytes())
    ranks = {
        base64.b64decode(each["token_bytes"]): each["rank"] + 1000
        for each in content["vocab"][:130_072]
    }
    theirs = tiktoken.Encoding(
        "", pat_str=content["config"]["pattern"], mergeable_ranks=ranks, special_tokens={}
    )
    ours = Tokenizer.from_tiktoken(packaged_file("Tekken"))
    assert (
        differing(ours, theirs.encode, [*SAMPLES, *real_lines(), "".join(real_lines()[::20])]) == []
    )


@pytest.mark.parametrize("name", ["Mistral 7B", "T5"])
@pytest.mark.slow
def test_real_sentencepiece_models(name):
    path = hub_file("google-t5/t5-small", "spiece.model") if name == "T5" else packaged_file(name)
    ours, theirs = (
        Tokenizer.from_sentencepiece(path),
        sentencepiece.SentencePieceProcessor(str(path)),
    )
    assert differing(ours, theirs.encode, [*HARD_TEXTS, *TYPED]) == []
    others = differing(ours, theirs.encode, [*SAMPLES, *real_lines()])
    assert all(name == "T5" and is_tie(ours, theirs, text) for text in others) and len(others) < 20
    for ids in theirs.encode(SAMPLES, add_eos=True):
        assert ours.decode(ids) == theirs.decode(ids)


def test_a_normalization_table_of_your_own(tmp_path):
    (rules := tmp_path / "rules.tsv").write_text("41\t61\n")
    path = trained(tmp_path, normalization_rule_tsv=str(rules))
    assert Tokenizer.from_sentencepiece(path).normalizer.normalize_str("A\u0301") == "▁a\u0301"
    rules.write_text("41 42\t61\n")
    with pytest.raises(MinitokError, match="rule for several characters, of which 'B'"):
        Tokenizer.from_sentencepiece(trained(tmp_path, normalization_rule_tsv=str(rules)))


def table(ranks):
    return "".join(f"{base64.b64encode(token).decode()} {rank}\n" for token, rank in ranks.items())


@pytest.mark.parametrize("pattern", [GPT4, r"[\s\S]+", r"^a|\p{L}+|\d{2}+|[]$]$"])
@pytest.mark.parametrize("seed", range(4))
def test_any_table_even_with_tokens_that_no_merge_reaches(pattern, seed, tmp_path):
    random = Random(seed)
    tokens = [
        "".join(random.choices("ab1 \n", [4, 3, 2, 1, 1], k=random.randint(2, 5)))
        for _ in range(99)
    ]
    tokens = [bytes([byte]) for byte in range(256)] + list(map(str.encode, dict.fromkeys(tokens)))
    ranks, special = {token: at for at, token in enumerate(tokens)}, {"<é>": 500, "<end>": 777}
    encoding = ["utf-8", "utf-8-sig", "utf-16", "utf-8"][seed]
    (path := tmp_path / "a.tiktoken").write_text(table(ranks) + "\n", encoding, newline="\r\n")
    theirs = tiktoken.Encoding("", pat_str=pattern, mergeable_ranks=ranks, special_tokens=special)
    ours = Tokenizer.from_tiktoken(path, pattern, special)
    samples = ["".join(random.choices([*"aaabb11 \n$", "<é>"], k=20)) for _ in range(200)]
    assert differing(ours, lambda text: theirs.encode(text, allowed_special="all"), samples) == []
    assert ours.decode([500, 97, 777], skip_special_tokens=False) == "<é>a<end>"


def trained(folder, **options):
    # On Windows, that library cannot open its own data by a path that is not ASCII.
    data = Path(sentencepiece.__file__).with_name("package_data")
    if not str(data).isascii():
        sentencepiece.set_data_dir(os.path.relpath(data))
    lines = [*texts.english().splitlines(), *texts.code().splitlines(), texts.chinese()[:99]]
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(lines),
        model_writer=(model := io.BytesIO()),
        **{"vocab_size": 600, "hard_vocab_limit": False, "minloglevel": 2, "num_threads": 1}
        | options,
    )
    (folder / "a.model").write_bytes(model.getvalue())
    return folder / "a.model"


@pytest.mark.parametrize("kind", ["bpe", "unigram"])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"byte_fallback": True, "split_digits": True},
        {"user_defined_symbols": ["<sep>", "\t", "ab", "▁▁", "ﬁ"], "control_symbols": ["<ctl>"]},
        {"add_dummy_prefix": False, "pad_id": 3, "normalization_rule_name": "nmt_nfkc_cf"},
        {"remove_extra_whitespaces": False, "normalization_rule_name": "identity"},
        {"remove_extra_whitespaces": False, "allow_whitespace_only_pieces": True},
        {"split_by_whitespace": False, "normalization_rule_name": "nfkc", "unk_surface": "?"},
    ],
    ids=str,
)
def test_the_options_of_sentencepiece(kind, options, tmp_path):
    path = trained(tmp_path, model_type=kind, **options)
    ours, theirs = (
        Tokenizer.from_sentencepiece(path),
        sentencepiece.SentencePieceProcessor(str(path)),
    )
    others = differing(ours, theirs.encode, [*SAMPLES, *texts.code().splitlines()])
    assert [text for text in others if kind == "bpe" or not is_tie(ours, theirs, text)] == []


@pytest.mark.parametrize(
    ("options", "name"),
    [
        ({"model_type": "word"}, "model_type"),
        ({"treat_whitespace_as_suffix": True}, "treat_whitespace_as_suffix"),
    ],
)
def test_an_option_that_is_not_supported_is_named(options, name, tmp_path):
    with pytest.raises(MinitokError, match=name):
        Tokenizer.from_sentencepiece(trained(tmp_path, **options))


def test_a_cut_or_foreign_file(tmp_path):
    tokenizer = byte_level([texts.english()], special_tokens=[])
    ranks = {to_bytes(token): at for token, at in tokenizer.get_vocab().items()}
    files = {
        "from_file": tokenizer.to_str().encode(),
        "from_tiktoken": table(ranks).encode(),
        "from_sentencepiece": trained(tmp_path).read_bytes(),
    }
    for reader, data in files.items():
        arguments = [path := tmp_path / "file", *[GPT4] * (reader == "from_tiktoken")]
        for content in [b"", b"{}", b"words\n", b"\x08\x01", data[:999], data[:-2], data[:-7]]:
            path.write_bytes(content)
            with pytest.raises(MinitokError, match=r"file .*\. (Save or d|D|Give)"):
                getattr(Tokenizer, reader)(*arguments)
        for other in files.keys() - {reader}:
            path.write_bytes(files[other])
            with pytest.raises(MinitokError, match=f"Load it with Tokenizer.{other}"):
                getattr(Tokenizer, reader)(*arguments)
    path.write_bytes(files["from_tiktoken"])
    for arguments, message in [
        ([], "pattern must be"),
        (["(?s:.)"], r"\(\?s is not supported"),
        (["(?i)ss|."], "as ß does ss"),
        ([GPT4, ["<end>"]], "dict from token to id"),
        ([GPT4, {"<end>": 5}], "share id 5"),
    ]:
        with pytest.raises(MinitokError, match=message):
            Tokenizer.from_tiktoken(path, *arguments)
    for name, reader in [("Tekken", "from_tiktoken"), ("Mistral 7B", "from_sentencepiece")]:
        with pytest.raises(MinitokError, match=reader):
            Tokenizer.from_file(packaged_file(name))


def test_user_symbols_in_unigram_compete_by_their_scores(tmp_path):
    symbols = ["--", "---", "er", "the", "▁t", "好好"]
    path = trained(tmp_path, model_type="unigram", user_defined_symbols=symbols)
    ours = Tokenizer.from_sentencepiece(path)
    theirs = sentencepiece.SentencePieceProcessor(str(path))
    assert ours.encode("----").tokens == ["▁", "--", "--"]
    samples = ["----", "a------b", "好好好好", *texts.english().split(". ")]
    assert differing(ours, theirs.encode, samples) == []


def with_pieces(folder, scores):
    """A BPE model that has only these pieces and the letters a to d, in both libraries' form."""
    model = ModelProto()
    model.trainer_spec.model_type = model.trainer_spec.BPE
    model.normalizer_spec.add_dummy_prefix = False
    model.pieces.add(piece="<unk>", type=ModelProto.SentencePiece.UNKNOWN)
    for piece, score in (dict.fromkeys("abcd", -99) | scores).items():
        model.pieces.add(piece=piece, score=score)
    (path := folder / "a.model").write_bytes(model.SerializeToString())
    return path, sentencepiece.SentencePieceProcessor(model_proto=model.SerializeToString())


@pytest.mark.parametrize(
    ("scores", "message"),
    [
        ({"bc": 0, "ab": 0}, "'ab' and 'bc' have the same score"),
        ({"cd": 0, "ab": 0, "abc": 1}, "'ab' and 'cd' have the same score"),
        ({"ax": 0}, "'ax' holds 'x', which is no piece"),
    ],
)
def test_pieces_that_no_list_of_merges_can_follow_are_refused(scores, message, tmp_path):
    with pytest.raises(MinitokError, match=message):
        Tokenizer.from_sentencepiece(with_pieces(tmp_path, scores)[0])


@pytest.mark.parametrize("letters", ["abcd", "aaab", "a"])
def test_a_model_with_equal_scores_gives_the_same_ids_if_it_loads(letters, tmp_path):
    random, loaded_with_ties = Random(0), 0
    for _ in range(200):
        pieces = ["".join(random.choices(letters, k=size)) for size in (2, 2, 3, 4, 5)]
        scores = {piece: -random.randrange(4) for piece in pieces}
        path, theirs = with_pieces(tmp_path, scores)
        try:
            ours = Tokenizer.from_sentencepiece(path)
        except MinitokError:
            assert len(set(scores.values())) < len(scores)
            continue
        loaded_with_ties += len(set(scores.values())) < len(scores)
        samples = ["".join(random.choices([*letters, *pieces], k=size)) for size in range(30)]
        assert differing(ours, theirs.encode, samples) == [], scores
    assert loaded_with_ties > 5
