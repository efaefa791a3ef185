"""`minitok reset` and `minitok update`. Whatever they replace is first kept in earlier/."""

import json
import os
import shutil
import subprocess
import sys
from datetime import datetime
from pathlib import Path
from tempfile import mkdtemp

from minitok.course import notebooks
from minitok.course.carrying import carry
from minitok.course.cells import notebooks_in
from minitok.course.editions import translated
from minitok.course.handout import files_of, git, handed_out, original, put
from minitok.course.language import LANGUAGES, catalogue
from minitok.course.material import EARLIER, FOLDERS, original_course
from minitok.course.syllabus import choice_in
from minitok.errors import MinitokError


def keep(course: Path, names: list[str]) -> Path:
    (course / EARLIER).mkdir(exist_ok=True)
    folder = Path(mkdtemp(prefix=f"{datetime.now():%Y-%m-%d_%H%M}_", dir=course / EARLIER))
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(course / name, folder / name)
    return folder


def reset(path: Path) -> None:
    course, name = path.absolute().parent.parent, f"{path.absolute().parent.name}/{path.name}"
    if name not in files_of(choice := choice_in(course)):
        raise MinitokError(
            f"{path} is none of this course's files. Name one, as in exercises/01_vocabulary.ipynb."
        )
    content = handed_out(name, original(name, course), choice)
    if path.exists():
        print(f"Yours is now {keep(course, [name]) / name}.")
    put(path, content)
    print(f"{path} is the original again. If it is open in JupyterLab, reload it from disk.")


def pull(course: Path) -> int:
    """git will not pull over answers. So take them out, and let the newer course put them back."""
    changed = git("diff", "--name-only", "--diff-filter=M", "-z", "HEAD", "--", *FOLDERS)
    names = [name for name in os.fsdecode(changed or b"").split("\0") if name]
    kept = keep(course, names) if names else None
    is_pulled = False
    try:
        if changed is not None and (not names or git("checkout", "HEAD", "--", *names) is not None):
            is_pulled = not subprocess.call(["git", "pull", "--ff-only"], cwd=course)
    finally:
        if kept and not is_pulled:
            shutil.copytree(kept, course, dirs_exist_ok=True)
    if not is_pulled:
        raise MinitokError(
            "git could not pull, and nothing was changed. You can also get the newer course in a "
            f'folder of its own, and run there: python run.py update "{course}"'
        )
    if kept:
        print(f"The files as they were are in {kept}.")
    if not any(name.startswith(("notebooks/", "exercises/")) for name in names):
        return 0
    print(f'Should this stop here, go on with: python run.py update "{kept}"')
    return subprocess.call([sys.executable, "run.py", "update", str(kept)], cwd=course)


def update(course: Path, older: Path | None) -> int:
    if older is None and course.resolve() == original_course():
        return pull(course)
    if older and not any(notebooks_in(older / folder) for folder in FOLDERS):
        raise MinitokError(f"{older} has no exercises or notebooks folder. Name the older course.")
    choice, carried = choice_in(course), 0
    updates: dict[str, tuple[bytes, float | None]] = {}
    for name in files_of(choice):
        here, ours = course / name, original(name, course)
        content, when = handed_out(name, ours, choice), None
        sources = [each / name for each in (course, older) if each and (each / name).is_file()]
        if (folder := name.partition("/")[0]) in ("notebooks", "exercises"):
            new = notebooks.from_json(json.loads(content))
            english = notebooks.from_json(json.loads(ours))
            editions = [translated(english, catalogue(here.stem, each), each) for each in LANGUAGES]
            count = sum(carry(notebooks.read(path), new, folder, editions) for path in sources)
            if latest := notebooks.latest_work(sources):
                when = latest.stat().st_mtime
                new.metadata.language_info = notebooks.read(latest).metadata.get(
                    "language_info", {}
                )
            now = here in sources and notebooks.fingerprint(notebooks.read(here))
            if now == notebooks.fingerprint(new):
                continue
            if when or count:
                content, carried = notebooks.written(new).encode(), carried + count
        if here not in sources or here.read_bytes() != content:
            updates[name] = content, when
    if replaced := [name for name in updates if (course / name).exists()]:
        print(f"The files as they were are in {keep(course, replaced)}.")
    for name, (content, when) in updates.items():
        put(course / name, content)
        if when:  # so that `start` still opens where they left off
            os.utime(course / name, (when, when))
    print(f"{len(updates)} files were updated, with {carried} cells of yours carried over.")
    return 0
