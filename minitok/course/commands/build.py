"""`minitok build DIR`: write a copy of the whole library that runs the learner's functions."""

from pathlib import Path
from tempfile import TemporaryDirectory

from minitok.course.building.copies import gather_course
from minitok.course.building.judging import NOT_TOGETHER, require_together
from minitok.course.building.library_copy import (
    PACKAGE,
    STAMP,
    copy_hash,
    require_safe_to_replace,
    run_trial,
    write_copy,
)
from minitok.course.building.manifest import built
from minitok.course.building.ownership import print_missing, print_owners
from minitok.course.chapters import CHAPTERS
from minitok.errors import MinitokError


def build(directory: Path, course: Path) -> None:
    target = (directory / "minitok").resolve()
    require_safe_to_replace(target)
    found = gather_course(course, len(CHAPTERS))
    print_owners(found, len(CHAPTERS))
    print_missing(course, found, len(CHAPTERS) - 1)
    found.require_no_problems()
    require_together(found.answers.values(), len(CHAPTERS))
    target.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=target.parent) as name:
        draft = Path(name)
        write_copy(draft / "minitok", found)
        result = run_trial(draft)
        if result != run_trial(PACKAGE.parent):
            raise MinitokError(f"{NOT_TOGETHER}\n{result}")
        (draft / "minitok" / STAMP).write_text(copy_hash(draft / "minitok"), "utf-8")
        if target.exists():
            target.rename(draft / "previous")
        (draft / "minitok").rename(target)
    print(f"\nAll {len(built())} definitions pass, and {len(found.answers)} of them are your own.")
    print(f"Wrote {target}. Python imports it when started in {target.parent}.")
