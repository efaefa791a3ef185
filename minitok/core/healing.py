"""Given with chapter 20: token healing that leads a model only into canonical spellings.

A candidate is the canonical ids of a part of the prompt, and then one token that covers the rest
of the prompt and goes on. The candidate that the model finds likeliest as a whole wins.
"""

import math
from collections.abc import Callable, Iterable, Mapping
from functools import cache, partial
from itertools import takewhile
from typing import NamedTuple

from .chat_parts import special_ids
from .generating import Scores, back_up, bytes_of, token_bytes
from .rules import Rule, whole_characters
from .tokenizer import Tokenizer
from .unknown import NoTokenError

Tokens = tuple[str, ...]


class Start(NamedTuple):
    """Where a model takes over from a prompt."""

    ids: list[int]  # what it reads
    taken_back: bytes = b""  # the end of the prompt, which those ids leave out
    first: int | None = None  # the token that it writes first, which starts with those bytes


def log_probabilities(scores: Iterable[float]) -> list[float]:
    """From logits, or from probabilities, which is what scores that add up to 1 are."""
    numbers = [float(score) for score in scores]
    if min(numbers) >= 0 and math.isclose(sum(numbers), 1, rel_tol=1e-3):
        return [math.log(each) if each else -math.inf for each in numbers]
    highest = max(numbers)
    total = highest + math.log(sum(math.exp(each - highest) for each in numbers))
    return [each - total for each in numbers]


def tokens_of(tokenizer: Tokenizer, text: str) -> Tokens:
    """The tokens of a text that we made up, or none if it cannot be encoded."""
    try:
        return tuple(tokenizer.tokenize(text))
    except NoTokenError:
        return ()


def contexts(tokenizer: Tokenizer, prompt: str, tokens: Mapping[int, bytes]) -> dict[Tokens, bytes]:
    """The tokens that a candidate may start with, each with the prompt's bytes that they leave.

    The prompt's own tokens come first.
    """
    own = tuple(tokenizer.tokenize(prompt))
    prompt_bytes = b"".join(bytes_of(tokenizer, own))
    _, open_end = back_up(tokenizer, prompt)
    all_tokens = b"\0".join([b"", *tokens.values()])

    def starts_a_token(data: bytes) -> bool:
        return len(data) <= len(open_end) and b"\0" + data in all_tokens

    texts = [prompt, prompt + "x"]  # a word that follows can split the white space before it
    for length in range(1, min(len(open_end), len(prompt)) + 1):
        if starts_a_token(prompt[-length:].encode()):
            texts.append(prompt[:-length])
    found = {own: b""}
    for text in texts:
        spelling = tokens_of(tokenizer, text)
        pieces = bytes_of(tokenizer, spelling)
        data = b"".join(pieces)
        for count in range(len(spelling), -1, -1):
            rest = prompt_bytes[len(data) :]
            if len(rest) > len(open_end):
                break
            if prompt_bytes.startswith(data) and starts_a_token(rest):
                found.setdefault(spelling[:count], rest)
            data = data.removesuffix(pieces[count - 1] if count else b"")
    return found


def is_canonical(tokenizer: Tokenizer, prompt: str, new: bytes, tokens: Tokens) -> bool:
    """Whether the tokenizer starts with these tokens, for the prompt and then these bytes."""
    text = prompt + new.decode(errors="replace")
    return tokens_of(tokenizer, text)[: len(tokens)] == tokens


def shared_length(spellings: Iterable[Tokens]) -> int:
    """How many tokens they all have in common at their start."""
    columns = zip(*spellings, strict=False)
    return len(list(takewhile(lambda column: len(set(column)) == 1, columns)))


def best_above(
    log_chances: list[float], floor: float, is_allowed: Callable[[int], bool]
) -> int | None:
    """The likeliest allowed token. Those that are less likely than `floor` are not tried."""
    ids = [token_id for token_id, each in enumerate(log_chances) if each >= floor]
    ids.sort(key=lambda token_id: -log_chances[token_id])
    return next(filter(is_allowed, ids), None)


def heal(tokenizer: Tokenizer, scores: Scores, prompt: str, pattern: str | None = None) -> Start:
    """Choose how the model reads the end of the prompt, and the first token that it writes."""
    tokens, special = token_bytes(tokenizer), special_ids(tokenizer)
    framed = tokenizer.post_processor([-1])  # -1 shows where the template puts the text
    opening = framed[: framed.index(-1)]
    candidates = contexts(tokenizer, prompt, tokens)
    shared = len(opening) + shared_length(candidates)
    rule = Rule(pattern=pattern)

    def ids_of(context: Tokens) -> list[int]:
        return opening + tokenizer.vocabulary.to_ids(context, tokenizer.unk_token)

    @cache
    def chances_after(*ids: int) -> list[float]:
        return log_probabilities(scores(list(ids)))

    def can_follow(context: Tokens, token_id: int) -> bool:
        rest = candidates[context]
        if token_id in special:
            return not rest and rule.is_met(b"") and is_canonical(tokenizer, prompt, b"", context)
        data = tokens.get(token_id, b"")
        new = data[len(rest) :]
        if not (new and data.startswith(rest) and rule.can_go_on(new)):
            return False
        # How a token that ends inside a character is spelled depends on bytes still to come.
        if rest and whole_characters(new, errors="replace").encode() == new:
            context += tuple(tokenizer.vocabulary.to_tokens([token_id]))
        return is_canonical(tokenizer, prompt, new, context)

    best, best_chance = None, -math.inf
    for context, rest in candidates.items():
        ids = ids_of(context)
        chance = 0.0
        for at in range(shared, len(ids)):
            if best is None or chance > best_chance:  # it can only fall, so a loser stops here
                chance += chances_after(*ids[:at])[ids[at]]
        if best is not None and chance <= best_chance:
            continue
        log_chances = chances_after(*ids)
        # A token counts only if it covers a part of the prompt.
        floor = best_chance - chance if rest and best is not None else -math.inf
        first = best_above(log_chances, floor, partial(can_follow, context))
        if first is not None:
            best = Start(ids, rest, first)
            best_chance = chance + (log_chances[first] if rest else 0.0)
    if best is None and not rule.is_met(b""):
        raise ValueError(f"No token can start a match of {pattern!r} after this prompt.")
    return best or Start(ids_of(next(iter(candidates))))
