"""Letting a notebook run on where a library that it compares with is not installed.

Not every such library has a wheel for every machine. A cell that needs one then ends with a note
instead of an error, and so does a later cell that needs what that cell would have made.
"""

import symtable
import sys
from importlib.util import find_spec
from typing import Any

from minitok.course.translation.language import say
from minitok.errors import MinitokError
from minitok.shared.optional import IN_BROWSER

COMPARED_WITH = ("sentencepiece", "tiktoken", "tokenizers", "transformers")
UNDEFINED: dict[str, str] = {}  # the names that such cells define, each with the absent library


def absent_library(error: BaseException | None) -> str | None:
    """The library whose absence caused this error, if there is one."""
    if isinstance(error, ModuleNotFoundError) and error.name in COMPARED_WITH:
        return error.name
    if isinstance(error, NameError):
        return UNDEFINED.get(error.name or "")
    if isinstance(error, MinitokError):  # as `needs` raises it
        return absent_library(error.__cause__)
    return None


def end_cell(shell: Any, kind: type, error: Exception, traceback: Any, **options: Any) -> None:
    """IPython calls this in place of showing a cell's error."""
    library = absent_library(error)
    if not library:
        shell.showtraceback((kind, error, traceback), **options)
        return
    result = shell.displayhook.exec_result
    result.error_in_exec = None  # or Run All would stop here
    cell = symtable.symtable(shell.transform_cell(result.info.raw_cell), "<cell>", "exec")
    UNDEFINED.update({name.get_name(): library for name in cell.get_symbols() if name.is_local()})
    note = say(
        "This cell needs {library}, which is not installed on this machine. "
        "You can go on without it.",
        library=library,
    )
    print(note)


def allow_absent_libraries() -> None:
    """Do nothing outside a notebook, in a browser (which has stand-ins), or if none is absent."""
    shell = "IPython" in sys.modules and sys.modules["IPython"].get_ipython()
    if shell and not IN_BROWSER and not all(map(find_spec, COMPARED_WITH)):
        shell.set_custom_exc((ModuleNotFoundError, NameError, MinitokError), end_cell)
