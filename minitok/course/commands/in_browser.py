"""`update` and `reset` for the browser edition, whose your_work.ipynb calls them.

A kernel cannot always write to the browser's files, so the page does: see renewing.js on the site.
"""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from minitok.course.browser.fetching import ORIGINALS, fetched
from minitok.course.commands.update import notebooks_of
from minitok.course.display import markup
from minitok.course.notebooks.folders import find_course
from minitok.course.translation.language import current_language, say
from minitok.course.widgets.controls import Control, column, ipywidget, labelled, row
from minitok.course.workspace.backups import unfinished_markers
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


def replace_files(
    files: Mapping[str, bytes | None],
    done: str,
    report: Callable[[str], object],
    markers: list[str] | None = None,
) -> None:
    """Have the page back the files up, and then write them, or delete them for None.

    Its reply comes after this has returned. `report` then gets `done`, or else what went wrong.
    Only an update gives `markers`: those of the interrupted updates that it finishes.
    """

    def on_reply(message: Any) -> None:
        channel.close()
        reply = message["content"]["data"]
        if "error" in reply:
            failure = say("The browser did not save the notebooks. Run the cell again.")
            report(f"{failure} ({reply['error']})")
        elif reply["backup"]:
            where = say("What was there before is in {folder}.", folder=reply["backup"])
            report(f"{done} {where}")
        else:
            report(done)

    texts = {name: None if content is None else content.decode() for name, content in files.items()}
    request = {"files": texts, "isUpdate": markers is not None, "markers": markers or []}
    channel = needs("comm").create_comm(target_name="minitok files", data=request)
    channel.on_msg(on_reply)


def update_notebooks() -> None:
    """Bring the notebooks that are saved in this browser up to the site's, with your cells kept."""
    course = course_with_originals("update")
    merge = Merge(course, WHOLE_COURSE)
    markers = unfinished_markers(course)
    for marker in markers:
        merge.take_from(notebooks_of(marker.parent, WHOLE_COURSE))
    files = merge.changed_files(with_new_stamps=True)
    contents = {name: new.content for name, new in files.items()} | dict.fromkeys(merge.removed)
    done = say("Your notebooks are up to date.")
    if contents:
        done = say(
            "Updated: {names}. Cells of yours carried over: {count}.",
            names=markup.listed(contents),
            count=sum(new.carried_cells for new in files.values()),
        )
    waiting = {"text/plain": say("Saving the notebooks …")}
    output = needs("IPython.display").display(waiting, raw=True, display_id=True)
    replace_files(
        contents,
        "\n".join([done, *merge.remarks]),
        report=lambda text: output.update({"text/plain": text}, raw=True),
        markers=[marker.relative_to(course).as_posix() for marker in markers],
    )
    for message in merge.errors:
        print(message)


def reset_notebook() -> Control:
    """A box that suggests the notebooks, and a button that puts the chosen one's original back."""
    course = course_with_originals("reset FILE")
    notebooks = [name for name in files_of(WHOLE_COURSE) if name.endswith(".ipynb")]
    choice = labelled("Combobox", say("Notebook"), options=notebooks)
    choice.placeholder = say("Click, or type a chapter's number")
    choice.layout.width = "440px"
    button = ipywidget("Button", description=say("Start it again"))
    outcome = ipywidget("HTML")

    def report(text: str) -> None:
        outcome.value += markup.line(text)  # a second click must not hide where the backup is

    def reset(clicked: object) -> None:
        if choice.value not in notebooks:
            report(say("First pick one of the notebooks that the box suggests."))
            return
        done = say("{name} is the original again.", name=choice.value)
        replace_files({choice.value: original_file(choice.value, course)}, done, report)

    button.on_click(reset)
    return column(row(choice, button), outcome)
