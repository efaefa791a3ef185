"""Patterns for the names of handed-in files, and what is left of one that may be a person's.

Moodle      Full Name_ID_assignsubmission_file/FILE      ID is new for each assignment
Canvas      lastfirst[_LATE]_ID_FILEID_FILE              or [LATE_]anon_ID_FILEID_FILE
Blackboard  Assignment_USER_attempt_DATE-TIME_FILE       "attempt" is in the site's language
"""

import regex

from minitok.course.chapters import CHAPTERS

PLATFORM_NAMES = {  # in the order in which to try them, since Canvas's fits the most
    "Moodle": regex.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_(?:file_?)?"),
    "Blackboard": regex.compile(
        r"(?P<name>.+?_.+?)_(?:(?:attempt|尝试)_\d{4}-|[^_\d]+_\d{4}(?:-\d\d){5}(?=_|\.txt$))"
        r"[\d-]*_?"
    ),
    "Canvas": regex.compile(
        r"(?:(?:LATE_)?(?P<name>anon)_(?P<id>[A-Za-z\d]+)"
        r"|(?P<name>.+?)(?:_(?i:late))?_(?P<id>[1-9]\d*))_(?P<file_id>\d{3,})_"
    ),
}
CHAPTER_NAME = regex.compile("|".join(each.stem for each in CHAPTERS), regex.IGNORECASE)
SUFFIX = regex.compile(r"(?i)\.(ipynb|zip|py|txt|pdf|html|docx)$")
COPY_MARK = regex.compile(r"-Copy\d+|\s*\(\d+\)|^-\d+$| - 副本")  # as Jupyter and others add
NUMBERED_WORK = regex.compile(
    r"(?i)(?<![a-z\d])(week|wk|homework|hw|assignment|lab|chapter|ch|unit|day|part)"
    r"[ _.-]?\d\d?(?![a-z\d])"
    r"|第[\d一二三四五六七八九十]{1,2}[周章次](作业)?|作业\d{0,2}(?!\d)"
)
WORD_FOR_WORK = regex.compile(
    r"(?i)(?<![a-z\d])"
    r"(exercises|course|minitok|handout|submissions?|answers|final|mine|copy|v\d|untitled\d*)"
    r"(?![a-z\d])"
)
SEPARATORS = " _-."


def name_in_file(file_name: str) -> str:
    """What is left without the chapter, and without words such as "week 1", "final" or "copy"."""
    name = file_name
    for pattern in (SUFFIX, CHAPTER_NAME, COPY_MARK, WORD_FOR_WORK, NUMBERED_WORK):
        name = pattern.sub("", name)
    return name.strip(SEPARATORS)
