"""Runs in Pyodide. It compiles what a start imports, since that is most of a start's time."""

import importlib
import importlib.util
import marshal
import sys
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

PACKAGES = "/work/packages"
IMPORTED = ["piplite", "pyodide_kernel", "ipywidgets", "tqdm.auto", "minitok.course.browser.kernel"]
HEADER = importlib.util.MAGIC_NUMBER + b"\1" + bytes(11)  # so it is not compared with its source


def compiled(source: bytes, file: str) -> bytes:
    return HEADER + marshal.dumps(compile(source, file, "exec", dont_inherit=True))


sys.dont_write_bytecode = True
sys.path.append(PACKAGES)
for name in IMPORTED:
    importlib.import_module(name)
sys.stdout, sys.stderr = sys.__stdout__, sys.__stderr__
files = {getattr(each, "__dict__", {}).get("__file__") or "" for each in sys.modules.values()}
with ZipFile("/work/python_stdlib.zip", "a", ZIP_DEFLATED) as stdlib:
    for file in sorted(file for file in files if file.endswith(".py")):
        if file.startswith(PACKAGES):
            (path := Path(importlib.util.cache_from_source(file))).parent.mkdir(exist_ok=True)
            path.write_bytes(compiled(Path(file).read_bytes(), file))
        elif name := file.partition(".zip/")[2]:
            stdlib.writestr(name + "c", compiled(stdlib.read(name), file))
