"""Run pip, npm and Pyodide for the site's build. What they download is kept in the cache."""

import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

from minitok.course.assets.pinned import has_checksum
from tools.paths import CACHE
from tools.site.pinned import PACKAGES, PYODIDE, PYODIDE_VERSION

PLATFORM = "pyemscripten_2026_0_wasm32"
OUTPUT_SHOWN = 3000  # characters, from a program that has failed
NODE_SCRIPT = """
const [core, folder, code] = process.argv.slice(1);
const pyodide = await (await import(core)).loadPyodide();
pyodide.mountNodeFS("/work", folder);
pyodide.runPython(code);
"""


def run_program(program: str, *arguments: str | Path, cwd: Path | None = None) -> None:
    """Run a program quietly. If it fails, exit with the end of its output."""
    executable = shutil.which(program) or program
    command = [executable, *map(str, arguments)]
    process = subprocess.run(command, cwd=cwd, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    if process.returncode:
        output = process.stdout.decode(errors="replace")[-OUTPUT_SHOWN:]
        sys.exit(f"{output}\n{executable} failed, as shown above.")


def checked(path: Path, requirement: str) -> Path:
    """Return the downloaded package, or exit if it is not the pinned one."""
    if requirement not in PACKAGES:
        sys.exit(f"Add {requirement} to tools/site/pinned.py, with the SHA-256 of {path}.")
    if not has_checksum(path, PACKAGES[requirement]):
        sys.exit(f"{path} has the wrong checksum. Delete it, and run this again.")
    return path


def pip_download(requirement: str, *options: str) -> Path:
    """The wheel or source archive of one package, which is downloaded only once."""
    folder = CACHE / requirement.replace("==", "-")
    if not any(folder.glob("*")):
        arguments = ["--no-deps", *options, "-d", str(folder), requirement]
        run_program(sys.executable, "-m", "pip", "download", *arguments)
    return checked(next(folder.glob("*")), requirement)


def browser_wheel(requirement: str) -> Path:
    options = [f"--platform={PLATFORM}", "--python-version=3.14", "--only-binary=:all:"]
    return pip_download(requirement, *options)


def pyodide_folder() -> Path:
    """The folder of Pyodide's npm package, which is downloaded only once."""
    folder = CACHE / f"pyodide-{PYODIDE_VERSION}"
    if not folder.exists():
        CACHE.mkdir(exist_ok=True)
        run_program("npm", "pack", PYODIDE, cwd=CACHE)
        with tarfile.open(checked(CACHE / f"{folder.name}.tgz", PYODIDE)) as archive:
            archive.extractall(CACHE, filter="data")
        (CACHE / "package").rename(folder)
    return folder


def run_in_pyodide(code: str, folder: Path) -> None:
    """Run Python code in Pyodide under Node, where this folder is /work."""
    core = (pyodide_folder() / "pyodide.mjs").as_uri()
    run_program("node", "--input-type=module", "-e", NODE_SCRIPT, core, folder, code)
