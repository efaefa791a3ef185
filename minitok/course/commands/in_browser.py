"""`update` and `reset` for the browser edition, whose your_work.ipynb calls them.

A kernel cannot always write to the browser's files, so the page does: see renewing.js on the site.
"""

from collections.abc import Mapping
from datetime import datetime
from pathlib import Path

from minitok.course.browser.fetching import ORIGINALS, fetched
from minitok.course.display import markup
from minitok.course.notebooks.folders import BACKUP_FOLDER, find_course
from minitok.course.translation.language import current_language, say
from minitok.course.widgets.controls import Control, dropdown, ipywidget, row
from minitok.course.workspace.choice import WHOLE_COURSE
from minitok.course.workspace.handout import files_of
from minitok.course.workspace.merging import Merge
from minitok.course.workspace.originals import original_file
from minitok.errors import MinitokError
from minitok.shared.optional import IN_BROWSER, needs


def course_with_originals(command: str) -> Path:
    """The learner's course. Its originals are fetched, in their language already."""
    if not IN_BROWSER:
        raise MinitokError(f"This is for the browser edition. In a terminal: minitok {command}")
    fetched(ORIGINALS.format(language=current_language()))
    return find_course()


def replace_files(course: Path, files: Mapping[str, bytes | None]) -> str:
    """Have the page write them, or delete them for None, after a backup. Say where that is."""
    backup = f"{BACKUP_FOLDER}/{datetime.now():%Y-%m-%d_%H%M%S}"
    existing = [name for name in files if (course / name).exists()]
    copies = {f"{backup}/{name}": (course / name).read_bytes() for name in existing}
    texts = {
        name: None if content is None else content.decode(errors="replace")
        for name, content in {**copies, **files}.items()
    }
    needs("comm").create_comm(target_name="minitok files", data=texts).close()
    return say("What was there before is in {folder}.", folder=backup)


def update_notebooks() -> None:
    """Bring the notebooks that are saved in this browser up to the site's, with your cells kept."""
    course = course_with_originals("update")
    merge = Merge(course, WHOLE_COURSE)
    files = merge.changed_files(with_new_stamps=True)
    contents = {name: new.content for name, new in files.items()} | dict.fromkeys(merge.removed)
    if contents:
        where = replace_files(course, contents)
        carried = sum(new.carried_cells for new in files.values())
        names = markup.listed(contents)
        print(
            say(
                "Updated: {names}. Cells of yours carried over: {count}.",
                names=names,
                count=carried,
            )
        )
        print(where)
    else:
        print(say("Your notebooks are up to date."))
    for message in merge.errors + merge.remarks:
        print(message)


def reset_notebook() -> Control:
    """A list of the notebooks, and a button that puts the chosen one's original back."""
    course = course_with_originals("reset FILE")
    notebooks = [name for name in files_of(WHOLE_COURSE) if name.endswith(".ipynb")]
    choice = dropdown(say("Notebook"), notebooks)
    choice.layout.width = "440px"
    button = ipywidget("Button", description=say("Start it again"))
    outcome = ipywidget("HTML")

    def reset(clicked: object) -> None:
        where = replace_files(course, {choice.value: original_file(choice.value, course)})
        done = say("{name} is the original again.", name=choice.value)
        outcome.value = markup.line(done, " ", where)

    button.on_click(reset)
    return ipywidget("VBox", [row(choice, button), outcome])
