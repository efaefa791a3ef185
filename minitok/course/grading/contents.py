"""What a notebook holds, read without running it: its chapter, exercises and copied answers."""

import ast
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import regex

from minitok.course.building.provenance import is_course_code, is_stub, released
from minitok.course.chapters import CHAPTERS
from minitok.course.checks.syllabus import Exercise, exercises_of, given_body_hashes
from minitok.course.grading.added import added_exercises
from minitok.course.grading.names import CHAPTER_NAME
from minitok.course.grading.submissions import Submission
from minitok.course.notebooks.cells import CHECK_CALL, Cell, code_cells
from minitok.course.notebooks.files import Notebook, read_notebook
from minitok.course.notebooks.hashes import body_hash, source_hash
from minitok.course.notebooks.statements import Statement, statements_in
from minitok.course.translation.language import current_language, say, using_language
from minitok.course.translation.translating import language_of
from minitok.course.workspace.authorship import todays_hashes
from minitok.course.workspace.cell_code import DEFINITION
from minitok.course.workspace.choice import WHOLE_COURSE, Choice
from minitok.course.workspace.migrating import with_todays_imports
from minitok.course.workspace.originals import todays_notebook
from minitok.errors import MinitokError

ENOUGH_MATCHES = 2  # of a chapter's names in a notebook, to tell its chapter by them alone
UNREADABLE_CODE = (SyntaxError, ValueError, RecursionError, MemoryError)  # all from `ast.parse`


class Contents(NamedTuple):
    language: str
    problem: str = ""  # why it cannot be graded
    chapter: int | None = None
    sources: tuple[str, ...] = ()  # of its code cells
    exercises: tuple[Exercise, ...] = ()
    copied: tuple[str, ...] = ()  # the checks whose answers are the course's own text
    added: tuple[str, ...] = ()  # the headings of exercises that are not the course's
    too_new: tuple[str, ...] = ()  # the numbers of exercises that its older course did not have


def chapter_of(file_name: str, identifiers: set[str]) -> int | None:
    """Go by the file's name, unless the code clearly belongs to another chapter."""

    def matches(chapter: int) -> int:
        """How many of the chapter's checks and answer variables the code names."""
        names: set[str] = set()
        for exercise in exercises_of(chapter):
            names.update(exercise.checks.keys(), exercise.checks.values())
        return len(identifiers & names)

    likeliest = max(WHOLE_COURSE.chapters, key=matches)
    by_code = likeliest if matches(likeliest) >= ENOUGH_MATCHES else None
    if stem := CHAPTER_NAME.search(file_name):
        by_name = int(stem[0][:2])
        if matches(by_name) > 0 or by_code is None:
            return by_name
    return by_code


def is_from_older_course(notebook: Notebook, chapter: int) -> bool:
    """Whether it has a cell that a release had, and today's notebook does not."""
    name = f"exercises/{CHAPTERS[chapter].stem}.ipynb"
    only_older = released().exercise_cell_hashes - todays_hashes(name, todays_notebook(name))
    return any(source_hash(cell.source) in only_older for cell in notebook.cells)


def missing_exercises(exercises: list[Exercise], cells: list[Cell]) -> list[Exercise]:
    """Those for which the cells have neither a check nor an answer."""
    code = "\n".join(cell.source for cell in cells)
    checks = dict(CHECK_CALL.findall(code))
    defined = {function or variable for function, variable in DEFINITION.findall(code)}
    missing = []
    for exercise in exercises:
        unchecked = {answer for name, answer in exercise.checks.items() if name not in checks}
        if unchecked - defined:
            missing.append(exercise)
    return missing


def is_copied_function(statement: Statement, chapter: int) -> bool:
    """Whether a statement defines a function as the course does, in a chapter or a solution."""
    if not isinstance(statement.node, ast.FunctionDef) or is_stub(statement.text):
        return False
    return body_hash(statement.text) in given_body_hashes(chapter) or is_course_code("", statement)


def copied_variables(cells: list[Cell], chapter: int) -> set[str]:
    """The variables whose last definition is the chapter's text, or the solutions'."""
    copied: set[str] = set()
    for cell in cells:
        is_solution_cell = "### BEGIN SOLUTION" in cell.source
        with suppress(*UNREADABLE_CODE):
            for statement in statements_in(cell):
                if is_copied_function(statement, chapter) or is_solution_cell:
                    copied.update(statement.binds)
                else:
                    copied.difference_update(statement.binds)
    return copied


def notebook_contents(path: Path, choice: Choice) -> Contents:
    notebook, cells = read_notebook(path), code_cells(path)
    language = language_of(notebook)
    sources = tuple(with_todays_imports(cell.source) for cell in cells)
    code = "\n".join(sources)
    identifiers = set(regex.findall(r"\w+", code))
    chapter = chapter_of(path.name, identifiers)
    has_checks = CHECK_CALL.search(code) or regex.search(r"\bimport .*\bcheck\b", code)
    with using_language(language):
        if not has_checks and any(cell.file for cell in cells):
            return Contents(language, say("this is a chapter, and not its exercises"))
        if chapter is None:
            return Contents(language, say("not one of the course's exercise notebooks"))
    exercises = choice.exercises(chapter)
    missing = missing_exercises(exercises, cells)
    too_new = missing if missing and is_from_older_course(notebook, chapter) else []
    exercises = [each for each in exercises if each not in too_new]
    variables = copied_variables(cells, chapter)
    copied = [name for each in exercises for name in each.checks if each.checks[name] in variables]
    added = added_exercises(notebook, chapter)
    return Contents(
        language,
        chapter=chapter,
        sources=sources,
        exercises=tuple(exercises),
        copied=tuple(copied),
        added=tuple(added),
        too_new=tuple(each.number for each in too_new),
    )


def contents_of(submission: Submission, choice: Choice) -> Contents:
    """Call this in one thread only: Python 3.11 can fail when two of them parse code at once."""
    language = current_language()
    if submission.problem or not submission.is_notebook:
        return Contents(language, submission.problem or say("not a notebook"))
    try:
        return notebook_contents(submission.path, choice)
    except MinitokError:
        return Contents(language, say("not a notebook, or damaged"))
