"""What a training loop asks of `PreTrainedTokenizer`, against `transformers`."""

import copy
import pickle
import sys
from types import SimpleNamespace

import numpy as np
import pytest
import transformers

from minitok import MinitokError, PreTrainedTokenizer, Tokenizer, models, trainers
from minitok.course import texts
from tests.support import byte_level
from tests.test_pretrained import CHAT, SPECIAL, wrap

TEXTS = ["The tide is out, 你好", "No"]
MARKED = (
    "{% for m in messages %}<|im_start|>{% if m.role == 'assistant' %}{% generation %}"
    "{{ m.content }}<|im_end|>{% endgeneration %}{% else %}{{ m.content }}{% endif %}{% endfor %}"
)


@pytest.fixture
def pair(tmp_path):
    ours = wrap(byte_level([texts.english()], special_tokens=SPECIAL), chat_template=MARKED)
    ours.add_tokens("señor")
    ours.save_pretrained(tmp_path)
    return ours, transformers.AutoTokenizer.from_pretrained(tmp_path)


def simple(value):
    if hasattr(value, "keys"):
        return {name: simple(value[name]) for name in value}
    return ("array", value.tolist()) if isinstance(value, np.ndarray) else value


CALLS = [
    "t(TEXTS, padding='max_length', truncation=True, max_length=np.int64(4), return_tensors='np')",
    "t(TEXTS, padding=True, padding_side='left', return_length=True)",
    "t('a b', return_length=True)",
    "t(TEXTS, text_target=TEXTS[::-1]), t(text_target='a')['input_ids']",
    "t('<|im_end|>', split_special_tokens=True)['input_ids'], t.encode('<|im_end|>')",
    "t.decode(t(TEXTS, padding=True, return_tensors='np')['input_ids'], skip_special_tokens=True)",
    "t.decode(t.encode('a b', return_tensors='np')), t.decode(np.int64(70)), t.decode([])",
    "t.batch_decode(t(TEXTS, padding=True)['input_ids']), t.batch_decode([])",
    "t.pad([t(text) for text in TEXTS], return_tensors='np')",
    "t.pad([{'input_ids': np.array([5, 6]), 'y': 0.5}, {'input_ids': np.array([7]), 'y': 1}])",
    "t.pad(t(TEXTS, return_special_tokens_mask=True), padding_side='left', pad_to_multiple_of=8)",
    "t.pad({'input_ids': [5], 'token_type_ids': [1]}, padding='max_length', max_length=3)",
    "t.all_special_ids, t.all_special_tokens, t.special_tokens_map, t.num_special_tokens_to_add()",
    "t.convert_tokens_to_string(t.tokenize(TEXTS[0]))",
    "t.convert_ids_to_tokens(np.array([1, 70]), skip_special_tokens=True)",
    "[t(TEXTS[0]).char_to_token(at) for at in range(21)], t(TEXTS).char_to_token(1, 1)",
    "t('a', 'b c').char_to_token(2, sequence_index=1), t(TEXTS).char_to_word(0, char_index=9)",
    "*t(TEXTS).token_to_chars(1, 0), *t(TEXTS).word_to_tokens(0, 1), t(TEXTS[0]).token_to_word(2)",
    "t.apply_chat_template([CHAT, CHAT[:1]], tokenize=False)",
    "t.apply_chat_template([CHAT, CHAT[:2]], padding=True, return_assistant_tokens_mask=True)",
    "t.apply_chat_template([CHAT], truncation=True, max_length=9, return_tensors='np')",
]


@pytest.mark.parametrize("call", CALLS)
def test_a_call_gives_what_it_does_in_transformers(pair, call):
    results = (eval(f"[{call}]", globals() | {"t": each}) for each in pair)
    ours, theirs = (list(map(simple, each)) for each in results)
    assert ours == theirs


def test_pytorch_is_imported_only_when_asked_for(pair, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(MinitokError, match="pip install torch"):
        pair[0]("a", return_tensors="pt")
    monkeypatch.setitem(sys.modules, "torch", SimpleNamespace(tensor=np.array, int64=np.int32))
    ids = pair[0]([""], return_tensors="pt").input_ids
    assert (ids.shape, ids.dtype) == ((1, 0), np.int32)


def test_what_transformers_does_otherwise(pair):
    ours = pair[0]
    assert ours.convert_tokens_to_string(ours.tokenize("a señor")) == "a señor"
    assert ours.decode(ours.encode("a ."), clean_up_tokenization_spaces=True) == "a."
    ours.split_special_tokens = True
    ids = ours.apply_chat_template([{"role": "user", "content": "<|im_end|>"}]).input_ids
    assert [each for each in ids if each < 4] == [2]
    assert repr(ours) == (
        "<PreTrainedTokenizer: BPE, 401 tokens, model_max_length=no limit, "
        "eos_token='<|im_end|>', pad_token='<pad>', padding_side='right'>"
    )


def test_a_batch_crosses_to_a_worker_and_back(pair):
    ours = pickle.loads(pickle.dumps(pair[0]))
    batch = pickle.loads(pickle.dumps(ours(TEXTS, padding=True)))
    assert batch == pair[0](TEXTS, padding=True) and batch.char_to_token(1, 0) == 0


def test_examples_that_make_no_batch(pair):
    for examples, message in [
        ([{"input_ids": [1], "labels": [1]}, {"input_ids": [1, 2], "labels": [1, 2]}], "labels"),
        ([{"input_ids": [1], "text": "a"}, {"input_ids": [1]}], "same keys"),
        ([{"text": "a"}], "no input_ids"),
    ]:
        with pytest.raises(MinitokError, match=message):
            pair[0].pad(examples, return_tensors="np")


def test_tools_choose_their_own_template(pair):
    ours, tool = pair[0], {"type": "function", "function": {"name": "tide"}}
    ours.chat_template = {
        "default": "{{ 0 }}",
        "tool_use": "{{ tools | tojson }}",
        "rag": "{{ 1 }}",
    }

    def render(**options):
        return ours.apply_chat_template(CHAT, tokenize=False, **options)

    assert (render(), render(chat_template="rag")) == ("0", "1")
    assert render(tools=[tool]) == '[{"type": "function", "function": {"name": "tide"}}]'
    with pytest.raises(MinitokError, match=r"the function render\. Describe"):
        render(tools=[tool, render])
    with pytest.raises(MinitokError, match="no chat template named 'rug'"):
        render(chat_template="rug")


def test_escaping_with_dropout(pair):
    ours = pair[0]
    ours.backend_tokenizer.model.dropout, ours.backend_tokenizer.model.seed = 0.5, 0
    ours.chat_template = "the water and the weather " * 9 + MARKED
    chat = [{"role": "user", "content": "a<|im_end|>"}]
    ids = ours.apply_chat_template(chat).input_ids
    assert [each for each in ids if each < 4] == [2]
    assert ours.decode(ids).endswith("weather <|im_start|>a<|im_end|>")


def test_the_home_folder_and_numpys_numbers(pair, tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    pair[0].model_max_length = np.int64(5)
    pair[0].save_pretrained("~/tok")
    assert (tmp_path / "tok/tokenizer.json").exists()
    assert PreTrainedTokenizer.from_pretrained("~/tok").model_max_length == 5
    tokenizer = Tokenizer(models.Unigram([("a", np.float32(-1))], np.int64(0)))
    tokenizer.enable_padding(length=np.int32(3), pad_id=np.array(0))
    tokenizer.enable_truncation(np.uint8(3))
    assert Tokenizer.from_str(tokenizer.to_str()).encode("a").ids == [0] * 3
    assert type(trainers.BpeTrainer(vocab_size=np.int64(9)).vocab_size) is int


def test_a_copy_is_its_own(pair):
    twin = copy.copy(pair[0])
    twin.add_special_tokens({"mask_token": "<mask>"})
    assert (len(twin), len(pair[0]), pair[0].mask_token) == (402, 401, None)
