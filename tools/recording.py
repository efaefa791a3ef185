"""Run a chapter on this machine, and keep what the libraries with no browser build answer."""

import importlib
import json
import os
import pickle
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from minitok.course.browser.kernel import cell_key
from minitok.course.browser.stand_ins import (
    LIBRARIES,
    NOTHING,
    OBJECT,
    VALUE,
    Objects,
    StandIn,
    Tape,
)
from minitok.shared.optional import needs

os.environ["TRANSFORMERS_NO_ADVISORY_WARNINGS"] = "1"
STAND_INS: dict[str, Any] = {}
REAL: dict[str, Any] = {}


def is_plain(value: object) -> bool:
    if type(value) in (list, tuple, dict):
        return all(map(is_plain, value.values() if isinstance(value, dict) else value))  # type: ignore[call-overload]
    return value is None or type(value) in (bool, int, float, str, bytes)


def with_the_real_ones(call: Callable[[], Any]) -> Any:
    """The libraries import one another, and must not meet a stand-in then."""
    for name in STAND_INS:
        del sys.modules[name]
    sys.modules.update(REAL)
    try:
        return call()
    finally:
        REAL.update({name: sys.modules[name] for name in STAND_INS if name in sys.modules})
        sys.modules.update(STAND_INS)


class Recorder(Tape):
    def __init__(self, library: str) -> None:
        self.kinds: dict[str, int] = {"=": NOTHING}
        self.answers: dict[str, bytes] = {}
        super().__init__(library, lambda: (self.kinds, self.answers))

    def ask(self, chain: str, key: str, call: Callable[[], Any], files: list[Any]) -> Any:
        self.is_used, thing = True, with_the_real_ones(call)
        if chain.endswith(".alphabet()"):  # its order changes from run to run
            thing = sorted(thing)
        value = thing
        if not is_plain(thing):
            if not isinstance(thing, list):
                self.kinds[chain] = OBJECT
                return OBJECT, None, thing
            value = Objects(len(thing))
        kind = NOTHING if value is None else VALUE
        self.kinds[chain] = max(kind, self.kinds.get(chain, kind))
        self.answers[key] = pickle.dumps((value, [file.getvalue() for file in files]), protocol=5)
        return kind, value, thing


class Module:
    """Imported when it is first used, since `transformers` takes seconds."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __getattr__(self, attribute: str) -> Any:
        return getattr(importlib.import_module(self.name), attribute)


def record() -> Callable[[str], None]:
    """Call this in a kernel, and what it returns at the end, with a folder to write into."""
    tapes, cells = {name: Recorder(library) for name, library in LIBRARIES.items()}, []
    STAND_INS.update({name: StandIn(tapes[name], name, name, Module(name)) for name in tapes})
    sys.modules.update(STAND_INS)

    def note_the_cell(result: Any) -> None:
        if [tape for tape in tapes.values() if vars(tape).pop("is_used", False)]:
            cells.append(cell_key(result.info.raw_cell))

    def write(folder: str) -> None:
        Path(folder).mkdir(parents=True)
        Path(folder, "cells.json").write_text(json.dumps(cells), "utf-8")
        for tape in tapes.values():
            Path(folder, f"{tape.library}.tape").write_bytes(pickle.dumps(tape.load()))

    needs("IPython").get_ipython().events.register("post_run_cell", note_the_cell)
    return write
