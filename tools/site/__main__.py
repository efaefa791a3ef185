"""Build the course as one static folder that runs it in a browser."""

import argparse
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from minitok.course.translation.language import LANGUAGES, using_language
from minitok.errors import MinitokError
from tools.book import build_book, language_folder, path_to_root
from tools.paths import ROOT
from tools.runs import course_as_run, require_unchanged_sources
from tools.site.lab import write_lab
from tools.site.licences import write_licences
from tools.site.python import write_python
from tools.site.regex_wheel import COMPILED, compiled_regex, require_regex

NODE_HINT = "Node.js 20 or later, with npm, to fetch Pyodide and to run it once"
MICROMAMBA_HINT = (
    "micromamba, to compile `regex` for the browser; or give a wheel with --regex-wheel"
)
SITE_MARKER = "python/pyodide-lock.json"  # a folder that has this file holds an earlier build


def require_programs(has_regex: bool) -> None:
    hints = {"node": NODE_HINT, "npm": NODE_HINT}
    if not has_regex:
        hints["micromamba"] = MICROMAMBA_HINT
    missing = {f"- {hint}" for program, hint in hints.items() if not shutil.which(program)}
    if missing:
        raise MinitokError("\n".join(["The site's build needs, on PATH:", *sorted(missing)]))


def remove_earlier_build(target: Path) -> None:
    """Delete the folders that only a build writes. Others may be the host's, as a CNAME file is."""
    for folder in ["python", "live", *map(language_folder, LANGUAGES)]:
        if folder:  # the English pages have no folder of their own
            shutil.rmtree(target / folder, ignore_errors=True)


def build_site(target: Path, wheel: Path | None) -> None:
    require_programs(has_regex=bool(wheel) or COMPILED.exists())
    if target.exists() and any(target.iterdir()) and not (target / SITE_MARKER).exists():
        raise MinitokError(f"{target} holds something other than a site. Name another folder.")
    regex_wheel = require_regex(wheel) if wheel else compiled_regex()
    runs = {language: course_as_run(language) for language in LANGUAGES}
    print("Writing the site.", flush=True)
    with TemporaryDirectory() as scratch:
        site = Path(scratch, "site")
        if build_book(site, is_live=True) != 0:
            raise MinitokError("The book has the faults shown above.")
        packages = write_python(site / "python", regex_wheel, runs)
        for language in LANGUAGES:
            with using_language(language):
                write_lab(site / language_folder(language) / "live", f"../{path_to_root()}python")
        write_licences(site, packages)
        require_unchanged_sources()
        remove_earlier_build(target)
        shutil.copytree(site, target, dirs_exist_ok=True)
    print(f'The site is in {target}. To try it: python -m http.server -d "{target}"')


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python run.py site", description=__doc__)
    parser.add_argument("directory", metavar="DIR", nargs="?", type=Path, default=ROOT / "site")
    parser.add_argument("--regex-wheel", metavar="FILE", type=Path, help="in place of compiling")
    options = parser.parse_args()
    try:
        build_site(options.directory, options.regex_wheel)
    except (MinitokError, OSError) as error:
        sys.exit(str(error))
