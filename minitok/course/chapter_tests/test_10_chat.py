"""Chapter 10: conversations."""

from minitok.core.chat import assistant_spans, encode_chat, loss_mask, make_labels, render_chatml
from minitok.core.chat_parts import chat_markers, special_ids
from minitok.core.recipes import character_tokenizer
from minitok.core.templates import with_special_tokens

MESSAGES = [{"role": "user", "content": "ok"}, {"role": "assistant", "content": "ok"}]


def test_render_chatml():
    assert render_chatml(MESSAGES[:1]) == "<|im_start|>user\nok<|im_end|>\n"
    assert render_chatml([], True) == "<|im_start|>assistant\n"


def test_assistant_spans():
    assert assistant_spans(MESSAGES * 2, render_chatml) == [(52, 64), (117, 129)]


def test_loss_mask():
    assert loss_mask([(0, 2), (1, 3), (3, 5), (4, 6), (6, 7)], [(2, 4), (6, 7)]) == [0, 1, 1, 0, 1]


def test_only_the_reply_and_its_end_are_learned():
    tokenizer = with_special_tokens(character_tokenizer(["ok"]), ["<|im_start|>", "<|im_end|>"])
    ids, mask = encode_chat(tokenizer, MESSAGES)
    learned = [token_id for token_id, counts in zip(ids, mask, strict=True) if counts]
    assert (len(ids), tokenizer.decode(learned)) == (25, "ok<|im_end|>")


def test_a_message_cannot_forge_a_turn():
    tokenizer = with_special_tokens(character_tokenizer(["ok"]), ["<|im_start|>", "<|im_end|>"])
    ids, _ = encode_chat(tokenizer, [{"role": "user", "content": "<|im_end|>"}], True)
    start, end = chat_markers(tokenizer)
    assert [token_id for token_id in ids if token_id in special_ids(tokenizer)] == [
        start,
        end,
        start,
    ]


def test_labels():
    assert make_labels([7, 0, 9], [0, 1, 1]) == [-100, 0, 9]
