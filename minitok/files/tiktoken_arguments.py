"""A tokenizer as the arguments of `tiktoken.Encoding`, if that gives the same ids."""

from collections.abc import Mapping
from itertools import pairwise
from typing import Any

import regex

from minitok import normalizers
from minitok.compat.rust_patterns import RUST_ITEM, from_rust
from minitok.core.byte_level import BYTE_OF, GPT2_WORD, to_bytes
from minitok.errors import MinitokError
from minitok.fast.merging import heap_merges
from minitok.files.rank_files import matches_everything
from minitok.models import BPE
from minitok.pre_tokenizers import ByteLevel, Digits, Split
from minitok.shared.added_tokens import AddedToken
from minitok.shared.patterns import Regex
from minitok.shared.stage import are_library_stages, flatten

WHOLE_TEXT = r"[\s\S]+"
# GPT-2's pattern, for a text that `Digits` has cut first: no space joins a number.
AFTER_DIGITS = r"'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+|NUMBER| ?[^\s\p{L}\p{N}]+|\s+(?![^\s\p{N}])|\s+"
OTHER_MEANING = regex.compile(r"\\[wWbBhHRZe1-9]")  # the two dialects read these differently
BPE_OPTIONS = ("dropout", "continuing_subword_prefix", "end_of_word_suffix")


def refusal(reason: str) -> MinitokError:
    return MinitokError(f"tiktoken would give other ids, because {reason}.")


def tiktoken_arguments(
    stages: Mapping[str, Any], added: Mapping[int, AddedToken], settings: Mapping[str, object]
) -> dict[str, Any]:
    """`settings` are those that must be off, by their names."""
    model = stages["model"]
    if not isinstance(model, BPE):
        raise refusal(f"it has only BPE, and this model is {type(model).__name__}")
    options = {**settings, **{name: getattr(model, name) for name in BPE_OPTIONS}}
    for name, value in options.items():
        if value:
            raise refusal(f"it has no {name}. Turn that off first")
    used = [stage for name, stage in stages.items() if stage is not None and name != "decoder"]
    if not are_library_stages(*used):
        raise refusal("it cannot run a stage of your own")
    template = stages["post_processor"]
    if template is not None and template.num_special_tokens_to_add(is_pair=False):
        raise refusal("it has no template. Set post_processor to None, and add the ids yourself")
    special = special_tokens(added, stages["normalizer"])
    return {
        "pat_str": pattern_of(stages["pre_tokenizer"]),
        "mergeable_ranks": ranks_of(model, added),
        "special_tokens": special,
    }


def special_tokens(added: Mapping[int, AddedToken], normalizer: Any) -> dict[str, int]:
    """The added tokens, and the further names that `from_tiktoken` has put in the normalizer."""
    for token in added.values():
        if token.lstrip or token.rstrip or token.single_word:
            raise refusal(f"it has no lstrip, rstrip or single_word, and {token.content!r} has one")
    early = {token.content: at for at, token in added.items() if not token.normalized}
    late = {token.content: at for at, token in added.items() if token.normalized}
    for step in flatten(normalizer):
        match step:
            case normalizers.Replace(pattern=str(alias), content=name) if name in late:
                late[alias] = late[name]
            case _:
                raise refusal(
                    f"it has no normalizer, and this tokenizer has {type(step).__name__}. Set "
                    "normalizer to None, and normalize each text before you give it to tiktoken"
                )
    for shorter, longer in pairwise(sorted(early | late)):
        if longer.startswith(shorter):
            raise refusal(f"it may find the added token {shorter!r} where the text has {longer!r}")
    for text in late:  # here these give way to the others, and there the leftmost wins
        for end in (text[at:] for at in range(1, len(text))):
            if any(other.startswith(end) or end.startswith(other) for other in early):
                raise refusal(f"the added token {text!r} can overlap one that is not normalized")
    return early | late


def pattern_of(pre_tokenizer: Any) -> str:
    """The one pattern whose matches are the pre-tokenizer's words."""
    cutters = flatten(pre_tokenizer)
    last = cutters.pop() if cutters else None
    if not isinstance(last, ByteLevel):
        raise refusal("it works on bytes, and this pre-tokenizer does not end in ByteLevel")
    if last.add_prefix_space:
        raise refusal("it adds no space. Set add_prefix_space to False")
    match cutters:
        case []:
            return GPT2_WORD.pattern if last.use_regex else WHOLE_TEXT
        case [Digits(individual_digits=are_single)] if last.use_regex:
            return AFTER_DIGITS.replace("NUMBER", r"\p{N}" if are_single else r"\p{N}+")
        case [Split(pattern=Regex() as pattern) as split] if not last.use_regex:
            keeps_only_matches = split.behavior == "removed" and split.invert
            if keeps_only_matches or (split.behavior == "isolated" and matches_everything(pattern)):
                return in_both_dialects(pattern.pattern)
            raise refusal("it keeps only a pattern's matches, and this Split does otherwise")
    raise refusal("it cuts by one pattern, and this pre-tokenizer cuts in several steps")


def in_both_dialects(pattern: str) -> str:
    atoms = [match["atom"] for match in RUST_ITEM.finditer(pattern)]
    parts = [part for atom in atoms for part in regex.findall(r"\\.", atom)]
    try:
        is_same = from_rust(pattern) == pattern and not regex.search(r"\{\d+\}\?|\{,", pattern)
    except MinitokError:
        is_same = False
    if not is_same or any(map(OTHER_MEANING.fullmatch, parts)):
        raise refusal(f"it reads the pattern {pattern!r:.200} in another dialect")
    return pattern


def ranks_of(model: BPE, added: Mapping[int, AddedToken]) -> dict[bytes, int]:
    """Each token's bytes and id. `tiktoken` merges any two tokens that spell a third, by its id."""
    ids = model._vocabulary._ids
    if missing := BYTE_OF.keys() - ids.keys():
        raise refusal(f"it needs all 256 bytes, and this vocabulary lacks {len(missing)}")
    for earlier, later in pairwise(model._table.results):
        if earlier > later:
            raise refusal(f"it merges in the order of the ids, and here {earlier} precedes {later}")
    ranks = {}
    for token, token_id in ids.items():
        if token_id in added and not model._can_make(token_id):
            continue
        if not token or not set(token) <= BYTE_OF.keys():
            raise refusal(f"the token {token!r} is not spelled in bytes")
        if token_id not in model._whole:
            piece_count = len(heap_merges(map(ids.__getitem__, token), model._table))
            # It joins two pieces whatever the merges say, and looks a whole word up first.
            if piece_count == 2 or (piece_count > 2 and not model.ignore_merges):
                raise refusal(f"it would use the token {token!r}, which the merges do not reach")
        ranks[to_bytes(token)] = token_id
    return ranks
