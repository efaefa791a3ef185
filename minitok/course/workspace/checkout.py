"""Moving a git checkout on to the newer course, without losing the work in its notebooks."""

import os
import subprocess
from pathlib import Path

from minitok.course.notebooks.folders import FOLDERS
from minitok.course.workspace.backups import UNFINISHED, back_up_files
from minitok.course.workspace.originals import git

UPSTREAM = "@{upstream}"


def changed_files(*commits: str, kind: str = "M") -> set[str]:
    """The course's files that differ between two commits, or between one and the folder.

    `kind` is git's letter for the change: M for modified, or D for deleted.
    """
    options = ["--name-only", "--no-renames", f"--diff-filter={kind}", "-z"]
    names = git("diff", *options, *commits, "--", *FOLDERS)
    return set(os.fsdecode(names or b"").split("\0")) - {""}


def pull(course: Path) -> bool:
    """Fetch and fast-forward. Return whether that worked. It is safe to stop at any point."""
    if git("rev-parse", UPSTREAM) is None or subprocess.call(["git", "fetch"], cwd=course) != 0:
        return False
    if git("merge-base", "--is-ancestor", UPSTREAM, "HEAD") is not None:
        return True  # there is nothing newer
    if git("merge-base", "--is-ancestor", "HEAD", UPSTREAM) is None:
        return False  # the learner has commits of their own
    if removed := sorted(changed_files("HEAD") & changed_files("HEAD", UPSTREAM, kind="D")):
        # git does not delete a file that has work in it. `update` takes the work from this backup.
        backup = back_up_files(course, removed)
        (backup / UNFINISHED).touch()
        git("checkout", "HEAD", "--", *removed)
        print(f"The newer course has no {', '.join(removed)}. Yours is now in {backup}.")
    in_the_way = sorted(changed_files("HEAD") & changed_files("HEAD", UPSTREAM))
    if in_the_way:
        # git leaves a file alone if its index has the newer version already.
        git("reset", "--quiet", UPSTREAM, "--", *in_the_way)
    # In a session of its own, so that closing the terminal cannot leave the code half replaced.
    merge = ["git", "merge", "--ff-only", "--quiet", UPSTREAM]
    if subprocess.call(merge, cwd=course, start_new_session=True) != 0:
        if in_the_way:
            git("reset", "--quiet", "HEAD", "--", *in_the_way)
        return False
    if pages := [name for name in in_the_way if not name.endswith(".ipynb")]:
        print(f"Your {', '.join(pages)} is now in {back_up_files(course, pages)}.")
        git("checkout", "HEAD", "--", *pages)
    return True
