"""Judging an answer, and saying what is wrong in a way that helps."""

import contextlib
import copy
import inspect
import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, is_dataclass, replace
from functools import partial
from numbers import Real
from random import Random
from typing import Any, Literal, NamedTuple

import regex

from minitok.course.guard import MISHAPS, Printout, TookTooLong, explain, watched
from minitok.course.language import say
from minitok.course.markup import width_of
from minitok.errors import MinitokError

RANDOM_CASES = 60
ORDINALS = [
    say("first"),
    say("second"),
    say("third"),
    say("fourth"),
    say("fifth"),
    say("sixth"),
    say("seventh"),
    say("eighth"),
    say("ninth"),
    say("tenth"),
    say("last"),
]
STATUSES = {"passed": say("passed"), "not yet": say("not yet"), "not started": say("not started")}
EXPECTED, GOT = say("expected"), say("got")  # two rows of a report, which `difference` may replace
Function = Callable[..., Any]
Arguments = tuple[Any, ...]


class Verdict(NamedTuple):
    status: Literal["passed", "not yet", "not started"]
    details: str = ""

    def report(self, name: str) -> str:
        return "\n  ".join([f"{name}: {STATUSES[self.status]}", *self.details.splitlines()])


NOT_STARTED = Verdict(
    "not started", say("Write your answer above, run its cell, then run this one.")
)


def is_close(first: Any, second: Any) -> bool:
    """Equal, but for the rounding that comes from adding floats in another order."""
    if isinstance(first, float) or isinstance(second, float):
        numbers = all(isinstance(each, int | float) for each in (first, second))
        return numbers and math.isclose(first, second, abs_tol=1e-9)
    if is_dataclass(first) and is_dataclass(second):  # a learner's package has classes of its own
        return is_close(vars(first), vars(second))
    if isinstance(first, dict) and isinstance(second, dict):
        return first.keys() == second.keys() and all(
            is_close(first[key], second[key]) for key in first
        )
    if any(isinstance(first, kind) and isinstance(second, kind) for kind in (list, tuple)):
        return len(first) == len(second) and all(map(is_close, first, second))
    return bool(first == second)


class Outcome(NamedTuple):
    value: Any = None
    error: BaseException | None = None
    printed: str = ""
    changed_arguments: bool = False

    def agrees(self, other: "Outcome") -> bool:
        kinds = {type(self.error), type(other.error)}
        is_alike = len(kinds) == 1 or kinds == {ValueError, MinitokError}
        return is_alike and is_close(self.value, other.value)


def without_arrays(value: Any) -> Any:
    """NumPy's arrays as lists, since == on an array gives no single answer."""
    if type(value) in (list, tuple):
        return type(value)(map(without_arrays, value))
    if type(value) is dict:
        return {key: without_arrays(each) for key, each in value.items()}
    return value.tolist() if hasattr(value, "tolist") else value


def attempt(function: Function, arguments: Arguments, patience: float = 1) -> Outcome:
    """Call the function on its own copy of any lists and dicts, and keep what it prints."""
    given = tuple(
        copy.deepcopy(each) if isinstance(each, list | dict | set) else each for each in arguments
    )
    try:
        with watched(printed := Printout(), patience):
            value = without_arrays(function(*given))
    except MISHAPS as error:
        return Outcome(None, error, printed.getvalue())
    return Outcome(value, None, printed.getvalue(), given != arguments)


def brief(value: object) -> str:
    if inspect.isroutine(value):
        return inspect.getdoc(value) or value.__name__
    if isinstance(value, list) and value and all(map(inspect.isroutine, value)):
        return f"[{', '.join(map(brief, value))}]"
    text = repr(dict(value) if isinstance(value, Mapping) else value)
    text = regex.sub(r"\p{M}", lambda mark: ascii(mark[0])[1:-1], text)  # or é and e + ´ look alike
    return text if len(text) <= 300 else text[:300] + " ..."


def loosely(value: Any) -> Any:
    """The value with the difference between lists and tuples taken out."""
    return [loosely(item) for item in value] if isinstance(value, list | tuple) else value


@dataclass(frozen=True)
class FunctionCheck:
    """Compare a function with the right one, on fixed cases and seeded random ones."""

    right: Function
    fixed: Iterable[Arguments]
    random_case: Callable[[Random], Arguments] | None = None
    # Typical wrong answers, under what to tell someone whose function behaves like them.
    mistakes: Mapping[str, Function] = field(default_factory=dict)
    # What to show instead of "expected" and "got", where those would be too long to compare.
    difference: Callable[[Any, Any], dict[str, str]] | None = None
    too_slow: str = ""  # what to add for a function that runs out of time
    use: Function | None = None  # takes the function and a case; by default, the one is called
    seed: int | str = 0  # grading takes another, for cases that the learner has not seen

    def cases(self) -> list[Arguments]:
        generator, cases = Random(self.seed), list(self.fixed)
        if self.random_case:
            cases += [self.random_case(generator) for _ in range(RANDOM_CASES)]
        return sorted(cases, key=lambda case: sum(len(brief(argument)) for argument in case))

    def judge(self, function: Any) -> Verdict:
        if not callable(function):
            return Verdict(
                "not yet", say("Give check the function itself, with no () after its name.")
            )
        if use := self.use:
            mistakes = {message: partial(use, wrong) for message, wrong in self.mistakes.items()}
            used = replace(self, right=partial(use, self.right), mistakes=mistakes, use=None)
            return used.judge(partial(use, function))
        cases = self.cases()
        for case in cases:
            got, expected = attempt(function, case), attempt(self.right, case)
            if isinstance(got.error, NotImplementedError):
                return NOT_STARTED
            if got.changed_arguments or not got.agrees(expected):
                table = self.describe(case, expected, got)
                return Verdict(
                    "not yet", f"{table}\n{self.diagnose(function, case, expected, got)}"
                )
        return Verdict("passed", say("All {count} cases are right.", count=len(cases)))

    def describe(self, case: Arguments, expected: Outcome, got: Outcome) -> str:
        names = inspect.signature(self.right).parameters
        rows = {name: brief(value) for name, value in zip(names, case, strict=False)}
        rows[EXPECTED] = say("a ValueError") if expected.error else brief(expected.value)
        if got.error is None:
            rows[GOT] = brief(got.value)
            with contextlib.suppress(
                TypeError, ValueError, StopIteration
            ):  # a result of another shape
                rows |= self.difference(expected.value, got.value) if self.difference else {}
        if got.printed:
            rows[say("printed")] = brief(got.printed.rstrip("\n"))
        width = max(map(width_of, rows)) + 2
        return "\n".join(
            name + " " * (width - width_of(name)) + text for name, text in rows.items()
        )

    def behaves_like(self, function: Function, wrong: Function) -> bool:
        """On all cases, since on one, two different faults often give the same result."""
        return all(attempt(function, each).agrees(attempt(wrong, each)) for each in self.cases())

    def diagnose(self, function: Function, case: Arguments, expected: Outcome, got: Outcome) -> str:
        if got.changed_arguments:
            return say("Your function changes what it was given. Work on a copy.")
        alike = [
            message
            for message, wrong in self.mistakes.items()
            if attempt(wrong, case).agrees(got) and self.behaves_like(function, wrong)
        ][:1]
        if got.error is not None:
            slow = [self.too_slow] if self.too_slow and isinstance(got.error, TookTooLong) else []
            return "\n".join([explain(got.error), *alike, *slow])
        if got.value is None and not alike:
            return say("Your function returned nothing. Is a `return` missing?")
        if loosely(got.value) == loosely(expected.value):
            return say(
                "The items are right, but a list stands where a tuple should, or the reverse."
            )
        if (
            not alike
            and not isinstance(got.value, type(expected.value))
            and not isinstance(expected.value, Mapping)
        ):
            right, wrong = type(expected.value).__name__, type(got.value).__name__
            return say("Return a {right}, not a {wrong}.", right=right, wrong=wrong)
        return next(
            iter(alike), say("Work through this case by hand, then follow your code on it.")
        )


@dataclass(frozen=True)
class AnswerCheck:
    """Judge a value. `objection` says what is wrong with it, or returns None if nothing is."""

    objection: Callable[[Any], str | None]
    shape: str  # what an answer looks like, for one that cannot even be read
    patience: float = 1  # how many times the usual time limit it may take

    def judge(self, answer: Any) -> Verdict:
        if answer is Ellipsis:
            return NOT_STARTED
        outcome = attempt(self.objection, (answer,), self.patience)
        if isinstance(outcome.error, NotImplementedError):
            return NOT_STARTED
        if outcome.error and callable(answer):  # their code ran, so say where it went wrong
            advice = say("It should be {shape}.", shape=self.shape)
            return Verdict("not yet", f"{explain(outcome.error)}\n{advice}")
        advice = say("The answer should be {shape}.", shape=self.shape)
        if isinstance(outcome.error, MinitokError):
            return Verdict("not yet", f"{outcome.error}\n{advice}")
        if outcome.error is not None:
            return Verdict("not yet", advice)
        return Verdict("passed") if outcome.value is None else Verdict("not yet", outcome.value)


def in_a_row(*sentences: str) -> str:
    """Those that are not empty, with a space between, except after a Chinese full stop."""
    return " ".join(filter(None, sentences)).replace("。 ", "。")


def by_hand(
    right: Callable[[], Any], look_again: str, mistakes: Mapping[str, Any], shape: str
) -> AnswerCheck:
    """A list worked out on paper. Say where it first goes wrong, without giving the rest away.

    `look_again` is the sentence that says where, with {ordinal} still to be filled in.
    """

    def objection(answer: Any) -> str | None:
        if not isinstance(answer, list | tuple):
            raise TypeError
        got, expected = loosely(answer), loosely(right())
        if is_close(got, expected):
            return None
        at = first_difference(expected, got)
        where = look_again.format(ordinal=ORDINALS[min(at, len(ORDINALS) - 1)])
        for message, wrong in mistakes.items():
            if loosely(wrong)[: at + 1] == got[: at + 1]:
                return in_a_row(where, message)
        lengths = {"expected": len(expected), "got": len(got)}
        if at == min(len(got), len(expected)):
            return say(
                "Right as far as it goes, but there should be {expected}, not {got}.", **lengths
            )
        if isinstance(got[at], Real) != isinstance(expected[at], Real) or (
            isinstance(got[at], str) != isinstance(expected[at], str)
        ):
            raise TypeError
        return in_a_row(
            where,
            say("Everything before it is right.") * bool(at),
            say("There should be {expected}, not {got}.", **lengths) * (len(got) != len(expected)),
        )

    return AnswerCheck(objection, shape)


def first_difference(first: list[Any], second: list[Any]) -> int:
    differing = (
        at for at, (one, other) in enumerate(zip(first, second, strict=False)) if one != other
    )
    return next(differing, min(len(first), len(second)))
