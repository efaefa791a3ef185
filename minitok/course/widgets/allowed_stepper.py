"""Chapter 20: generating text that must match a pattern, and which tokens may come next."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from heapq import nlargest
from typing import Any, NamedTuple

from minitok import core
from minitok.core import generating
from minitok.core.chat_parts import special_ids
from minitok.core.rules import Rule
from minitok.course.display.markup import (
    Html,
    Look,
    bold,
    code,
    join,
    line,
    notice,
    sentence,
    stack,
    table,
)
from minitok.course.display.tokens import TokenView
from minitok.course.guard.learner_regex import typed_pattern
from minitok.course.guard.time_limit import clock_stopped
from minitok.course.translation.language import say
from minitok.course.widgets.controls import text_box
from minitok.course.widgets.copies import on_copies
from minitok.course.widgets.panel import Stepper

MOST_STEPS = 16
MOST_CANDIDATES = 6
MATCH_TIMEOUT = 2  # seconds


class Candidate(NamedTuple):
    token_id: int
    chance: float
    is_allowed: bool


class Frame(NamedTuple):
    """The choice of one token. The last frame has no candidates."""

    written: list[int]
    likeliest: Sequence[Candidate] = ()
    likeliest_allowed: Sequence[Candidate] = ()
    allowed_count: int = 0
    failure: str = ""  # why writing stops here, before the pattern is met
    new_text: str = ""  # in the last frame


def top_candidates(ids: Iterable[int], chances: Any, allowed: set[int]) -> list[Candidate]:
    top = nlargest(MOST_CANDIDATES, ids, key=chances.__getitem__)
    return [Candidate(token_id, chances[token_id], token_id in allowed) for token_id in top]


def format_chance(chance: float) -> str:
    if chance >= 0.001:
        return f"{chance:.1%}"
    return say("1 in {count:,.0f}", count=round(1 / max(chance, 1e-12), -2))


def draw_candidates(view: TokenView, candidates: Iterable[Candidate], taken_id: int) -> Html:
    boxes = []
    for token_id, chance, is_allowed in candidates:
        look: Look | None = None
        if token_id == taken_id:
            look = "marked"
        elif not is_allowed:
            look = "unknown"  # which is struck out
        boxes.append(stack(view.draw(token_id, look), format_chance(chance)))
    return join(*boxes)


@on_copies
def allowed_stepper(
    tokenizer: core.Tokenizer,
    chances: Callable[[list[int]], Any],
    prompt: str,
    pattern: str,
    allowed_ids: Callable[..., list[int]] = generating.allowed_ids,
) -> Stepper[Frame]:
    """Step through writing text that matches `pattern`, always taking the likeliest allowed token.

    `chances` gives each token's probability after some ids.
    """
    bytes_of = generating.token_bytes(tokenizer)
    special = special_ids(tokenizer)
    trie = generating.build_trie(bytes_of)
    view = TokenView(tokenizer)

    def make_frames(prompt: str, pattern: str) -> list[Frame]:
        matches = typed_pattern(pattern).fullmatch
        prompt_ids = tokenizer.encode(prompt).ids
        rule = Rule(pattern=pattern)
        vars(rule).update(matches=partial(matches, timeout=MATCH_TIMEOUT))
        frames: list[Frame] = []
        written: list[int] = []
        while len(written) < MOST_STEPS:
            text = b"".join(bytes_of[token_id] for token_id in written)
            can_go_on = cache(rule.can_go_on)
            with clock_stopped():  # only the learner's function is under the time limit
                right = set(generating.allowed_ids(trie, text, can_go_on))
                next_chances = chances(prompt_ids + written)
            is_default = allowed_ids is generating.allowed_ids
            if not is_default and set(allowed_ids(trie, text, can_go_on)) != right:
                failure = say("Here this function allows other tokens than ours.")
                return [*frames, Frame(written, failure=failure)]
            allowed = right | special if rule.is_met(text) else right
            if not allowed and not rule.is_met(text):
                return [*frames, Frame(written, failure=say("No token fits."))]
            if allowed:
                likeliest = top_candidates([*bytes_of, *special], next_chances, allowed)
                best = top_candidates(sorted(allowed), next_chances, allowed)
                frames.append(Frame(written, likeliest, best, len(allowed)))
            if not allowed or best[0].token_id in special:
                return [*frames, Frame(written, new_text=text.decode())]
            written = [*written, best[0].token_id]
        failure = say("Only {count} steps are shown.", count=MOST_STEPS)
        return [*frames, Frame(written, failure=failure)]

    def draw_frame(frames: list[Frame], step: int) -> Html:
        frame = frames[step]
        written = view.draw_all(frame.written) if frame.written else say("nothing yet")
        so_far = line(bold(say("Written: ")), written)
        if frame.failure:
            return join(so_far, notice(frame.failure))
        if not frame.likeliest_allowed:
            text = code(frame.new_text)
            return join(so_far, line(sentence("The pattern is met: {text}", text=text)))
        taken_id = frame.likeliest_allowed[0].token_id
        rows = [
            [say("the model's favourites"), draw_candidates(view, frame.likeliest, taken_id)],
            [
                say("the best of the {count:,} allowed", count=frame.allowed_count),
                draw_candidates(view, frame.likeliest_allowed, taken_id),
            ],
        ]
        return join(so_far, table([], rows), line(say("Struck out: not allowed. Marked: taken.")))

    def draw_first_and_last(frames: list[Frame]) -> Html:
        return join(*(draw_frame(frames, step) for step in sorted({0, len(frames) - 1})))

    inputs = {
        "prompt": text_box(say("Prompt"), prompt),
        "pattern": text_box(say("Pattern"), pattern),
    }
    for box in inputs.values():
        box.continuous_update = False  # on Enter only, since a real model takes seconds
    return Stepper(make_frames, draw_frame, draw_first_and_last, inputs)
