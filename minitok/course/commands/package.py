"""`minitok package DIR`: write the core, with the learner's answers, as their own project."""

from pathlib import Path

from minitok.course.building.copies import exercise_cells, gather_course
from minitok.course.building.course_projects import add_projects
from minitok.course.building.gathering import Gathered
from minitok.course.building.judging import require_together
from minitok.course.building.manifest import CORE
from minitok.course.building.ownership import learners_names, print_missing, print_owners
from minitok.course.building.project import package_name, project_files
from minitok.course.building.project_folder import write_project
from minitok.course.chapters import CHAPTERS, require_chapter
from minitok.errors import MinitokError


def package(directory: Path, course: Path, through: int | None, is_blank: bool) -> None:
    directory = directory.resolve()
    through = require_chapter(len(CHAPTERS) - 1 if through is None else through)
    name = package_name(directory)
    if directory.is_relative_to(CORE.parent):
        raise MinitokError(f"{directory} is inside minitok itself. Name another folder.")
    if is_blank:
        found = Gathered()
    else:
        found = gather_course(course, through)
        add_projects(exercise_cells(course), found, through)
        print_owners(found, through)
        print_missing(course, found, through)
        found.require_no_problems()
        require_together(found.answers.values(), through)
    write_project(directory, name, project_files(name, found, through, is_blank), is_blank)
    yours = f"{len(learners_names(found))} of your definitions"
    if is_blank:
        yours = "a stub for each function that you have not written"
    print(f"\nWrote {name} up to chapter {through}, with {yours}, in {directory}.")
    print('In that folder, `pip install ".[test]"` installs it and `pytest` tests it.')
