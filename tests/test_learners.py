"""Who handed in what: finding and unpacking the files, and telling their learners apart."""

import io
import zipfile

import pytest

from minitok.course.command_line import main
from minitok.course.grading import archives
from minitok.course.grading.archives import Unpacker, without_device_names
from minitok.course.grading.learners import identify, read_rule
from minitok.course.grading.submissions import find_submissions
from minitok.errors import MinitokError
from tests.test_corpus import zipped

TWO, THREE = "02_learning_merges.ipynb", "03_applying_merges.ipynb"
WHEN = "2026-01-05-10-00-00"
ITSELF = None  # a file that is a learner by itself, under its whole path


def found_in(folder, files, encoding=None):
    """Write the files, with a real zip for each part of a path that ends in .zip."""

    def packed(files):
        plain, zips = {}, {}
        for name, content in files.items():
            outer, is_zipped, inner = name.partition(".zip/")
            if is_zipped:
                zips.setdefault(f"{outer}.zip", {})[inner] = content
            else:
                plain[name] = content if isinstance(content, bytes) else content.encode()
        return plain | {name: zipped(packed(inside)) for name, inside in zips.items()}

    for name, content in packed(files).items():
        (path := folder / "class" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    return find_submissions(folder / "class", Unpacker(folder, encoding), ())


def identified(folder, files, rule="", in_course=()):
    submissions = found_in(folder, files)
    notebooks = [each.file for each in submissions if each.is_notebook]
    chapters = {file: 3 if "03" in file.rpartition("/")[2][-24:] else 2 for file in notebooks}
    return identify(submissions, chapters, rule, in_course)


CLASSES = {
    "two platforms' exports in a folder": {
        f"canvas.zip/first_11_9001_{TWO}": "first_11",
        f"canvas.zip/second_LATE_12_9002_{TWO}": "second_12",
        f"moodle.zip/Third One_13_assignsubmission_file/{TWO}": "Third One_13",
        f"moodle.zip/Fourth_14_assignsubmission_file_{TWO}": "Fourth_14",
    },
    "one name and number on two platforms": {
        f"canvas.zip/same_11_9001_{TWO}": "same_11 (Canvas)",
        f"moodle.zip/same_11_assignsubmission_file_/{THREE}": "same_11 (Moodle)",
    },
    "an export for each week": {
        f"a.zip/first_11_9001_{TWO}": "first_11",
        f"a.zip/second_12_9002_work.zip/x/{TWO}": "second_12",
        f"b.zip/first_11_9101_{THREE}": "first_11",
    },
    "an export named like a learner's file": {
        f"cs_101_2026_fall.zip/First_11_assignsubmission_file/{TWO}": "First_11",
        f"gradebook_CS_Homework_{WHEN}.zip/Homework_third_attempt_{WHEN}_{TWO}": "third",
    },
    "two notebooks in one Canvas submission": {
        f"first_11_9001_{TWO}": ITSELF,
        "first_11_9002_second try.ipynb": ITSELF,
        f"second_12_9003_{TWO}": "second_12",
    },
    "Canvas's anonymous names": {
        f"anon_aB3xZ_9001_{TWO}": "anon_aB3xZ",
        f"anon_aB3xZ_9002_{THREE}": "anon_aB3xZ",
        f"LATE_anon_7Qw12_9003_{TWO}": "anon_7Qw12",
    },
    "numbers in Blackboard's names": {
        f"a.zip/Homework_2_2023001_attempt_{WHEN}_{TWO}": "2023001",
        f"a.zip/Homework_2_2023002_attempt_{WHEN}_{TWO}": "2023002",
    },
    "Blackboard's weeks": {
        f"a.zip/Week 2_a_1_attempt_{WHEN}_{TWO}": "a_1",
        f"a.zip/Week 2_a_2_attempt_{WHEN}_{TWO}": "a_2",
        f"b.zip/Week 3_b_1_attempt_{WHEN}_{THREE}": "b_1",
        f"b.zip/Week 3_b_2_attempt_{WHEN}_{THREE}": "b_2",
        f"c.zip/Week 3_a_1_attempt_{WHEN}_{THREE}": "a_1",
    },
    "user names that end alike": {
        f"Lab_a_x_attempt_{WHEN}_{TWO}": "a_x",
        f"Lab_b_x_attempt_{WHEN}_{TWO}": "b_x",
        f"Lab_x_attempt_{WHEN}_{TWO}": "x",
    },
    "Blackboard in other languages": {
        f"作业_pb01_尝试_{WHEN}_{TWO}": "pb01",
        f"作业_pb01_尝试_2026-01-06-11-00-00_{THREE}": "pb01",
        f"作业_pb02_intento_{WHEN}_{TWO}": "pb02",
    },
    "sections": {
        "A/first 02.ipynb": "A/first 02",
        "A/second 03.ipynb": "A/second 03",
        f"B/first.zip/x/exercises/{TWO}": "B/first",
        f"B/second.zip/{THREE}": "B/second",
    },
    "student numbers that look like Canvas's": {
        f"cs_101_2023001_{TWO}": ITSELF,
        f"cs_101_2023002_{TWO}": ITSELF,
        f"cs_101_2023003_{TWO}": ITSELF,
        f"first_11_9001_{TWO}": "first_11",
    },
    "the same, each for another chapter": {
        f"cs_101_2023001_{TWO}": ITSELF,
        f"cs_101_2023002_{THREE}": ITSELF,
        f"CS_101_2023003_{TWO}": "CS_101",
    },
    "the same, in folders": {
        f"first/cs_101_2023001_{TWO}": "first",
        f"second/cs_101_2023002_{THREE}": "second",
    },
    "a class's zip that looks like Canvas's": {
        f"cs_101_2026_fall.zip/first/{TWO}": "cs_101_2026_fall/first",
        f"cs_101_2026_fall.zip/second/{THREE}": "cs_101_2026_fall/second",
        f"third_13_9001_{TWO}": "third_13",
    },
    "learners in a week's folder": {
        f"week1/first/{TWO}": "week1/first",
        f"week1/first/{THREE}": "week1/first",
        f"week1/second/{TWO}": "week1/second",
    },
    "a folder or a zip for each learner": {
        f"student1/{TWO}": "student1",
        "student1/renamed 03.ipynb": "student1",
        "student1/data/notes.txt": "student1",
        f"student2.zip/course/exercises/{TWO}": "student2",
        f"student2.zip/course/exercises/{THREE}": "student2",
    },
    "a folder and a zip of one name": {f"first/{TWO}": ITSELF, f"first.zip/{TWO}": ITSELF},
    "two notebooks for a chapter in a folder": {
        "first/02.ipynb": "first/02",
        "first/02 (1).ipynb": "first/02 (1)",
        "first/03.ipynb": "first/03",
    },
    "saved from mail": {
        TWO: "02_learning_merges",
        THREE: "03_applying_merges",
        "02_learning_merges (1).ipynb": "02_learning_merges (1)",
        f"exercises.zip/{TWO}": "exercises",
        f"exercises (1).zip/{TWO}": "exercises (1)",
    },
    "one's own exercises": {TWO: "", "02_learning_merges-Copy1.ipynb": "", THREE: "", "a.txt": ""},
}


@pytest.mark.parametrize("files", CLASSES.values(), ids=CLASSES)
def test_who_each_file_is_from(tmp_path, files):
    learners = identified(tmp_path, dict.fromkeys(files, ""))
    expected = {file: file if name is ITSELF else name for file, name in files.items()}
    assert {file: learner.name for file, learner in learners.items()} == expected


def test_any_copy_in_a_courses_exercises_is_ones_own_but_a_platforms_file_is_not(tmp_path):
    files = [TWO, "second try.ipynb", f"cs_101_2023001_{TWO}", f"cs_101_2023002_{TWO}"]
    learners = identified(tmp_path, dict.fromkeys(files, ""), in_course=files)
    assert [learners[file].name for file in files] == ["", "", *files[2:]]


@pytest.mark.parametrize(
    ("rule", "files", "name"),
    [
        ("folder", [f"first/week1/{TWO}", f"first/again/{TWO}"], "first"),
        ("file", [f"first_{TWO}", "week 2/first - hw3 final (1).ipynb"], "first"),
        ("canvas", [f"first_11_9001_{TWO}", f"first_11_9002_{TWO}"], "first_11"),
        ("moodle", [f"One_1_assignsubmission_file_{each}.ipynb" for each in "ab"], "One_1"),
        ("blackboard", [f"Lab_x_attempt_{WHEN}_{each}.ipynb" for each in "ab"], "x"),
    ],
)
def test_a_stated_rule_joins_what_is_otherwise_kept_apart(tmp_path, rule, files, name):
    assert len(set(identified(tmp_path, dict.fromkeys(files, "")).values())) == 2
    learners = identified(tmp_path, dict.fromkeys(files, ""), rule)
    assert [each.name for each in learners.values()] == [name, name]


def test_anonymous_exports_of_two_weeks_are_refused(tmp_path):
    files = [f"a.zip/anon_aB3xZ_9001_{TWO}", f"b.zip/anon_7Qw12_9002_{THREE}"]
    with pytest.raises(MinitokError, match="--learner-from canvas"):
        identified(tmp_path, dict.fromkeys(files, ""))


def test_blackboards_receipts_settle_where_the_user_name_begins(tmp_path):
    files = {}
    for user in ("a_x", "a_y"):
        files[f"Lab_2_{user}_attempt_{WHEN}_{TWO}"] = ""
        files[f"Lab_2_{user}_attempt_{WHEN}.txt"] = (
            f"名称: Some One ({user})\r\nAssignment: Lab_2\n"
        )
    learners = identified(tmp_path, files)
    assert {each.platform_id for each in learners.values()} == {"a_x", "a_y"}


def test_moodles_weeks_are_refused_until_the_instructor_says_how_to_join_them(tmp_path):
    people = ["a.zip/One_1", "b.zip/One_7", "a.zip/Twin_2", "a.zip/Twin_3"]
    files = {f"{each}_assignsubmission_file/{TWO}": "" for each in people}
    with pytest.raises(MinitokError, match=r"One has different ids.*moodle-name"):
        identified(tmp_path, files)
    assert len(set(identified(tmp_path, files, "moodle").values())) == 4
    learners = identified(tmp_path, files, "moodle-name")
    assert [learners[file].name for file in files] == ["One", "One", "Twin_2", "Twin_3"]


@pytest.mark.parametrize(
    ("rule", "names"),
    [
        ("folder", ["A", "A", "lab_2_2026_x.ipynb"]),
        ("file", ["x_2023001", "y_2023002", "2026_x"]),
        ("Canvas", ["A/p/x_2023001.ipynb", "A/q/y_2023002.ipynb", "lab_2"]),
        (r"_(\d{7})", ["2023001", "2023002", "lab_2_2026_x.ipynb"]),
    ],
)
def test_a_stated_rule_is_followed_and_what_it_does_not_fit_stays_apart(tmp_path, rule, names):
    files = ["A/p/x_2023001.ipynb", "A/q/y_2023002.ipynb", "lab_2_2026_x.ipynb"]
    learners = identified(tmp_path, dict.fromkeys(files, ""), read_rule(rule))
    assert [learners[file].name for file in files] == names


@pytest.mark.parametrize("rule", ["folders", "", r"(\d+"])
def test_a_rule_that_cannot_work_is_refused(rule):
    with pytest.raises(MinitokError, match="Give one of folder"):
        read_rule(rule)


def unmarked_zip(name, encoding):
    stand_in = "q" * len(name.encode(encoding))
    return zipped({f"{stand_in}/{TWO}": ""}).replace(stand_in.encode(), name.encode(encoding))


@pytest.mark.parametrize(
    ("name", "encoding"), [("王喆", "gbk"), ("김민수", "cp949"), ("表", "cp932"), ("José", "cp850")]
)
def test_the_encoding_of_names_is_asked_for_and_spares_those_in_utf8(tmp_path, name, encoding):
    files = {
        "all.zip/a.zip": unmarked_zip(name, encoding),
        "all.zip/b.zip": unmarked_zip("李雷", "utf-8"),
        f"all.zip/c.zip/Zoë/{TWO}": "",
    }
    with pytest.raises(MinitokError, match=r"in all\.zip/a\.zip .*--zip-encoding"):
        found_in(tmp_path, files)
    with pytest.raises(MinitokError, match=r"a\.zip are not in ascii"):
        found_in(tmp_path, files, "ascii")
    found = [each.file.split("/")[2] for each in found_in(tmp_path, files, encoding)]
    assert found == [name, "李雷", "Zoë"]


def test_a_name_that_is_wrongly_marked_as_utf8_is_one_learners_damaged_zip(tmp_path):
    damaged = zipped({"é": ""}).replace("é".encode(), b"\xff\xff")
    first, second = found_in(tmp_path, {"a.zip": damaged, f"b.zip/{TWO}": ""})
    assert "cannot be unpacked" in first.problem and second.is_notebook


def test_the_command_takes_the_encoding_of_names(tmp_path, capsys):
    (tmp_path / "all.zip").write_bytes(unmarked_zip("김민수_1_assignsubmission_file", "cp949"))
    command = ["grade", str(tmp_path / "all.zip")]
    assert main(command) == 1 and "--zip-encoding" in capsys.readouterr().err
    assert main([*command, "--zip-encoding", "korea"]) == 1
    assert "No encoding is called" in capsys.readouterr().err
    assert main([*command, "--zip-encoding", "cp949"]) == 0 and "김민수" in capsys.readouterr().out


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_the_same_path_twice_in_a_zip_gives_two_files(tmp_path):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for content in "abc":
            archive.writestr(f"first/{TWO}", content)
    submissions = found_in(tmp_path, {"all.zip": buffer.getvalue()})
    assert sorted(each.path.read_text() for each in submissions) == ["a", "b", "c"]


def test_one_limit_holds_for_all_zips_and_the_small_ones_come_first(tmp_path, monkeypatch):
    monkeypatch.setattr(archives, "MAX_UNPACKED", 10**6)
    files = {f"a.zip/{number}.zip/zeros": bytes(400_000) for number in range(10)}
    submissions = found_in(tmp_path, files | {f"z.zip/inner.zip/{TWO}": "{}"})
    assert sum(path.stat().st_size for path in tmp_path.rglob("zeros")) == 800_000
    assert ["1,000,000 bytes" in each.problem for each in submissions].count(True) == 8
    assert submissions[-1].is_notebook


def test_names_that_windows_keeps_for_devices():
    names = ["Con", "aux.x/NUL/com1", "Conrad", "x.con", "lpt10"]
    assert list(map(without_device_names, names)) == ["Con_", "aux_.x/NUL_/com1_", *names[2:]]
