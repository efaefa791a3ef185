"""Checks for chapter 4: bytes, their stand-ins, and byte-level BPE."""

from collections.abc import Callable
from itertools import pairwise
from random import Random
from typing import Any

from minitok.core.byte_level import STAND_IN, decode_byte_level, to_bytes, to_stand_ins
from minitok.course.checks import cases
from minitok.course.checks.answer_check import AnswerCheck
from minitok.course.checks.function_check import FunctionCheck
from minitok.course.translation.language import say

SURVIVOR_CORPUS = "café 你好"
GARBLE_TOKENS = ["ĉ", "Z", "o", "Ã", "«Ġ", "å¤", "§å", "®¶", "Ċ"]


def random_tokens(random: Random) -> list[str]:
    """A text's stand-ins, split at random positions."""
    stand_ins = to_stand_ins(cases.text(random, cases.MIXED, 4))
    cuts = [0, *(at for at in range(1, len(stand_ins)) if random.random() < 0.5), len(stand_ins)]
    return [stand_ins[start:end] for start, end in pairwise(cuts)]


def judge_garble(text: Any) -> str | None:
    """Wanted: the text that the tokens stand for."""
    right = decode_byte_level(GARBLE_TOKENS)
    if text.strip() == right.strip():
        return None if text == right else say("The middle is right. Which bytes are ĉ and Ċ?")
    if set(text) & set("ĉĠĊ"):
        return say(
            "ĉ, Ġ and Ċ are spare characters. Subtract 256 from the code point to get the byte."
        )
    if set(text) & set("ÃÂ«"):
        return say("Ã and Â each start a character of two bytes, which may end in the next token.")
    if set(text) & set("å¤§®¶"):
        return say("å starts a character of three bytes, which may end in the next token.")
    if text.split() == ["".join(right.split())]:
        return say("Something is missing in the middle. `«Ġ` is two stand-ins: what is the second?")
    return say("Write each stand-in as a byte. Join all the bytes, and only then read the UTF-8.")


def judge_survivor(character: Any) -> str | None:
    """Wanted: a character that the corpus lacks, though the corpus has all of its bytes."""
    if len(character) != 1:
        return say("Give exactly one character.")
    if character in SURVIVOR_CORPUS:
        return say("{character!r} is in the corpus. Find one that is not.", character=character)
    known = SURVIVOR_CORPUS.encode()
    missing = [f"{byte:02X}" for byte in character.encode() if byte not in known]
    if missing:
        return say(
            "{character!r} needs bytes that the corpus lacks: {missing}.",
            character=character,
            missing=" ".join(missing),
        )
    return None


def decoded_groups(is_ready: Callable[[bytes], bool], tokens: list[str]) -> list[str]:
    """Collect the tokens' bytes, and decode them as one group each time that they are ready."""
    groups = []
    held = b""
    for token in tokens:
        held += to_bytes(token)
        if is_ready(held):
            groups.append(held.decode())
            held = b""
    return groups


def is_utf8(data: bytes) -> bool:
    return data.decode(errors="ignore").encode() == data


def readable_groups(tokens: list[str]) -> list[str]:
    return decoded_groups(is_utf8, tokens)


def utf8(code_point: int) -> list[int]:
    return list(chr(code_point).encode())


def without_continuation_bits(code_point: int) -> list[int]:
    """Mistake: leave the bits 10 off the front of every byte after the first."""
    first, *rest = utf8(code_point)
    return [first, *(byte & 0b0011_1111 for byte in rest)]


CHECKS: dict[str, FunctionCheck | AnswerCheck] = {
    "to_stand_ins": FunctionCheck(
        to_stand_ins,
        [("",), ("a",), (" ",), ("é",)],
        lambda random: (cases.text(random, cases.MIXED),),
        {
            say("Go through the text's UTF-8 bytes, not its characters."): (
                lambda text: "".join(STAND_IN[ord(character)] for character in text)
            ),
            say("An invisible byte needs a spare character. Look up each byte in STAND_IN."): (
                lambda text: text.encode().decode("latin-1")
            ),
            say("Join the stand-ins into one string."): lambda text: list(to_stand_ins(text)),
        },
    ),
    "decode_byte_level": FunctionCheck(
        decode_byte_level,
        [([],), (["Ġa"],), (["Ã", "©"],), (["a", "Ã"],)],
        lambda random: (random_tokens(random),),
        {
            say(
                "A character can be split between tokens. Join all the bytes, then decode once."
            ): lambda tokens: "".join(decode_byte_level([token]) for token in tokens),
            say('Tokens can stop in the middle of a character. Decode with errors="replace".'): (
                lambda tokens: to_bytes("".join(tokens)).decode()
            ),
            say("Those are still stand-ins. Turn each into its byte with BYTE_OF."): "".join,
        },
    ),
    "garble": AnswerCheck(judge_garble, say("a string")),
    "survivor": AnswerCheck(judge_survivor, say("one character in quotes")),
    "readable_groups": FunctionCheck(
        readable_groups,
        [(["ab"],), (["Ã", "©"],), (["aÃ", "©", "b"],), (["ï¿½", "a"],)],
        lambda random: (random_tokens(random),),
        {
            say("A token that ends inside a character has to wait for the next one."): (
                lambda tokens: [decode_byte_level([token]) for token in tokens]
            ),
            say("Never split a token. A token with two characters is still one group."): (
                lambda tokens: list(decode_byte_level(tokens))
            ),
            say("This \ufffd is real text. Catch UnicodeDecodeError instead of looking for it."): (
                lambda tokens: decoded_groups(
                    lambda held: "\ufffd" not in held.decode(errors="replace"), tokens
                )
            ),
            say("End a group as soon as it can be decoded, and then start a new one."): (
                lambda tokens: [decode_byte_level(tokens)]
            ),
        },
    ),
    "utf8": FunctionCheck(
        utf8,
        [(point,) for point in (0, 0x7F, 0x80, 0x7FF, 0x800, 0xFFFF, 0x10000, 0x10FFFF)],
        lambda random: (ord(random.choice("aéЖกह你한😀")) + random.randint(0, 30),),
        {
            say("Every byte after the first starts with the bits 10."): without_continuation_bits,
            say("The highest bits go in the first byte."): lambda point: utf8(point)[::-1],
            say("A single byte has room for only 7 bits, so it is enough only up to 127."): (
                lambda point: [point] if point < 256 else utf8(point)
            ),
        },
    ),
}
