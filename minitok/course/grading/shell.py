"""The IPython shell that runs a graded notebook. It installs nothing and starts no programs.

This guards against lines that a learner has left behind. It is no sandbox.
"""

import ast
import getpass
import inspect
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import regex

from minitok.course.translation.language import say
from minitok.shared.optional import needs

# Magics that an answer may depend on. No other is run.
MAGICS_TO_RUN = {
    *["time", "prun", "capture", "run", "pylab", "writefile", "file"],
    *["cd", "pushd", "popd", "pwd", "env", "set_env"],
}
# These only change what the learner sees, so leaving them out needs no mention.
DISPLAY_MAGICS = {
    *["matplotlib", "config", "load_ext", "reload_ext", "autoreload", "aimport", "precision"],
    *["timeit", "pinfo", "pinfo2", "who", "whos", "xmode", "html", "markdown", "latex"],
}
WRAPPING_MAGICS = ("time", "prun", "capture")  # the rest of their cell is ordinary code
CELL_MAGIC = regex.compile(r"(?P<above>(?:\s|#.*+)*+)%%(?P<name>\S+)(?P<options>.*)\n?")
PROGRAM_EVENTS = {  # Python's audit events
    *["subprocess.Popen", "os.system", "os.exec", "os.spawn", "os.posix_spawn"],
    *["os.startfile", "pty.spawn"],
}


class GradingShell:
    """Making one changes the whole process, for good."""

    def __init__(self) -> None:
        self.skipped: list[str] = []  # the commands and magics that were not run
        self.folders = [Path.cwd().parent.resolve(), Path(tempfile.gettempdir()).resolve()]
        self.may_start_programs = False
        settings = needs("traitlets.config").Config({"HistoryManager": {"enabled": False}})
        shell_class = needs("IPython.core.interactiveshell").InteractiveShell
        self.ipython = shell_class.instance(config=settings)
        self.namespace: dict[str, Any] = self.ipython.user_ns
        self.ipython.system = self.ipython.getoutput = self.skip_command
        self.ipython.run_line_magic = self.filtered(self.ipython.run_line_magic)
        self.ipython.run_cell_magic = self.filtered(self.ipython.run_cell_magic)
        self.ipython.enable_gui = self.ipython.ask_exit = lambda *arguments: None
        vars(os)["system"] = lambda command: self.skip_command(command) or 0
        vars(getpass)["getpass"] = input  # or it would ask at the instructor's terminal
        sys.modules["pip._internal"] = None  # type: ignore[assignment]  # so `pip.main` fails
        sys.addaudithook(self.audit)

    def skip_command(self, command: str, **options: Any) -> Any:
        """Note the command, and return an output of no lines."""
        self.skipped.append(f"!{command}")
        return needs("IPython.utils.text").SList()

    def filtered(self, run_magic: Any) -> Any:
        def run_or_skip(name: str, line: str, *cell: str) -> Any:
            if name in MAGICS_TO_RUN:
                # A magic looks for variables in its caller's frame, which is now one further up.
                return run_magic(name, line, *cell) if cell else run_magic(name, line, 2)
            self.skipped.append("" if name in DISPLAY_MAGICS else f"%{name} {line}".strip())
            return None

        return run_or_skip

    def audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        """Refuse with an OSError, which libraries expect where a program is not installed."""
        if event in PROGRAM_EVENTS and not self.may_start_programs:
            raise PermissionError(say("The grader does not start other programs."))
        if event == "os.chdir" and not isinstance(arguments[0], int):
            target = Path(os.fsdecode(arguments[0])).resolve()
            if not any(target.is_relative_to(folder) for folder in self.folders):
                raise PermissionError(say("The grader stays in the notebook's folder."))

    @contextmanager
    def starting_programs(self) -> Iterator[None]:
        self.may_start_programs = True
        try:
            yield
        finally:
            self.may_start_programs = False

    def python_of(self, source: str) -> str:
        """A cell as plain Python. The code under `%%time` and the like is taken out of it."""
        magic = CELL_MAGIC.match(source)
        if not magic:
            return str(self.ipython.transform_cell(source))
        above, rest = source[: magic.end("above")], source[magic.end() :]
        is_wrapping = magic["name"] in WRAPPING_MAGICS
        arguments = magic["name"], magic["options"].strip(), "pass" if is_wrapping else rest
        call = "\n" * above.count("\n") + f"get_ipython().run_cell_magic{arguments!r}\n"
        return call + self.python_of(rest) if is_wrapping else call

    def run(self, statement: ast.stmt, file: str) -> None:
        """Run it as a kernel does: `await` works, and an import from `__future__` lasts."""
        compiler = self.ipython.compile
        with compiler.extra_flags(ast.PyCF_ALLOW_TOP_LEVEL_AWAIT):
            code = compiler(ast.fix_missing_locations(ast.Module([statement], [])), file, "exec")
        with self.ipython.builtin_trap:
            result = eval(code, self.namespace)
            if code.co_flags & inspect.CO_COROUTINE:
                self.ipython.loop_runner(result)
