"""Checks for chapter 7: the pipeline, and the offsets of its tokens."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from minitok.core.spans import Span, Traced, trace
from minitok.core.tokenizer import Tokenizer, run_stages
from minitok.core.tracing import follow, follow_cut, token_spans
from minitok.core.vocabulary import Vocabulary
from minitok.core.words import WORD, split_words
from minitok.course.checks import cases
from minitok.course.checks.answer_check import AnswerCheck, by_hand
from minitok.course.checks.cases import in_twos
from minitok.course.checks.function_check import FunctionCheck
from minitok.course.translation.language import say
from minitok.errors import MinitokError


class StagesOnly(Tokenizer):
    """In the learner's package, a `run_stages` that calls `tokenize` would call itself forever."""

    def tokenize(self, text: str) -> list[str]:
        raise MinitokError(say("`tokenize` calls `run_stages`. Call the three stages yourself."))


def run_on_small_tokenizer(function: Any, text: str) -> Any:
    """Call a `run_stages` with the tokenizer that the exercise describes."""
    tokenizer = StagesOnly(
        Vocabulary({}),
        normalizer=lambda text: text.lower().replace("-", " "),
        pre_tokenizer=split_words,
        model=lambda word: tuple(in_twos(word)),  # BPE returns a tuple too
    )
    return function(tokenizer, text)


def with_stages(**stages: Any) -> Any:
    """Make a mistaken `run_stages`, which acts as if the tokenizer had these stages."""
    return lambda tokenizer, text: run_stages(replace(tokenizer, **stages), text)


def split_before_normalizing(tokenizer: Tokenizer, text: str) -> list[str]:
    """Mistake: run the normalizer on each word."""

    def normalize_and_split(word: str) -> Sequence[str]:
        return tokenizer.model(tokenizer.normalizer(word))

    return run_stages(replace(tokenizer, normalizer=str, model=normalize_and_split), text)


def judge_shifted_text(text: Any) -> str | None:
    """Wanted: a text whose words are not where its lowercased copy has them."""
    lowered = text.lower()
    sliced = [text[match.start() : match.end()].lower() for match in WORD.finditer(lowered)]
    if len(lowered) != len(text):
        if sliced != WORD.findall(lowered):
            return None
        return say("That is the right kind of letter. Now put a second word after it.")
    if text.isascii():
        return say("Lowercasing English letters moves nothing. Try other languages.")
    return say("Each of these characters is still one character in lower case, so nothing moves.")


def label_tokens(offsets: list[Span], span: Span) -> list[str]:
    span_start, span_end = span
    return bio_labels([start < span_end and span_start < end for start, end in offsets])


def bio_labels(inside: list[bool]) -> list[str]:
    """B for the first token that is inside, I for the others that are, and O for the rest."""
    labels = ["I" if is_inside else "O" for is_inside in inside]
    if "I" in labels:
        labels[labels.index("I")] = "B"
    return labels


def only_tokens_within(offsets: list[Span], span: Span) -> list[str]:
    """Mistake: leave out a token that is only partly in the span."""
    span_start, span_end = span
    return bio_labels([span_start <= start and end <= span_end for start, end in offsets])


def touching_tokens_too(offsets: list[Span], span: Span) -> list[str]:
    """Mistake: take in a token that only touches the span."""
    span_start, span_end = span
    return bio_labels([start <= span_end and span_start <= end for start, end in offsets])


def b_at_span_start(offsets: list[Span], span: Span) -> list[str]:
    """Mistake: give B to the tokens that start just where the span does."""
    span_start, _ = span
    labels = label_tokens(offsets, span)
    for at, (start, _) in enumerate(offsets):
        if labels[at] != "O":
            labels[at] = "B" if start == span_start else "I"
    return labels


def at_spaces(text: str) -> list[str]:
    """(a function that splits at spaces, and drops them)"""
    return text.split()


def spelling_out(text: str) -> list[str]:
    """(a function that splits at spaces, drops them, and turns & into and)"""
    return text.replace("&", "and").split()


def slice_by_lengths(traced: Traced, split: Callable[[str], list[str]]) -> list[Traced]:
    """Mistake: assume that `split` drops and changes nothing."""
    return [traced[start:end] for start, end in token_spans(split(traced.text))]


def follow_a_fixed_text(traced: Traced, split: Callable[[str], list[str]]) -> list[Traced]:
    """Mistake: give `follow` a function that ignores its argument, so that it has to guess."""
    parts = split(traced.text)
    joined = follow(traced, lambda _: "".join(parts))
    return [joined[start:end] for start, end in token_spans(parts)]


CHECKS: dict[str, FunctionCheck | AnswerCheck] = {
    "run_stages": FunctionCheck(
        run_stages,
        [(text,) for text in ["", "a", "A", "a b", "abc", "a-b", "a.", "a Bcd e"]],
        lambda random: ("".join(random.choices(["a", "Bc", " ", "-"], k=5)),),
        {
            say("The pre-tokenizer must get the text that the normalizer returns."): (
                with_stages(normalizer=str)
            ),
            say("Normalize the whole text first, and then split it into words."): (
                split_before_normalizing
            ),
            say("Pass each word to the model, which splits it into tokens."): (
                with_stages(model=lambda word: [word])
            ),
            say("The model returns several tokens. Add each of them to your list separately."): (
                with_stages(model=lambda word: [tuple(in_twos(word))])
            ),
        },
        use=run_on_small_tokenizer,
    ),
    "follow_cut": FunctionCheck(
        follow_cut,
        [
            (trace(""), in_twos),
            (trace("abc"), in_twos),
            (trace("a b"), at_spaces),
            (trace("xab")[1:], in_twos),
            (trace("a& b"), spelling_out),
        ],
        lambda random: (
            trace(cases.text(random, "ab &", 8))[random.randint(0, 1) :],
            random.choice([in_twos, at_spaces, spelling_out]),
        ),
        {
            say(
                "This `split` drops or changes characters. Follow that change first, then slice."
            ): (slice_by_lengths),
            say(
                "Your spans start again from 0. Keep the spans that `traced` already has."
            ): lambda traced, split: follow_cut(trace(traced.text), split),
            say(
                "`follow` also calls your function on single characters. "
                "So that function must split the text that it is given."
            ): follow_a_fixed_text,
            say("Return a Traced for each part, and not its text alone."): (
                lambda traced, split: list(split(traced.text))
            ),
        },
    ),
    "hand_offsets": by_hand(
        lambda: [(1, 2), (1, 2), (1, 2), (3, 5), (5, 7)],
        say("Look again at the {ordinal} span."),
        {
            say("The raw text starts with a space. It is in no token, but it has a position."): (
                [(0, 1)]
            ),
            say("All three tokens came from the one character ½."): [(1, 2), (2, 3)],
            say("In the raw text the ligature is one character."): [(1, 2), (1, 2), (1, 2), (3, 6)],
        },
        say("a list of five (start, end) pairs"),
    ),
    "shifted_text": AnswerCheck(judge_shifted_text, say("a string")),
    "label_tokens": FunctionCheck(
        label_tokens,
        [
            ([(0, 2)], (1, 2)),
            ([(0, 1), (1, 2)], (1, 2)),
            ([(0, 1), (0, 1)], (0, 1)),
            ([(0, 1)], (0, 1)),
        ],
        lambda random: (cases.matches(random), tuple(sorted(random.sample(range(9), 2)))),
        {
            say("A token counts if any of its characters is in the span, even if some are not."): (
                only_tokens_within
            ),
            say("A token that only touches the span shares no character with it."): (
                touching_tokens_too
            ),
            say("Only the first token that overlaps the span gets B, wherever it starts."): (
                b_at_span_start
            ),
        },
    ),
}
