"""Testing a learner's answers inside their package: each by itself, and then all together."""

import traceback
from collections.abc import Collection
from typing import Any

from minitok.course.building.answers import Answer
from minitok.course.building.assembling import assemble
from minitok.course.building.in_memory import definition, importable, run_source
from minitok.course.building.manifest import built, chapter_tests
from minitok.course.checks import CHECKS
from minitok.course.checks.attempts import attempt
from minitok.course.checks.function_check import FunctionCheck
from minitok.course.checks.verdicts import NOT_STARTED, Verdict
from minitok.course.guard.explaining import PACKAGE_NAME, explain
from minitok.errors import MinitokError

NOT_TOGETHER = "Nothing was written: each of your definitions passes alone, but together they fail."


def first_failure(chapter: int) -> Verdict | None:
    """Run a chapter's tests on the package that is importable now."""
    for path in chapter_tests(chapter):
        names: dict[str, Any] = {"__name__": "minitok.tests"}  # so that no line here is blamed
        source = path.read_text("utf-8").replace("minitok.core", PACKAGE_NAME)
        run_source(source, path.name, names)
        for name in [name for name in names if name.startswith("test_")]:
            if error := attempt(names[name], (), patience=3).error:
                if isinstance(error, NotImplementedError):
                    return NOT_STARTED
                places = traceback.extract_tb(error.__traceback__)
                line = next(each.line for each in places if each.name == name)
                why = "" if type(error) is AssertionError else explain(error)
                return Verdict("not yet", f"{name}, in {path.name}, fails at:\n  {line}\n{why}")
    return None


def judge(answer: Answer) -> Verdict:
    """Try one answer among our definitions, so that a bug is blamed on the cell that has it."""
    chapter = built()[answer.name].chapter
    check = CHECKS.get(answer.name)
    with importable(assemble([answer], chapter)):
        loaded = attempt(lambda: [definition(answer.name)], ())
        if loaded.error:
            return Verdict("not yet", explain(loaded.error))
        if isinstance(check, FunctionCheck):  # an exercise's check says more about what is wrong
            verdict = check.judge(*loaded.value)
            if "RecursionError" in verdict.details:
                why = f"In your package there is no other {answer.name}, so it cannot call ours."
                return Verdict("not yet", f"{verdict.details}\n{why}")
            if verdict.status != "passed":
                return verdict
        return first_failure(chapter) or Verdict("passed")


def require_together(answers: Collection[Answer], through: int) -> None:
    """Raise unless the package with all these answers in it passes every chapter's tests."""
    if not answers:
        return
    with importable(assemble(answers, through)):
        for chapter in range(1, through + 1):
            if failure := first_failure(chapter):
                raise MinitokError(f"{NOT_TOGETHER}\n{failure.details}")
