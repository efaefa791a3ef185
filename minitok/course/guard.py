"""Running a learner's code: stop it if it never ends, and report errors at their line."""

import dis
import io
import linecache
import sys
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from functools import lru_cache
from types import CodeType, FrameType
from typing import Any

from minitok.course.language import say
from minitok.errors import MinitokError
from minitok.shared.optional import IN_BROWSER

SECONDS, MOST_PRINTED = 10.0 if IN_BROWSER else 5.0, 500  # Python is half as fast there
excused = [0.0]  # the seconds that have gone on waiting for downloads


class TookTooLong(BaseException):
    """Not an Exception, so that a learner's `except Exception` cannot swallow it."""

    def __init__(self, seconds: float, when_dropped: Callable[[], None] = lambda: None) -> None:
        super().__init__(
            say(
                "Stopped after {seconds:g} seconds. Is there a loop that never ends?",
                seconds=seconds,
            )
        )
        self.when_dropped = when_dropped

    def __del__(self) -> None:
        self.when_dropped()


MISHAPS = (Exception, SystemExit, TookTooLong)  # all but Ctrl-C


@lru_cache(maxsize=1000)
def jumps_to_itself(code: CodeType) -> bool:
    """As `while True: pass` does on one line, which then never starts a new line."""
    steps = dis.get_instructions(code)
    return any(step.opname == "JUMP_BACKWARD" and step.argval == step.offset for step in steps)


def clock() -> float:
    return time.monotonic() - excused[0]


@contextmanager
def clock_stopped() -> Iterator[None]:
    """A slow network is not the learner's endless loop."""
    started, tracer = clock(), sys.gettrace()
    sys.settrace(None)
    try:
        yield
    finally:
        excused[0] += clock() - started
        sys.settrace(tracer)


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """A trace function works on every platform and needs no thread or signal."""
    deadline, is_on, has_fired = clock() + seconds, True, False

    def watch(frame: FrameType, event: str, argument: object) -> Any:
        nonlocal has_fired
        if clock() > deadline and (is_learners(frame) or not is_importing(frame)):
            has_fired = True
            raise TookTooLong(seconds, resume)
        if event == "call":
            if not is_learners(frame):
                return None
            frame.f_trace_opcodes = jumps_to_itself(frame.f_code)
        return watch

    def resume() -> None:
        """Raising switches tracing off. If a bare `except:` then drops the error, go on."""
        if is_on:
            for frame, _ in traceback.walk_stack(sys._getframe()):
                if is_learners(frame) and frame not in outside:
                    frame.f_trace = watch
            sys.settrace(watch)

    before, outside = sys.gettrace(), {frame for frame, _ in traceback.walk_stack(sys._getframe())}
    sys.settrace(watch)
    try:
        yield
    finally:
        is_on = False
        sys.settrace(before)
    if has_fired:
        raise TookTooLong(seconds)


class Printout(io.StringIO):
    """Keeps only the start of what is printed, so that an endless loop cannot flood anything."""

    def write(self, text: str) -> int:
        super().write(text[: max(MOST_PRINTED - self.tell(), 0)])
        return len(text)


@contextmanager
def watched(printout: Printout, patience: float = 1) -> Iterator[None]:
    with redirect_stdout(printout), redirect_stderr(printout), time_limit(SECONDS * patience):
        yield


def is_learners(frame: FrameType) -> bool:
    package = frame.f_globals.get("__name__", "").partition(".")[0]
    is_installed = "site-packages" in (frame.f_globals.get("__file__") or "")
    return package != "minitok" and package not in sys.stdlib_module_names and not is_installed


def is_importing(frame: FrameType) -> bool:
    """A package that is stopped half-way through its import stays broken until a restart."""
    return any("importlib" in each.f_code.co_filename for each, _ in traceback.walk_stack(frame))


def explain(error: BaseException) -> str:
    """What went wrong and, if it was in the learner's code, on which line."""
    if isinstance(error, TookTooLong):
        what = str(error)
    elif isinstance(error, SystemExit):
        what = say("Your code asked Python to exit. Use `return` to leave a function.")
    else:
        what = str(error) if isinstance(error, MinitokError) else f"{type(error).__name__}: {error}"
    places = [place for place in traceback.walk_tb(error.__traceback__) if is_learners(place[0])]
    if not places:
        return what
    frame, number = places[-1]
    line = linecache.getline(frame.f_code.co_filename, number).strip()
    where = say(
        "in {function}, line {number}: {line}",
        function=frame.f_code.co_name,
        number=number,
        line=line,
    )
    return f"{what}\n{where}"
