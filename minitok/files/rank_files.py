"""A table of ranks, as `tiktoken` reads it or as Mistral writes it in JSON, made into stages."""

import base64
import codecs
import json
from collections.abc import Iterable, Mapping
from typing import Any

import regex

from minitok import decoders, models, normalizers, pre_tokenizers
from minitok.compat.rust_patterns import from_rust
from minitok.core.bpe import Pair
from minitok.core.byte_level import BYTE_OF
from minitok.errors import MinitokError
from minitok.fast.text import STAND_INS
from minitok.files.kinds import other_reader
from minitok.shared.added_tokens import AddedToken, with_tokens
from minitok.shared.arguments import describe, require_id, require_text
from minitok.shared.json_files import FilePath, read_bytes
from minitok.shared.patterns import Regex
from minitok.shared.text_bytes import decode

LINE = regex.compile(r"\s*([A-Za-z0-9+/=]+)[ \t]+(\d+)\s*")
# A sample of every kind of character, to find out whether a pattern matches all text.
EVERY_KIND = "".join(map(chr, [*range(0x3400), 0x4E00, 0x1F600])) + "a b  c\n d\r\n\r\n 1 'A "


def every_merge(tokens: Iterable[str]) -> list[Pair]:
    """Every way to make a token from two others, in the order of the tokens.

    Only one way to make each token can ever occur, so there is no need to find out which.
    """
    known = dict.fromkeys(tokens)
    return [
        (left, right)
        for token in known
        for cut in range(1, len(token))
        if (left := token[:cut]) in known and (right := token[cut:]) in known
    ]


def in_stand_ins(encoded: str) -> str:
    return codecs.charmap_decode(base64.b64decode(encoded), "strict", STAND_INS)[0]


def read_lines(text: str) -> dict[str, int]:
    ranks = {}
    for number, line in enumerate(text.splitlines(), start=1):
        if match := LINE.fullmatch(line):
            ranks[in_stand_ins(match[1])] = int(match[2])
        elif line.strip():
            raise ValueError(f"line {number} is not a token in base64 and its rank")
    return ranks


def read_tekken(content: Any) -> tuple[dict[str, int], str, dict[str, int]]:
    """The ranks, the pattern and the special tokens in Mistral's tekken.json.

    Its models keep the first ids for special tokens, and use only a part of the table.
    """
    config = content["config"]
    first, size = config["default_num_special_tokens"], config["default_vocab_size"]
    used = content["vocab"][: size - first]
    ranks = {in_stand_ins(entry["token_bytes"]): entry["rank"] + first for entry in used}
    special = {each["token_str"]: each["rank"] for each in content.get("special_tokens") or ()}
    return ranks, config["pattern"], special


def read_ranks(path: FilePath, pattern: Any, special_tokens: Any) -> dict[str, Any]:
    """Read a table of ranks into the attributes of a `Tokenizer`."""
    data = read_bytes(path)
    special: dict[str, int] = {}
    try:
        text = decode(data)
        if text.lstrip().startswith("{"):
            ranks, own_pattern, special = read_tekken(json.loads(text))
            pattern = own_pattern if pattern is None else pattern
        else:
            ranks = read_lines(text)
        if not ranks.keys() >= BYTE_OF.keys():
            raise ValueError("some of the 256 bytes have no rank")
        if len(set(ranks.values())) < len(ranks):
            raise ValueError("two tokens have one rank")
    except (ValueError, LookupError, TypeError) as error:
        raise MinitokError(
            f"{path} is not a whole table of ranks ({error}). "
            + (other_reader(data, "from_tiktoken") or "Download it again, or save it as UTF-8.")
        ) from None
    if not isinstance(special_tokens, Mapping | None):
        raise MinitokError(
            f"special_tokens must be a dict from token to id, not {describe(special_tokens)}."
        )
    special |= {require_text(token): require_id(at) for token, at in (special_tokens or {}).items()}
    if taken := special.keys() & ranks.keys():
        raise MinitokError(f"The table has {min(taken)!r} already. Spell that special token anew.")
    merges = every_merge(sorted(ranks, key=ranks.__getitem__))
    first_names = {token_id: token for token, token_id in reversed(special.items())}
    aliases = {token: first_names[at] for token, at in special.items() if first_names[at] != token}
    special = {token: at for token, at in special.items() if token not in aliases}
    model = models.BPE(ranks | special, merges, ignore_merges=True)
    to_bytes = pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False)
    # An id can have only one token, so a normalizer writes its other names as its first.
    renaming = [normalizers.Replace(alias, name) for alias, name in aliases.items()]
    tokens = [
        AddedToken(token, special=True, normalized=token in aliases.values()) for token in special
    ]
    added, _ = with_tokens({}, tokens, model._vocabulary)
    return {
        "normalizer": normalizers.Sequence(renaming) if renaming else None,
        "pre_tokenizer": pre_tokenizers.Sequence([matches_of(pattern), to_bytes]),
        "model": model,
        "decoder": decoders.ByteLevel(),
        "_added": added,
    }


def matches_of(pattern: Any) -> pre_tokenizers.Split:
    """A `Split` that keeps only the pattern's matches, as `tiktoken` does.

    Real patterns match everything, and for those the usual "isolated" gives the same words.
    """
    if not isinstance(pattern, Regex):
        pattern = Regex(from_rust(require_text(getattr(pattern, "pattern", pattern), "pattern")))
    if matches_everything(pattern):
        return pre_tokenizers.Split(pattern, "isolated")
    return pre_tokenizers.Split(pattern, "removed", invert=True)


def matches_everything(pattern: Regex) -> bool:
    matches = pre_tokenizers.Split(pattern, "removed", invert=True)._apply(EVERY_KIND)
    return "".join(matches) == EVERY_KIND
