"""Whose each file is: by the rule that the instructor states, or else by platform or folder.

Without a stated rule, notebooks that may be two people's are never given to one learner.
"""

from collections import Counter, defaultdict
from collections.abc import Container, Mapping
from pathlib import PurePosixPath
from typing import NamedTuple

import regex

from minitok.course.grading.names import CHAPTER_NAME, SUFFIX, name_in_file
from minitok.course.grading.platforms import Named, platform_names
from minitok.course.grading.submissions import Submission
from minitok.errors import MinitokError

PLATFORM_RULES = {
    "moodle": "Moodle",
    "moodle-name": "Moodle",
    "canvas": "Canvas",
    "blackboard": "Blackboard",
}
RULES = ("folder", "file", *PLATFORM_RULES)
UNMATCHED = "whole path"  # the rule for a file that the stated rule does not fit
APART = "kept apart"  # the rule for a file whose folder or platform's name may be several people's
COURSE_FILE = regex.compile(rf"(exercises/)?({CHAPTER_NAME.pattern})(-Copy\d+)?\.ipynb")


class Learner(NamedTuple):
    name: str  # no two learners have the same; it is "" for someone who grades their own work
    rule: str  # how it was found
    platform_id: str = ""


def read_rule(text: str) -> str:
    """One of the RULES, or a pattern with a group. Anything else is an error."""
    if text.lower() in RULES:
        return text.lower()
    try:
        if regex.compile(text).groups:
            return text
        fault = "it has no group in brackets"
    except regex.error as error:
        fault = str(error)
    raise MinitokError(
        f"Cannot tell learners by {text!r}. Give one of {', '.join(RULES)}, or a pattern such as "
        f"'_(\\d{{7}})_'. As a pattern, {fault}."
    )


def namesakes(named: Mapping[str, Named]) -> set[str]:
    """The names that two people have in one export."""
    people = {(each.export, each.name, each.id) for each in named.values()}
    counts = Counter((export, name) for export, name, _ in people)
    return {name for (_, name), count in counts.items() if count > 1}


def by_platform(named: Mapping[str, Named], joins_moodle_names: bool) -> dict[str, Learner]:
    shared_names = namesakes(named)
    learners = {}
    for file, each in named.items():
        if joins_moodle_names and each.name not in shared_names:
            learners[file] = Learner(each.name, each.platform)
        else:
            learners[file] = Learner(each.learner, each.platform, each.id)
    return learners


def by_rule(file: str, rule: str) -> Learner | None:
    """The learner by a stated rule, if the path fits it."""
    *folders, name = file.split("/")
    if rule in PLATFORM_RULES:
        return None
    if rule == "folder":
        return Learner(SUFFIX.sub("", folders[0]), rule) if folders else None
    if rule == "file":
        return Learner(name_in_file(name), rule) if name_in_file(name) else None
    match = regex.search(rule, file)
    found = " ".join(filter(None, match.groups())) if match else ""
    return Learner(found, "your pattern", found) if found else None


def with_unique_names(learners: dict[str, Learner]) -> dict[str, Learner]:
    """Where two platforms, or a platform and a folder, give one name, add the platform's."""
    sources = defaultdict(set)
    for each in learners.values():
        sources[each.name].add(each.rule if each.rule in PLATFORM_RULES.values() else "")
    for file, each in learners.items():
        if len(sources[each.name]) > 1 and each.rule in PLATFORM_RULES.values():
            learners[file] = each._replace(name=f"{each.name} ({each.rule})")
    return learners


def require_lasting_ids(named: Mapping[str, Named]) -> None:
    """Where ids are new for each assignment, only the instructor can say how to join exports."""
    exports, ids = defaultdict(set), defaultdict(set)
    for each in named.values():
        exports[each.platform, each.name].add(each.export)
        ids[each.platform, each.name].add(each.id)
    for (platform, name), their_exports in exports.items():
        if platform == "Moodle" and len(their_exports) > 1 and len(ids[platform, name]) > 1:
            raise MinitokError(
                f"{name} has different ids in Moodle's exports, and may be one person or several. "
                "Nothing was graded. Give --learner-from moodle-name to join equal names, or "
                "--learner-from moodle to keep each id apart."
            )
    if len(exports["Canvas", "anon"]) > 1:
        raise MinitokError(
            "Canvas's anonymous ids differ for each assignment, so these exports cannot be joined. "
            "Nothing was graded. Grade each by itself, or give --learner-from canvas."
        )


def repeats_a_chapter(notebooks: list[str], chapters: Mapping[str, int]) -> bool:
    return len({chapters[file] for file in notebooks}) < len(notebooks)


def is_one_persons(notebooks: list[str], chapters: Mapping[str, int]) -> bool:
    """Whether they are in one folder, each for another chapter, and not named after two people."""
    paths = list(map(PurePosixPath, notebooks))
    folders = {path.parent for path in paths}
    names = {name_in_file(path.name) for path in paths} - {""}
    return len(folders) <= 1 and len(names) <= 1 and not repeats_a_chapter(notebooks, chapters)


def doubtful_names(named: Mapping[str, Named], chapters: Mapping[str, int]) -> set[str]:
    """The platforms' learners who may be several people."""
    notebooks, uploads = defaultdict(list), defaultdict(list)
    for file in chapters.keys() & named.keys():
        notebooks[named[file].learner].append(file)
        if named[file].platform == "Canvas" and named[file].name != "anon":
            uploads[named[file]].append(file)
    doubtful = {name for name in notebooks if repeats_a_chapter(notebooks[name], chapters)}
    # Names such as cs_101_STUDENT_... fit Canvas's pattern too. In an export, names and ids vary.
    canvas = [each for each in named.values() if each.platform == "Canvas"]
    is_export = len({each.name for each in canvas}) > 1 and len({each.id for each in canvas}) > 1
    counts = Counter(upload.learner for upload in uploads)
    for upload, files in uploads.items():
        may_be_joined = is_export or counts[upload.learner] == 1
        if not (may_be_joined and is_one_persons(files, chapters)):
            doubtful.add(upload.learner)
    return doubtful


def places_of(file: str) -> list[str]:
    """Such as "a", "a/b" and "a/b/c" for a/b.zip/c.ipynb."""
    parts = [SUFFIX.sub("", part) for part in file.split("/")]
    return ["/".join(parts[:end]) for end in range(1, len(parts) + 1)]


def by_folder(files: list[str], chapters: Mapping[str, int]) -> dict[str, Learner]:
    """A file's learner is the outermost folder that is one person's, or else the file itself."""
    notebooks = defaultdict(list)
    for file in chapters:
        for place in places_of(file):
            notebooks[place].append(file)
    learners = {}
    for file in files:
        *folders, itself = places_of(file)
        possible = [Learner(folder, "folder") for folder in folders]
        possible.append(Learner(itself, APART if folders else "file"))
        fitting = (each for each in possible if is_one_persons(notebooks[each.name], chapters))
        learners[file] = next(fitting, Learner(file, APART))
    return learners


def own_files(files: list[str], chapters: Mapping[str, int], in_course: Container[str]) -> set[str]:
    """The files of someone who grades their own work, in their course or under its file names."""
    notebooks = {file for file in chapters if file in in_course}
    if all(map(COURSE_FILE.fullmatch, chapters)) and len({"/" in file for file in chapters}) == 1:
        notebooks = set(chapters)
    return {file for file in files if notebooks and (file in notebooks or file not in chapters)}


def identify(
    submissions: list[Submission], chapters: Mapping[str, int], rule: str, in_course: Container[str]
) -> dict[str, Learner]:
    """Each file's learner. `rule` is "" if none was stated.

    `chapters` has the chapter of each file that is one of the course's notebooks. `in_course` has
    the files that are in the exercises folder of a course on this machine.
    """
    files = [each.file for each in submissions]
    if rule:
        named = platform_names(submissions, PLATFORM_RULES[rule]) if rule in PLATFORM_RULES else {}
        learners = {file: by_rule(file, rule) or Learner(file, UNMATCHED) for file in files}
        return with_unique_names(learners | by_platform(named, rule == "moodle-name"))
    named = platform_names(submissions)
    require_lasting_ids(named)
    learners = by_folder(files, chapters)
    for file in own_files(files, chapters, in_course) - named.keys():
        learners[file] = Learner("", "folder")
    doubtful = doubtful_names(named, chapters)
    for file, learner in by_platform(named, joins_moodle_names=False).items():
        if named[file].learner not in doubtful:
            learners[file] = learner
        elif learners[file].rule != "folder":
            learners[file] = Learner(file, APART)
    return with_unique_names(learners)
