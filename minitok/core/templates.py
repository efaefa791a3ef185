"""Tokens that do not come from the model: finding them in text, and placing them around it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import regex

from .added_options import split_with_options, with_earlier_entries
from .cutting import label_stretches
from .tokenizer import Tokenizer
from .vocabulary import Vocabulary


def added_pattern(tokens: Iterable[str]) -> regex.Pattern[str]:
    """A pattern that finds the leftmost token, and the longest of those that start there."""
    longest_first = sorted(tokens, key=len, reverse=True)
    alternatives = "|".join([regex.escape(token) for token in longest_first])
    return regex.compile(alternatives or "(?!)")  # with no tokens, a pattern that never matches


def split_on_added(text: str, tokens: Iterable[str]) -> list[tuple[str, bool]]:
    """Split the text around the added tokens, and say of each part whether it is one."""
    matches = [match.span() for match in added_pattern(tokens).finditer(text)]
    return [(text[start:end], added) for start, end, added in label_stretches(matches, len(text))]


@dataclass
class AddedTokens:
    """Finds the tokens that no other stage may change."""

    entries: list[dict[str, Any]]  # each has a "content" and an "id"

    def __call__(self, text: str) -> list[tuple[str, bool]]:
        return split_with_options(split_on_added, text, self.entries)


def with_special_tokens(tokenizer: Tokenizer, tokens: Iterable[str]) -> Tokenizer:
    """A tokenizer that also finds these tokens. Those that have no id yet get the next ones."""
    if isinstance(tokens, str):
        raise ValueError(f"Special tokens come in a list. Write [{tokens!r}].")
    ids = dict(tokenizer.vocabulary)
    entries = []
    for token in tokens:
        if token not in ids:
            ids[token] = max(ids.values(), default=-1) + 1
        entries.append({"content": token, "id": ids[token]})
    added = with_earlier_entries(AddedTokens(entries), tokenizer.added_tokens)
    return replace(tokenizer, vocabulary=Vocabulary(ids), added_tokens=added)


Slot = tuple[str, int]  # "$A", "$B" or a special token, and the type id that it gets


def parse_slot(item: str) -> Slot:
    """Read one item of a template, such as "[CLS]" or "$B:1"."""
    name, colon, type_id = item.partition(":")
    if not name or (colon and not type_id.isdecimal()):
        raise ValueError(f"Cannot read {item!r} in the template. Write NAME or NAME:1.")
    return name, int(type_id or 0)


def fill_template(
    slots: Iterable[Slot], contents: Mapping[str, list[int]]
) -> tuple[list[int], list[int], list[int]]:
    """Put each slot's ids in its place. Return the ids, type ids and special-tokens mask."""
    ids = []
    type_ids = []
    mask = []
    for name, type_id in slots:
        ids += contents[name]
        type_ids += [type_id] * len(contents[name])
        mask += [0 if name in ("$A", "$B") else 1] * len(contents[name])
    return ids, type_ids, mask


@dataclass
class Template:
    """A post-processor: it puts special tokens around the ids of one text, or of two."""

    single: list[Slot]
    pair: list[Slot]
    special: dict[str, list[int]]

    def __call__(self, ids: list[int]) -> list[int]:
        filled, _, _ = fill_template(self.single, self.special | {"$A": ids})
        return filled


def with_template(tokenizer: Tokenizer, single: str, pair: str = "$A $B:1") -> Tokenizer:
    """A tokenizer with a template such as "[CLS] $A [SEP]", and with its special tokens."""
    one = [parse_slot(item) for item in single.split()]
    two = [parse_slot(item) for item in pair.split()]
    in_one = [name for name, _ in one]
    in_two = [name for name, _ in two]
    if "$A" not in in_one or "$B" in in_one:
        raise ValueError("A template needs $A, with spaces around it. Only a pair can have $B.")
    if "$A" not in in_two or "$B" not in in_two:
        raise ValueError("A template needs $A and $B for a pair, with spaces around them.")
    names = [name for name in in_one + in_two if name not in ("$A", "$B")]
    tokenizer = with_special_tokens(tokenizer, names)
    special = {name: [tokenizer.vocabulary[name]] for name in names}
    return replace(tokenizer, post_processor=Template(one, two, special))


def encode_pair(
    tokenizer: Tokenizer, first: str, second: str
) -> tuple[list[int], list[int], list[int]]:
    """Two texts as one input: its ids, type ids and special-tokens mask."""
    template = tokenizer.post_processor
    if not isinstance(template, Template):
        raise ValueError("A pair needs a template. Give the tokenizer one with with_template.")
    bare = replace(tokenizer, post_processor=list)
    texts = {"$A": bare.encode(first).ids, "$B": bare.encode(second).ids}
    return fill_template(template.pair, template.special | texts)
