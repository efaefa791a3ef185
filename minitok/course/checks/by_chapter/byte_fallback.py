"""Checks for chapter 5: byte fallback, and streaming."""

from collections.abc import Callable
from random import Random
from typing import Any

from minitok.core.byte_fallback import BYTE_TOKEN, byte_token, fall_back, join_bytes, join_fallback
from minitok.core.decoding import Stream, held_text, stream_step
from minitok.course.checks import cases
from minitok.course.checks.answer_check import AnswerCheck, by_hand
from minitok.course.checks.function_check import FunctionCheck
from minitok.course.translation.language import say
from minitok.shared.arguments import require_text


def as_byte_tokens(text: str) -> list[str]:
    return [byte_token(byte) for byte in text.encode()]


def fall_back_case(random: Random) -> tuple[str, list[str]]:
    character = random.choice("aé你😀\n")
    tokens = [character, *as_byte_tokens(character)]
    return character, [token for token in tokens if random.random() < 0.7]


def mixed_tokens(random: Random) -> list[str]:
    """Characters, each as one token or as its byte tokens. The last token may be missing."""
    tokens = []
    for character in cases.text(random, "aé你", 3):
        tokens += random.choice([[character], as_byte_tokens(character)])
    is_truncated = random.choice([False, False, True])
    return tokens[:-1] if is_truncated else tokens


def without_last_run(tokens: list[str]) -> list[str]:
    """Mistake: lose a run of byte tokens that comes at the very end."""
    if tokens and BYTE_TOKEN.fullmatch(tokens[-1]):
        return join_bytes(tokens)[:-1]
    return join_bytes(tokens)


def judge_quiet_text(text: Any) -> str | None:
    """Wanted: a text of which a stream that waits at any U+FFFD holds back ten characters."""
    _, found, rest = require_text(text).partition("\ufffd")
    if not found:
        return say("Each of these characters goes out when it is complete, so nothing stays held.")
    return None if len(found + rest) >= 10 else say("The stream does stop. Now add more text.")


def character_length(first_byte: int) -> int:
    """How many bytes a UTF-8 character has, if it starts with this one."""
    if first_byte >= 0xF0:
        return 4
    if first_byte >= 0xE0:
        return 3
    return 2 if first_byte >= 0xC0 else 1


def bytes_missing(data: bytes) -> int:
    """How many more bytes the last character needs."""
    for present, byte in enumerate(reversed(data), start=1):
        is_continuation = 0x80 <= byte < 0xC0
        if not is_continuation:
            return character_length(byte) - present
    return 0


Decode = Callable[[list[int]], str]
STREAMED = ["▁a", "b", "▁", "<0xC3>", "<0xA9>"]  # the tokens of the ids 0 to 4


def decode(ids: list[int]) -> str:
    """(a decoder in which the ids 0 to 4 are ▁a, b, ▁, <0xC3> and <0xA9>)"""
    return join_fallback([STREAMED[token_id] for token_id in ids])


def stream_case(random: Random) -> tuple[Stream, int, Decode]:
    """A stream as it is after a few ids, and the next id."""
    stream = Stream()
    for token_id in random.choices(range(len(STREAMED)), k=random.randint(0, 4)):
        _, stream = stream_step(stream, token_id, decode)
    return stream, random.randrange(len(STREAMED)), decode


def keep_all_as_context(stream: Stream, token_id: int, decode: Decode) -> tuple[str, Stream]:
    """Mistake: add the ids that go out to the shown ones."""
    text, after = stream_step(stream, token_id, decode)
    return text, Stream(stream.shown + after.shown, ()) if text else after


def never_wait_for_text(stream: Stream, token_id: int, decode: Decode) -> tuple[str, Stream]:
    """Mistake: let ids go although they have no text yet."""
    text, after = stream_step(stream, token_id, decode)
    is_empty = after.held and not held_text(after, decode)
    return text, Stream(after.held, ()) if is_empty else after


def wait_for_any_replacement(stream: Stream, token_id: int, decode: Decode) -> tuple[str, Stream]:
    """Mistake: wait for a U+FFFD anywhere in the text."""
    text, after = stream_step(stream, token_id, decode)
    return ("", Stream(stream.shown, after.shown)) if "\ufffd" in text else (text, after)


CHECKS: dict[str, FunctionCheck | AnswerCheck] = {
    "fall_back": FunctionCheck(
        fall_back,
        [("a", ["a", "<0x61>"]), ("é", ["<0xC3>", "<0xA9>"]), ("é", ["<0xC3>"])],
        fall_back_case,
        {
            say("A character that is in the vocabulary stays as it is."): (
                lambda character, vocabulary: fall_back(character, set(vocabulary) - {character})
            ),
            say("If one of the byte tokens is missing, return an empty list."): (
                lambda character, vocabulary: (
                    fall_back(character, vocabulary)
                    or [token for token in as_byte_tokens(character) if token in vocabulary]
                )
            ),
            say("Byte tokens can be missing from the vocabulary too."): (
                lambda character, vocabulary: (
                    fall_back(character, vocabulary) or as_byte_tokens(character)
                )
            ),
        },
    ),
    "join_bytes": FunctionCheck(
        join_bytes,
        [
            ([],),
            (["a", "b"],),
            (as_byte_tokens("é"),),
            (["<0x41>", "b"],),
            (["<s>", "<0xFF>"],),
            (["<0x"],),
            (["<0x41>b", "<0xZZ>"],),
            (as_byte_tokens("你")[:2],),
        ],
        lambda random: (mixed_tokens(random),),
        {
            say("Collect the whole run of bytes before you read it."): lambda tokens: [
                text for token in tokens for text in join_bytes([token])
            ],
            say("A run of byte tokens at the end of the list must be read too."): without_last_run,
            say(
                "Each invalid byte gets a \ufffd of its own. `read_bytes` does that."
            ): lambda tokens: [
                text.replace("\ufffd\ufffd", "\ufffd") for text in join_bytes(tokens)
            ],
            say("Do not join the other tokens. Each stays as it is."): lambda tokens: (
                ["".join(join_bytes(tokens))] if tokens else []
            ),
        },
    ),
    "hand_stream": by_hand(
        lambda: ["a", "", "", "€", " b", "", "\ufffdc"],
        say("Look again at the {ordinal} step."),
        {
            say("The decoder removes the space from the very start of the text."): [" a"],
            say("The character is not complete yet, so nothing goes out. Write ''."): (
                ["a", "\ufffd"]
            ),
            say("This token is decoded after its context, so it keeps its space."): [
                "a",
                "",
                "",
                "€",
                "b",
            ],
            say("The stream cannot know yet that no more bytes will follow this one."): (
                ["a", "", "", "€", " b", "\ufffd"]
            ),
            say("The held byte never becomes a character. What does the decoder write for it?"): (
                ["a", "", "", "€", " b", "", "c"]
            ),
        },
        say("a list of seven strings, with '' where nothing goes out"),
    ),
    "quiet_text": AnswerCheck(judge_quiet_text, say("a string")),
    "bytes_missing": FunctionCheck(
        bytes_missing,
        [
            (b"",),
            (b"a",),
            (b"\xc3",),
            (b"\xe4\xbd",),
            (b"\xf0\x9f",),
            ("é".encode(),),
            ("\ufffd".encode(),),
        ],
        lambda random: (cases.text(random, cases.MIXED, 3).encode()[: random.randint(1, 7)],),
        {
            say(
                "The last byte may be in the middle of a character. Go back to its first byte."
            ): lambda data: bytes_missing(data[-1:]),
            say("Say how many bytes are missing, not only whether any are."): (
                lambda data: min(bytes_missing(data), 1)
            ),
        },
    ),
    "stream_step": FunctionCheck(
        stream_step,
        [(Stream(), 2, decode), (Stream((0,), (3,)), 4, decode), (Stream((), (3,)), 1, decode)],
        stream_case,
        {
            say(
                "The ids that go out replace the shown ids. Do not keep the older ones."
            ): keep_all_as_context,
            say("Ids that have no text yet stay held."): never_wait_for_text,
            say(
                "Only a � at the very end can be an unfinished character."
            ): wait_for_any_replacement,
        },
    ),
}
