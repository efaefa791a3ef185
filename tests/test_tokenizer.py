"""Behaviour that the comparison with the reference does not reach."""

import copy
import json
import pickle
import subprocess
import sys

import pytest

from minitok import (
    AddedToken,
    CharTokenizer,
    Tokenizer,
    Vocabulary,
    decoders,
    models,
    normalizers,
    pre_tokenizers,
    processors,
    trainers,
)
from minitok.shared import progress
from tests.support import ROOT, byte_level, twin, view


def test_a_vocabulary_is_frozen_saved_and_loaded(tmp_path):
    table = {"你": 1, "\n": 0}
    vocabulary = Vocabulary(table)
    table["late"] = 2
    with pytest.raises(TypeError):
        vocabulary["late"] = 2
    vocabulary.save(tmp_path / "vocab.json")
    loaded = Vocabulary.from_file(tmp_path / "vocab.json")
    assert list(loaded.items()) == [("\n", 0), ("你", 1)]
    assert (loaded.id_to_token(1), loaded.id_to_token(2)) == ("你", None)


def test_a_character_tokenizer_is_a_tokenizer_json(tmp_path):
    tokenizer = CharTokenizer()
    tokenizer.train_from_iterator(["aab\n"])
    tokenizer.save(tmp_path / "tokenizer.json")
    loaded = [kind.from_file(tmp_path / "tokenizer.json") for kind in (CharTokenizer, Tokenizer)]
    for each in [tokenizer, twin(tokenizer), *loaded]:
        assert each.encode("ab\n😀").ids == [1, 3, 2, 0]
        assert each.decode([1, 0, 3]) == "a[UNK]b"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_by_a_windows_editor_loads(encoding, tmp_path):
    tokenizer, path = byte_level(["low lower"]), tmp_path / "tokenizer.json"
    path.write_text(tokenizer.to_str(pretty=True), encoding=encoding, newline="\r\n")
    assert Tokenizer.from_file(path).to_str() == tokenizer.to_str()


def test_older_spellings_in_a_file_are_read():
    model = {"vocab": {"#": 0, "##": 1}, "merges": ["# #"], "end_of_word_suffix": ""}
    metaspace = {"type": "Metaspace", "replacement": "▁", "add_prefix_space": False}
    tokenizer = Tokenizer.from_str(json.dumps({"model": model, "pre_tokenizer": metaspace}))
    assert tokenizer.encode("###").ids == [1, 0]


def test_later_changes_do_not_reach_an_encoding():
    tokenizer = byte_level(["low lower"])
    tokenizer.normalizer = normalizers.Sequence([normalizers.Replace("x", "l")])
    tokenizer.post_processor = processors.ByteLevel()
    expected, encoding = view(tokenizer.encode("xow low")), tokenizer.encode("xow low")
    tokenizer.normalizer[0].content = "yy"
    tokenizer.pre_tokenizer.add_prefix_space = True
    tokenizer.post_processor.trim_offsets = False
    tokenizer.add_tokens(["ow"])
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    tokenizer.train_from_iterator(["other"], trainers.BpeTrainer(initial_alphabet=alphabet))
    encoding.ids.clear()
    assert view(encoding) == view(pickle.loads(pickle.dumps(encoding))) == expected
    assert view(tokenizer.encode("xow low")) == view(twin(tokenizer).encode("xow low")) != expected


def test_a_change_clears_the_cache():
    tokenizer = Tokenizer(models.BPE({"?": 0}, [], unk_token="?"))
    assert len(tokenizer.encode("x" * 8)) == 8
    tokenizer.model.fuse_unk = True
    assert len(tokenizer.encode("x" * 8)) == 1


@pytest.mark.parametrize(
    ("patience", "show", "drawn"), [(0, True, True), (0, False, False), (3600, True, False)]
)
def test_only_long_work_shows_a_progress_bar(monkeypatch, capsys, patience, show, drawn):
    monkeypatch.setattr(progress, "PATIENCE", patience)
    trainer = trainers.BpeTrainer(vocab_size=5, show_progress=show)
    Tokenizer(models.BPE(unk_token="a")).train_from_iterator(["abc"], trainer)
    assert ("Learning merges: 100%" in capsys.readouterr().err) == drawn


def test_importing_the_library_loads_nothing_but_regex():
    program = (
        "import sys; before = set(sys.modules); import minitok; "
        "names = {name.split('.')[0] for name in set(sys.modules) - before}; "
        "names -= {'_missing_stdlib_info'}; "  # Python 3.15 has it, and does not list it
        "print(sorted(names - sys.stdlib_module_names), 'minitok.course' in sys.modules)"
    )
    output = subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, text=True)
    assert output.strip() == "['minitok', 'regex'] False"


def bert_like(processor):
    tokenizer = Tokenizer(
        models.WordLevel({"a": 0, "?": 1, "[PAD]": 7, "[CLS]": 8, "[SEP]": 9}, "?")
    )
    tokenizer.add_special_tokens(["[CLS]"])
    tokenizer.post_processor = processor
    tokenizer.enable_padding(pad_id=7, length=4)
    return tokenizer


@pytest.mark.parametrize(
    "processor",
    [
        processors.TemplateProcessing("[CLS] $A [SEP]", "$A $B", [("[CLS]", 8), ("[SEP]", 9)]),
        processors.BertProcessing(("[SEP]", 9), ("[CLS]", 8)),
        processors.Sequence([processors.RobertaProcessing(("[SEP]", 9), ("[CLS]", 8))]),
    ],
)
def test_the_template_and_the_padding_follow_a_new_vocabulary(processor):
    trained, replaced, changed, sharing = (bert_like(processor) for _ in range(4))
    sharing.model = trained.model
    trained.train_from_iterator(["a"], trainers.WordLevelTrainer(special_tokens=["?", "[CLS]"]))
    replaced.model = models.WordLevel({"?": 0, "[CLS]": 1, "a": 2}, "?")
    changed.model.vocab = {"?": 0, "[CLS]": 1, "a": 2}
    for each in (trained, replaced, Tokenizer.from_str(changed.to_str()), sharing):
        encoding = each.encode("a")
        assert encoding.tokens == ["[CLS]", "a", "[SEP]", "[PAD]"]
        assert encoding.ids == list(map(each.token_to_id, encoding.tokens))
        assert sorted(encoding.ids) == [1, 2, 3, 4]
    assert bert_like(processor).encode("a").ids == [8, 0, 9, 7]


def test_an_id_that_never_was_its_tokens_is_left_alone():
    tokenizer = bert_like(None)
    tokenizer.enable_padding(pad_id=0, length=2)
    tokenizer.model.vocab = {"?": 0, "a": 1, "[PAD]": 2}
    assert tokenizer.encode("a").ids == [1, 0]


def test_a_larger_vocabulary_takes_no_added_tokens_id():
    tokenizer = Tokenizer(models.WordLevel({"a": 0}))
    tokenizer.add_tokens(["<x>"])
    tokenizer = pickle.loads(pickle.dumps(tokenizer))
    tokenizer.model.vocab = {"a": 0, "b": 1}
    assert tokenizer.get_vocab() == {"a": 0, "b": 1, "<x>": 2}


def test_changing_a_copy_leaves_the_original():
    original = bert_like(processors.ByteLevel())
    original.normalizer = normalizers.Sequence([normalizers.Strip()])
    saved, other = original.to_str(), copy.copy(original)
    other.train_from_iterator(["b"])
    other.normalizer[0].left = other.post_processor.trim_offsets = False
    assert original.to_str() == saved != other.to_str()


def test_padding_and_truncation_can_be_turned_off():
    tokenizer = CharTokenizer({"[UNK]": 0, "a": 1})
    tokenizer.enable_truncation(2)
    tokenizer.enable_padding(length=4)
    assert tokenizer.encode("aaa").ids == [1, 1, 0, 0]
    tokenizer.no_truncation()
    assert (tokenizer.encode("aaa").ids, tokenizer.truncation) == ([1, 1, 1, 0], None)
    tokenizer.no_padding()
    for each in (tokenizer, Tokenizer.from_str(tokenizer.to_str())):
        assert (each.encode("aaa").ids, each.padding) == ([1, 1, 1], None)


def test_an_added_token_decodes_under_a_byte_level_normalizer():
    tokenizer = Tokenizer(models.BPE())
    tokenizer.normalizer, tokenizer.decoder = normalizers.ByteLevel(), decoders.ByteLevel()
    tokenizer.add_tokens(["naïve user", AddedToken("señor", normalized=False)])
    for fast in (True, False):
        tokenizer.fast = fast
        assert tokenizer.decode(tokenizer.encode("naïve userseñor").ids) == "naïve userseñor"


@pytest.mark.parametrize("lstrip", [False, True])
@pytest.mark.parametrize("rstrip", [False, True])
def test_an_added_token_of_white_space(lstrip, rstrip):
    tokenizer = CharTokenizer()
    tokenizer.add_tokens([AddedToken("\n", lstrip=lstrip, rstrip=rstrip)])
    for text in ["\n\n", "a\n \na", " \n\n\n a"]:
        assert view(tokenizer.encode(text)) == view(twin(tokenizer).encode(text))
