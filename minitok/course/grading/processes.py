"""Start a process for one learner's notebook, and follow it through the log that `running` writes.

A step (a statement or a check) that never ends, or that takes Python down, is left out, and the
notebook is tried again in a new process.
"""

import json
import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from minitok.course.assets.model_files import HOME_VARIABLE
from minitok.course.checks.verdicts import Verdict
from minitok.course.grading import running
from minitok.course.grading.home import FOLDERS, new_home
from minitok.course.grading.running import JOB_FILE, LOG_FILE, Job, LogEntry, check_step
from minitok.course.translation.language import LANGUAGE_VARIABLE, say
from minitok.errors import MinitokError
from minitok.shared.optional import needs

START_UP_SECONDS = 120  # the time limit until the first step begins
POLL_SECONDS = 0.05
MAX_TRIES = 10
RUN_VARIABLE = "MINITOK_GRADING"  # an environment variable, with a value of its own for each try
UNATTENDED = {  # no window or debugger waits for anyone, and any character can be printed
    "MPLBACKEND": "agg",
    "PYTHONBREAKPOINT": "0",
    "PYTHONIOENCODING": "utf-8:replace",
}


class Results(NamedTuple):
    verdicts: dict[str, Verdict]  # by the name of the check
    errors: list[str]  # a message for each error, line that was left out, or reused name
    left_out: list[str]  # a message for each step that hung or crashed


def with_event(entries: list[LogEntry], event: str) -> list[LogEntry]:
    return [entry for entry in entries if entry["event"] == event]


def follow(process: subprocess.Popen[bytes], log: Path) -> tuple[list[LogEntry], str]:
    """Wait for the process. Return its log, and how it failed, which is "" if it finished."""
    entries: list[LogEntry] = []
    last_heard = time.monotonic()
    limit = START_UP_SECONDS
    while True:
        has_ended = process.poll() is not None  # asked first, so that no last entry is missed
        *whole_lines, _ = log.read_bytes().split(b"\n")
        if new_lines := whole_lines[len(entries) :]:
            entries += map(json.loads, new_lines)
            last_heard = time.monotonic()
            if begun := with_event(entries, "begins"):
                limit = begun[-1]["seconds"]
        if entries and entries[-1]["event"] == "done":
            return entries, ""
        if has_ended:
            return entries, say("takes Python down")
        is_downloading = entries and entries[-1]["event"] == "downloads"
        if time.monotonic() > last_heard + limit and not is_downloading:
            return entries, say("was stopped after {seconds:g} seconds", seconds=limit)
        time.sleep(POLL_SECONDS)


def end_with_all_it_started(process: subprocess.Popen[bytes], mark: str) -> None:
    """A process whose parent has ended is nobody's child, but it still has the RUN_VARIABLE."""
    psutil = needs("psutil")
    started = []
    with suppress(psutil.Error):
        started = psutil.Process(process.pid).children(recursive=True)
    process.kill()
    process.wait()
    for each in psutil.process_iter():
        with suppress(psutil.Error, OSError):
            if each in started or each.environ().get(RUN_VARIABLE) == mark:
                each.kill()


def try_once(job: Job, folder: Path, files_near: Path) -> tuple[list[LogEntry], str]:
    """Run the job in a new process, and return what `follow` does."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as shared:
        real_home = tuple((name, os.environ[name]) for name in FOLDERS if name in os.environ)
        job = job._replace(real_home=real_home)
        Path(shared, JOB_FILE).write_text(json.dumps(job._asdict()), "utf-8")
        log = Path(shared, LOG_FILE)
        log.touch()
        # It waits to be ended, so that what it has started can be found among its children.
        program = f"import time, {running.__name__} as it; it.main({shared!r}); time.sleep(60)"
        variables = {
            LANGUAGE_VARIABLE: job.language,
            HOME_VARIABLE: str(files_near.absolute()),
            "PWD": str(folder),
            RUN_VARIABLE: shared,
        }
        process = subprocess.Popen(
            [sys.executable, "-BP", "-c", program],
            cwd=folder,
            env=os.environ | new_home(Path(shared, "home")) | UNATTENDED | variables,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        try:
            return follow(process, log)
        finally:
            end_with_all_it_started(process, shared)


def results_of(job: Job, entries: list[LogEntry], failures: dict[str, str]) -> Results:
    """Read the log of a finished try. `failures` says how each step that it left out had failed."""
    logged = {entry["check"]: entry["verdict"] for entry in with_event(entries, "verdict")}
    verdicts = {}
    for name in job.checks:
        if name in logged:
            verdicts[name] = Verdict(**logged[name])
        else:
            verdicts[name] = Verdict(
                "not yet", say("It {failure}.", failure=failures[check_step(name)])
            )
    errors = dict.fromkeys(entry["message"] for entry in with_event(entries, "error"))
    return Results(
        verdicts, list(errors), [f"{step} {failure}" for step, failure in failures.items()]
    )


def run_job(job: Job, folder: Path, files_near: Path) -> Results:
    """Run the job in `folder` until a try finishes. hub_files is sought from `files_near` up."""
    failures: dict[str, str] = {}
    for _ in range(MAX_TRIES):
        entries, failure = try_once(job._replace(left_out=tuple(failures)), folder, files_near)
        if not failure:
            return results_of(job, entries, failures)
        begun = with_event(entries, "begins")
        if not begun:
            raise MinitokError(say("Python stopped before the first cell"))
        failures[begun[-1]["step"]] = failure
    steps = "; ".join(failures)
    raise MinitokError(say("given up after {count} tries: {steps}", count=MAX_TRIES, steps=steps))
