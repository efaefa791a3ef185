"""Run one notebook's cells and check its answers, inside the process that `processes` starts.

The two processes share a folder. This one reads a `Job` from it, and reports in a log there, with
one JSON object on each line. The object's "event" is one of:

- "begins": a "step", which is one statement or one check, is about to run. It may take "seconds".
- "error": a "message" tells of a cell's error, of a line that was left out, or of a reused name.
- "downloads": one of the course's files is being fetched, until "downloaded". That is not timed.
- "verdict": a "check" has given its "verdict".
- "done": nothing is left to run.
"""

import ast
import json
import os
import platform
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple
from unittest.mock import patch

from minitok.course.assets import downloads, model_files
from minitok.course.checks import CHECKS
from minitok.course.checks.for_marks import judge_for_a_mark
from minitok.course.checks.verdicts import Verdict
from minitok.course.grading.home import FOLDERS
from minitok.course.grading.shell import GradingShell
from minitok.course.guard.absences import NotAvailableError
from minitok.course.guard.explaining import explain
from minitok.course.guard.supervision import LEARNER_ERRORS, TIME_LIMIT
from minitok.course.notebooks.cells import CHECK_CALL
from minitok.course.notebooks.statements import split_import
from minitok.course.translation.language import say

LogEntry = dict[str, Any]
JOB_FILE, LOG_FILE = "job", "log"
DISPLAY_CALLS = (  # no answer depends on these
    *("check(", "widgets.", "show.", "package_so_far(", "update_notebooks(", "reset_notebook("),
    *("download(", "download_notebooks(", "download_package("),
)
# Of a package, a file, a program, a keyboard, or a real model.
ABSENCE_ERRORS = (ImportError, OSError, EOFError, NotAvailableError)
MAX_MEMORY = 4 * 2**30  # bytes
MAX_ERROR_LENGTH = 500


class Job(NamedTuple):
    sources: list[str]  # of the notebook's code cells
    checks: dict[str, str]  # for each check's name, the variable that holds the answer
    seconds: float  # the time limit of one statement
    seed: str  # for random cases that the learner has not seen
    language: str  # of the checks' advice
    left_out: tuple[str, ...] = ()  # the steps that hung or crashed in earlier tries
    real_home: tuple[tuple[str, str], ...] = ()  # the variables that the throwaway home replaces


@dataclass
class History:
    """What the variables that hold answers were, as the cells ran."""

    at_check: dict[str, dict[str, Any]] = field(default_factory=dict)  # by the check's name
    latest: dict[str, Any] = field(default_factory=dict)
    last_set_in: dict[str, int] = field(default_factory=dict)  # a cell's number
    lacking: set[str] = field(default_factory=set)  # the names that left-out lines would have set

    def note(self, job: Job, statement: ast.stmt, cell: int, namespace: dict[str, Any]) -> None:
        """Call this after each statement."""
        for variable in job.checks.values():
            if namespace.get(variable) is not self.latest.get(variable):
                self.latest[variable] = namespace.get(variable)
                self.last_set_in[variable] = cell
        if isinstance(statement, ast.Expr) and (call := CHECK_CALL.match(ast.unparse(statement))):
            self.at_check[call[1]] = dict(self.latest)

    def replaced_since(self, check: str) -> dict[str, Any]:
        """The answers that a later cell has replaced, as they were at the notebook's own check."""
        then = self.at_check.get(check, {})
        return {name: value for name, value in then.items() if self.latest[name] is not value}


def check_step(name: str) -> str:
    """What the log, and the learner's feedback, call the step that runs this check."""
    return say("the check of {name}", name=name)


def judge(name: str, job: Job, namespace: dict[str, Any]) -> Verdict:
    variable = job.checks[name]
    if variable not in namespace:
        return Verdict(
            "not yet", say("Nothing is called {name} after the cells have run.", name=variable)
        )
    return judge_for_a_mark(name, variable, namespace[variable], job.seed)


def judge_as_it_was(
    name: str, job: Job, namespace: dict[str, Any], earlier: dict[str, Any]
) -> Verdict:
    """Judge with these earlier values put back. An answer may call other answers by their names."""
    now = dict(namespace)
    namespace.update(earlier)
    try:
        return judge(name, job, namespace)
    finally:
        for variable in earlier:
            del namespace[variable]
        namespace.update(now)


def only_displays(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and ast.unparse(statement).startswith(DISPLAY_CALLS)


def statements_of(code: str) -> Iterator[ast.stmt]:
    """`import a, b` counts as two, so that `b` is imported even if `a` is not installed."""
    for statement in ast.parse(code).body:
        if isinstance(statement, ast.Import | ast.ImportFrom):
            yield from (ast.copy_location(part, statement) for part in split_import(statement))
        else:
            yield statement


def names_in(statement: ast.stmt, context: type[ast.expr_context]) -> set[str]:
    """The names that a statement reads (`ast.Load`) or sets (`ast.Store`)."""
    names = set()
    for node in ast.walk(statement):
        if isinstance(node, ast.Name) and isinstance(node.ctx, context):
            names.add(node.id)
        elif isinstance(node, ast.alias) and context is ast.Store:
            names.add(node.asname or node.name.partition(".")[0])
    return names


def is_absence(error: BaseException | None) -> bool:
    """Whether the error is for want of something that the learner's machine may well have."""
    if error is None:
        return False
    return isinstance(error, ABSENCE_ERRORS) or is_absence(error.__cause__)


def follows_from(lacking: set[str], error: BaseException, statement: ast.stmt) -> bool:
    """Whether a statement failed for want of what a left-out line would have set."""
    if isinstance(error, NameError):
        return error.name in lacking or "*" in lacking  # as after `from absent import *`
    return not lacking.isdisjoint(names_in(statement, ast.Load))


def run_statement(
    statement: ast.stmt, file: str, step: str, shell: GradingShell, lacking: set[str]
) -> Iterator[LogEntry]:
    """Tell of what the grader cannot run. Only the learner's own errors are raised."""
    shell.skipped.clear()
    try:
        shell.run(statement, file)
    except Exception as error:
        if is_absence(error):
            shell.skipped.append(f"{type(error).__name__}: {error}")
        elif follows_from(lacking, error, statement):
            shell.skipped.append("")  # its cause has been named
        else:
            raise
    if shell.skipped:
        lacking |= names_in(statement, ast.Store)
    else:
        lacking -= names_in(statement, ast.Store)
    for what in filter(None, shell.skipped):
        message = say("The grader could not run {step}, and went on", step=step)
        yield {"event": "error", "message": f"{message}: {what[:MAX_ERROR_LENGTH]}"}


def run_cell(number: int, job: Job, shell: GradingShell, history: History) -> Iterator[LogEntry]:
    """Run every statement, even after an error, which the learner's kernel may not have had."""
    try:
        code = shell.python_of(job.sources[number - 1])
        statements = list(statements_of(code))
    except LEARNER_ERRORS as error:  # the learner may have a newer Python
        message = say(
            "The grader's Python {version} cannot read cell [{number}]: {error}",
            version=platform.python_version(),
            number=number,
            error=explain(error)[:MAX_ERROR_LENGTH],
        )
        yield {"event": "error", "message": message}
        return
    file = shell.ipython.compile.cache(code, number)
    has_failed = False  # later errors in the cell mostly follow from the first
    for statement in statements:
        step = say("cell [{number}], line {line}", number=number, line=statement.lineno)
        try:
            if step in job.left_out:
                history.lacking |= names_in(statement, ast.Store)
            elif not only_displays(statement):
                yield {"event": "begins", "step": step, "seconds": job.seconds}
                yield from run_statement(statement, file, step, shell, history.lacking)
        except NotImplementedError:  # an exercise that is not started
            has_failed = True
        except (*LEARNER_ERRORS, KeyboardInterrupt) as error:
            explanation = explain(error)[:MAX_ERROR_LENGTH]
            message = say("Cell [{number}] stops with {error}", number=number, error=explanation)
            if not has_failed:
                yield {"event": "error", "message": message}
            has_failed = True
        history.note(job, statement, number, shell.namespace)


def without_blame(verdict: Verdict, variable: str, lacking: set[str]) -> Verdict:
    """A check's advice does not apply to an answer that needs a line that was left out."""
    for name in sorted(lacking):
        is_needed = name == variable or f"name '{name}' is not defined" in verdict.details
        if is_needed and verdict.status != "passed":
            reason = say(
                "The grader could not try this answer, as it could not run the line that sets "
                "{name}. The answer may be right: ask your instructor.",
                name=name,
            )
            return Verdict("not yet", reason)
    return verdict


def run_check(name: str, job: Job, shell: GradingShell, history: History) -> Iterator[LogEntry]:
    """Judge the answer as it is in the end. If that fails, try it as it was at its own check."""
    # A check has a time limit of its own, with better advice, which should strike first.
    own_limit = TIME_LIMIT * getattr(CHECKS[name], "patience", 1)
    begins = {"event": "begins", "step": check_step(name), "seconds": job.seconds + 2 * own_limit}
    yield begins
    verdict = judge(name, job, shell.namespace)
    if verdict.status != "passed" and (earlier := history.replaced_since(name)):
        yield begins
        as_it_was = judge_as_it_was(name, job, shell.namespace, earlier)
        is_own_name_reused = job.checks[name] in earlier and as_it_was.status != "not started"
        if as_it_was.status == "passed" or is_own_name_reused:
            verdict = as_it_was
            for variable in earlier:
                message = say(
                    "Cell [{number}] uses the name {name} again, so the answer was graded as it "
                    "stood at its check. Give the later value another name.",
                    number=history.last_set_in[variable],
                    name=variable,
                )
                yield {"event": "error", "message": message}
    verdict = without_blame(verdict, job.checks[name], history.lacking)
    yield {"event": "verdict", "check": name, "verdict": verdict._asdict()}


def run_all(job: Job, shell: GradingShell) -> Iterator[LogEntry]:
    history = History()
    for number in range(1, len(job.sources) + 1):
        yield from run_cell(number, job, shell, history)
    for name in job.checks:
        if check_step(name) not in job.left_out:
            yield from run_check(name, job, shell, history)
    yield {"event": "done"}


def allow_downloads(job: Job, shell: GradingShell, report: Callable[[LogEntry], object]) -> None:
    """The course fetches some of its files with pip, whose settings are in the real home."""

    def download(name: str) -> Path:
        report({"event": "downloads"})
        try:
            with shell.starting_programs(), patch.dict(os.environ):
                for variable in FOLDERS:
                    os.environ.pop(variable, None)
                os.environ.update(job.real_home)
                return downloads.download(name)
        finally:
            report({"event": "downloaded"})

    vars(model_files)["download"] = download


def main(shared_folder: str) -> None:
    with suppress(ImportError, ValueError):  # an endless loop often fills a list
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY, MAX_MEMORY))
    job = Job(**json.loads(Path(shared_folder, JOB_FILE).read_bytes()))
    shell = GradingShell()
    sys.path.append(str(Path.cwd()))  # for modules beside the notebook
    with Path(shared_folder, LOG_FILE).open("a", encoding="utf-8", buffering=1) as log:

        def report(entry: LogEntry) -> None:
            log.write(json.dumps(entry) + "\n")

        allow_downloads(job, shell, report)
        for entry in run_all(job, shell):
            report(entry)
