"""Each setting that `transformers` acts on is obeyed, harmless, or refused by name."""

import ast
import copy
import inspect
import json
import shutil
import textwrap

import pytest
import transformers

from minitok import MinitokError, PreTrainedTokenizer, decoders, normalizers
from minitok.pretrained import configured, keys, stage_options
from tests.support import byte_fallback, byte_level, hub_file

GPT2, ROBERTA = "openai-community/gpt2", "FacebookAI/roberta-base"
BERT, XLMR = "google-bert/bert-base-uncased", "FacebookAI/xlm-roberta-base"
SMOL, WHISPER = "HuggingFaceTB/SmolLM2-135M-Instruct", "openai/whisper-tiny"
TEXTS = ["Héllo, 你好 World", " if n != 3 , run ./go", "a<s> b</s>c<|im_end|> <new> [MASK]"]
NEW = {"content": "<new>", "lstrip": True, "normalized": False, "special": True}


def behaviour(tokenizer):
    batch = tokenizer(TEXTS, return_offsets_mapping=True, padding=bool(tokenizer.pad_token))
    return {
        **batch,
        "cut": tokenizer(TEXTS, truncation=True, max_length=4)["input_ids"],
        "decoded": [tokenizer.batch_decode(batch["input_ids"], skip) for skip in (False, True)],
        "named": tokenizer.special_tokens_map,
        "special": sorted(
            zip(tokenizer.all_special_tokens, tokenizer.all_special_ids, strict=True)
        ),
        "sizes": (len(tokenizer), tokenizer.model_max_length),
    }


def both(name, **keywords):
    kinds = (PreTrainedTokenizer, transformers.AutoTokenizer)
    return [kind.from_pretrained(name, **copy.deepcopy(keywords)) for kind in kinds]


def folder_with(folder, source, kind, files):
    """A tokenizer's file, with the given JSON files beside it."""
    if source == "Llama":
        llama = byte_fallback(TEXTS[:2], 300)
        llama.add_special_tokens(["</s>", "<unk>"])
        llama.normalizer = normalizers.Sequence(stage_options.LLAMAS_OLD_WAY)
        llama.pre_tokenizer = None
        llama.decoder = decoders.Sequence([*llama.decoder, decoders.Strip(left=1)])
        llama.save(folder / "tokenizer.json")
    elif source == "small":
        byte_level(TEXTS[:2], special_tokens=["<s>", "<|im_end|>"]).save(folder / "tokenizer.json")
    else:
        shutil.copyfile(hub_file(source), folder / "tokenizer.json")
    files = files | {"tokenizer_config": {"tokenizer_class": kind} | files["tokenizer_config"]}
    for name, content in files.items():
        (folder / f"{name}.json").write_text(json.dumps(content), "utf-8")
    return folder


SMALL = ("small", "PreTrainedTokenizerFast")
CASES = [
    (ROBERTA, "RobertaTokenizer", {"add_prefix_space": True}),
    (ROBERTA, "RobertaTokenizer", {"trim_offsets": False}),
    (BERT, "BertTokenizer", {"do_lower_case": False, "add_prefix_space": True}),
    (BERT, "BertTokenizer", {"strip_accents": False, "tokenize_chinese_chars": False}),
    (BERT, "BertTokenizer", {"clean_up_tokenization_spaces": True, "never_split": ["World"]}),
    ("Llama", "LlamaTokenizer", {"legacy": False, "pad_token": "</s>"}),
    ("Llama", "LlamaTokenizer", {"legacy": False, "add_prefix_space": False}),
    (*SMALL, {"split_special_tokens": True}),
    (*SMALL, {"clean_up_tokenization_spaces": True}),
    (*SMALL, {"clean_up_tokenization_spaces": True, keys.CLEAN_UP_BPE: True}),
    (*SMALL, {"pad_token": "<s>", "padding_side": "left", "truncation_side": "left"}),
    (*SMALL, {"max_len": 9, "model_input_names": ["input_ids", "token_type_ids"]}),
    (*SMALL, {"image_token": "<new>"}),
    (*SMALL, {"extra_special_tokens": {"image_token": "<new>"}}),
    (*SMALL, {"extra_special_tokens": ["<new>", "World"]}),
    (*SMALL, {"errors": "strict", "max_length": 2, "stride": 1, "pad_to_multiple_of": 64}),
]


@pytest.mark.parametrize("as_keywords", [False, True])
@pytest.mark.parametrize(("source", "kind", "settings"), CASES, ids=lambda each: str(each)[:60])
@pytest.mark.slow
def test_a_setting_does_what_it_does_in_transformers(source, kind, settings, as_keywords, tmp_path):
    folder_with(tmp_path, source, kind, {"tokenizer_config": {} if as_keywords else settings})
    ours, theirs = both(tmp_path, **settings if as_keywords else {})
    assert behaviour(ours) == behaviour(theirs)
    ours.save_pretrained(tmp_path)
    assert [behaviour(each) for each in both(tmp_path)] == [behaviour(ours)] * 2


def test_tokens_that_only_the_other_files_name(tmp_path):
    size = byte_level(TEXTS[:2], special_tokens=["<s>", "<|im_end|>"]).get_vocab_size()
    for files in [
        {"tokenizer_config": {"added_tokens_decoder": {size: NEW}}},
        {"tokenizer_config": {"mask_token": NEW | {"__type": "AddedToken"}}},
        {"tokenizer_config": {"mask_token": "<s>"}, "special_tokens_map": {"mask_token": NEW}},
        {"tokenizer_config": {}, "special_tokens_map": {}, "added_tokens": {"<new>": size}},
    ]:
        ours, theirs = both(folder_with(tmp_path, *SMALL, files))
        assert behaviour(ours) == behaviour(theirs) and ours.encode("<new>") == [size]
    folder_with(tmp_path, *SMALL, {"tokenizer_config": {"added_tokens_decoder": {9999: NEW}}})
    with pytest.raises(MinitokError, match="'<new>' id 9999"):
        PreTrainedTokenizer.from_pretrained(tmp_path)


@pytest.mark.parametrize("name", [GPT2, ROBERTA, BERT, XLMR, SMOL, WHISPER, "google-t5/t5-small"])
@pytest.mark.slow
def test_real_models_by_name(name, caplog):
    hub_file(name)
    ours, theirs = map(behaviour, both(name))
    assert ours == theirs
    assert not [record for record in caplog.records if record.name == "minitok"]


@pytest.mark.parametrize(
    "attributes",
    [
        {"pad_token_id": 50256},
        {"pad_token": "<|endoftext|>", "padding_side": "left", "model_max_length": 5},
        {"add_bos_token": True},
        {"add_bos_token": True, "add_eos_token": True},
        {"extra_special_tokens": ["<|endoftext|>"], "bos_token": None},
        {"split_special_tokens": True},
    ],
    ids=str,
)
@pytest.mark.slow
def test_an_attribute_takes_effect_and_is_saved(attributes, tmp_path):
    hub_file(GPT2)
    pair = both(GPT2)
    for each in pair:
        for name, value in attributes.items():
            setattr(each, name, value)
    pair[0].save_pretrained(tmp_path)
    ours, theirs, *loaded = [
        (behaviour(each), each.encode("<|endoftext|>", "b")) for each in pair + both(tmp_path)
    ]
    assert [ours, *loaded] == [theirs] * 3
    assert {name: getattr(pair[0], name) for name in attributes} == attributes


@pytest.mark.parametrize(
    "setting",
    [*keys.REFUSED, *keys.IN_THE_TEMPLATE, "do_lower_case", "add_bos_token", "padding_side"],
)
def test_what_cannot_be_obeyed_is_refused_by_name(setting, tmp_path):
    folder_with(tmp_path, *SMALL, {"tokenizer_config": {}})
    with pytest.raises(MinitokError, match=setting):
        PreTrainedTokenizer.from_pretrained(tmp_path, **{setting: True})
    with pytest.raises(MinitokError, match=setting):
        setattr(PreTrainedTokenizer.from_pretrained(tmp_path), setting, True)
    if setting in keys.SETTINGS:
        folder_with(tmp_path, *SMALL, {"tokenizer_config": {setting: True}})
        with pytest.raises(MinitokError, match=setting):
            PreTrainedTokenizer.from_pretrained(tmp_path)
        assert PreTrainedTokenizer.from_pretrained(tmp_path, **{setting: None}).encode("a")


def test_an_unknown_key_is_named_and_an_unknown_keyword_refused(tmp_path, caplog):
    folder_with(tmp_path, *SMALL, {"tokenizer_config": {"keep_accents": False}})
    tokenizer = PreTrainedTokenizer.from_pretrained(tmp_path, use_fast=True)
    assert "has keep_accents, which minitok does not act on" in caplog.text
    with pytest.raises(MinitokError, match="keep_accents"):
        PreTrainedTokenizer.from_pretrained(tmp_path, keep_accents=True)
    with pytest.raises(MinitokError, match="No token has id 9999"):
        tokenizer.pad_token_id = 9999
    with pytest.raises(AttributeError, match="pad_token_type_id"):
        tokenizer.pad_token_type_id = 1
    tokenizer.note = "mine"
    assert tokenizer.note == "mine"


def test_every_key_that_transformers_reads_is_accounted_for():
    base, backend = transformers.PreTrainedTokenizerBase, transformers.TokenizersBackend
    read = set(inspect.signature(base.from_pretrained).parameters)
    for function in (base.__init__, base.from_pretrained, base._from_pretrained, backend.__init__):
        for call in ast.walk(ast.parse(textwrap.dedent(inspect.getsource(function)))):
            match call:
                case ast.Call(
                    ast.Attribute(ast.Name("kwargs" | "init_kwargs"), "pop" | "get"),
                    [ast.Constant(key), *_],
                ):
                    read.add(key)
    for kind in ("GPT2", "Roberta", "Bert", "T5", "XLMRoberta", "Llama", "Qwen2", "Whisper"):
        read |= set(
            inspect.signature(getattr(transformers, f"{kind}Tokenizer").__init__).parameters
        )
    known = {
        *keys.SETTINGS,
        *keys.HARMLESS,
        *stage_options.FROM_CONFIG,
        *configured.DOWNLOAD_OPTIONS,
    }
    known |= {"revision", "subfolder", "tokenizer_object"}
    handed_on = {"vocab", "merges", "post_processor", "tokenizer_padding", "tokenizer_truncation"}
    handed_on |= {"self", "kwargs", "pretrained_model_name_or_path", "tokenizer", "unk_id"}
    assert len(read) > 50
    assert {key for key in read - known if not key.startswith("_")} == handed_on


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_older_files_are_kept_and_change_nothing(tmp_path):
    older = {"special_tokens_map": {"pad_token": "<old>"}, "added_tokens": {"<x>": 9999}}
    before = contents(folder_with(tmp_path, *SMALL, older | {"tokenizer_config": {}}))
    tokenizer = PreTrainedTokenizer(tokenizer_object=byte_level(TEXTS), eos_token="<s>")
    tokenizer.add_tokens(["seaweed"])
    for last in ("{{ 2 }}", "{{ 3 }}"):
        tokenizer.chat_template = {"default": "{{ 1 }}\r\n", "tool_use": last}
        tokenizer.save_pretrained(tmp_path)
        for each in both(tmp_path):
            assert each.chat_template == {"default": "{{ 1 }}\n", "tool_use": last}
            assert each.special_tokens_map == {"eos_token": "<s>"}
            assert each.get_vocab() == tokenizer.get_vocab()
            assert each.encode("<s>seaweed") == [0, len(tokenizer) - 1]
    for name in older:
        assert (tmp_path / f"{name}.json").read_bytes() == before[tmp_path / f"{name}.json"]


def test_an_older_file_that_version_0_1_left_behind_changes_nothing(tmp_path):
    tokenizer = PreTrainedTokenizer(tokenizer_object=byte_level(TEXTS), eos_token="<s>")
    tokenizer.save_pretrained(tmp_path)
    (tmp_path / "special_tokens_map.json").write_text('{"eos_token": "<old>"}')
    assert PreTrainedTokenizer.from_pretrained(tmp_path).eos_token == "<s>"


@pytest.mark.parametrize("template", [None, "{{ 1 }}"])
@pytest.mark.parametrize("file", ["chat_template.jinja", "additional_chat_templates/mine.jinja"])
def test_saving_refuses_a_folder_with_a_template_that_someone_wrote(template, file, tmp_path):
    tokenizer = PreTrainedTokenizer(tokenizer_object=byte_level(TEXTS), chat_template=template)
    tokenizer.save_pretrained(tmp_path)
    (tmp_path / file).parent.mkdir(exist_ok=True)
    (tmp_path / file).write_text("mine")
    before = contents(tmp_path)
    tokenizer.add_tokens(["seaweed"])
    with pytest.raises(MinitokError, match=f"{(tmp_path / file).name} .*Move that file"):
        tokenizer.save_pretrained(tmp_path)
    assert contents(tmp_path) == before
    PreTrainedTokenizer.from_pretrained(tmp_path).save_pretrained(tmp_path)
    assert (tmp_path / file).read_text() == "mine"
