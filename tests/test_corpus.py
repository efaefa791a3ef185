"""Corpus files as people save them: the same texts, or an error that says where and what to do."""

import bz2
import csv
import gzip
import io
import json
import lzma
import math
import random
import tarfile
import tracemalloc
import zipfile

import pyarrow.parquet
import pytest
import tokenizers as reference
from hypothesis import given
from hypothesis import strategies as st

from minitok import MinitokError, Tokenizer, models, pre_tokenizers, read_texts, trainers
from minitok.corpus import json_records, lines, read_corpus
from minitok.corpus.reading import Reading
from tests.support import byte_level

LINES = ["café “low”\n", "\n", "你好\u2028there\x0c\n", "last"]
PLAIN = "".join(LINES)
RECORDS = [{"id": at, "text": line} for at, line in enumerate(LINES)]
ROWS = [json.dumps(record, ensure_ascii=False) for record in RECORDS]
CONTENTS = {
    "a.txt": PLAIN,
    "a.jsonl": "\n".join(ROWS) + "\n",
    "blank rows.JSONL": "\n" + "\n  \n".join(ROWS) + "\n\n",
    "语料.json": json.dumps(RECORDS, indent=2),
    "lines.json": "\n".join(ROWS),
    "strings.json": json.dumps(LINES),
    "records.txt": "\n".join(ROWS),
}


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def tarred(files):
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w") as archive:
        for name, data in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    return buffer.getvalue()


def parquet(**columns):
    pyarrow.parquet.write_table(pyarrow.table(columns), buffer := io.BytesIO())
    return buffer.getvalue()


PACKINGS = {
    "": lambda name, data: data,
    ".GZ": lambda name, data: gzip.compress(data),
    ".bz2": lambda name, data: bz2.compress(data),
    ".xz": lambda name, data: lzma.compress(data),
    ".zip": lambda name, data: zipped({f"d/{name}": data, f"__MACOSX/d/._{name}": b"\0\5"}),
    ".tar.gz": lambda name, data: gzip.compress(tarred({"./._a": b"\0", f"./{name}": data})),
}


def saved(folder, name, data):
    (folder / name).write_bytes(data.encode() if isinstance(data, str) else data)
    return folder / name


@pytest.mark.parametrize("name", CONTENTS)
@pytest.mark.parametrize("packing", PACKINGS)
def test_every_way_of_saving_gives_the_same_texts(name, packing, tmp_path):
    for encoding in ["utf-8", "utf-8-sig", "utf-16", "utf-32"]:
        for end in ["\n", "\r\n", "\r"]:
            data = PACKINGS[packing](name, CONTENTS[name].replace("\n", end).encode(encoding))
            assert list(read_texts(saved(tmp_path, name + packing, data), "text")) == LINES
    assert [path.name for path in tmp_path.iterdir()] == [name + packing]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("a\n你好，世界\n", "gb18030"), ("a\ncafé “x”\n", "cp1252"), ("\n你好\n", "utf-16-le")],
)
def test_another_encoding_is_asked_for_and_never_guessed(text, encoding, tmp_path):
    path = saved(tmp_path, "a.txt", text.encode(encoding))
    with pytest.raises(MinitokError, match=r"a\.txt, line 2 .*encoding='"):
        list(read_texts(path))
    assert "".join(read_texts(path, encoding=encoding)) == text


def test_a_named_encoding_is_obeyed_unless_a_mark_says_otherwise(tmp_path):
    assert list(read_texts(saved(tmp_path, "a", "Ã©" * 4), encoding="utf-8")) == ["Ã©" * 4]
    assert list(read_texts(saved(tmp_path, "a", "é" * 4), encoding="latin-1")) == ["Ã©" * 4]
    for marked in ("utf-8-sig", "utf-16"):
        assert list(read_texts(saved(tmp_path, "a", "é".encode(marked)), None, "cp1252")) == ["é"]
    for order in ("utf-16-le", "utf-16-be"):
        assert list(read_texts(saved(tmp_path, "a", "aé".encode(order)), None, "utf-16")) == ["aé"]


def test_folders_and_lists_go_in_order_and_say_what_they_leave_out(tmp_path, caplog):
    (tmp_path / "b").mkdir()
    for name, data in {
        "c.txt": "3",
        "b/a.jsonl": '"2"',
        "a": "1",
        ".DS_Store": b"\0",
        "e": "",
    }.items():
        saved(tmp_path, name, data)
    assert list(read_texts(tmp_path)) == ["1", "2", "3"]
    assert ".DS_Store" in caplog.text and "1 file(s) held no text" in caplog.text
    assert list(read_texts([tmp_path / "c.txt", str(tmp_path / "a")])) == ["3", "1"]


@pytest.mark.parametrize("pack", [None, zipped, tarred])
def test_a_field_leaves_out_only_what_describes_the_records(pack, tmp_path, caplog):
    def read(files):
        (folder := tmp_path / str(len(files))).mkdir()
        for name, data in {"all": pack(files)}.items() if pack else files.items():
            saved(folder, name, data)
        return list(read_texts(folder / "all" if pack else folder, "t"))

    beside = {"LICENSE": b"free", "README.md": b"# Data"}
    records = {"a.jsonl": b'{"t": "1"}', "b.csv": b"t\n2", "c.parquet": parquet(t=["3"])}
    assert read(beside | {"card.pdf": b"%PDF-1.7"} | records) == ["1", "2", "3"]
    assert read({"README.bz2": bz2.compress(LONG * 3)} | records) == ["1", "2", "3"]
    assert all(name in caplog.text for name in [*beside, "card.pdf"])
    mixed = {"a.txt": b"0", "b.csv": b"t\n2", "license.py": b"3", "notice_7.txt": b"4"}
    assert read(mixed | {"README_zh.md": b"# Data"}) == ["0", "2", "3", "4"]
    assert read(beside) == ["free", "# Data"]
    assert "is plain text, with no field 't'" in caplog.text


def test_several_fields_are_all_read_and_each_must_exist(tmp_path):
    saved(tmp_path, "a.jsonl", '{"b": "2", "a": "1", "c": "no"}\n{"b": "3"}')
    saved(tmp_path, "b.csv", "b,c,A\n5,no,4\n6,no,\n")
    saved(tmp_path, "c.parquet", parquet(a=["7", None], b=["8", "9"], c=["no", "no"]))
    assert list(read_corpus([tmp_path], Reading(["a", "b"], None))) == list("123456789")
    with pytest.raises(MinitokError, match="has the field 'typo'"):
        list(read_corpus([tmp_path], Reading(["b", "typo"], None)))


BINARY_FILES = {
    "a.png": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
    "a.jpg": b"\xff\xd8\xff\xe0\0\x10JFIF\0\1",
    "a.pyc": b"\xcb\r\r\n\0\0\0\0" + b"A long docstring. " * 500 + zipped({}),
    "program": b"\x7fELF\2\1\1" + bytes(9),
    "weights.bin": random.Random(0).randbytes(9_000).replace(b"\0", b""),
    "a.pdf": b"%PDF-1.7\n",
    "a.docx": zipped({"[Content_Types].xml": "<a/>"}),
}


@pytest.mark.parametrize("encoding", [None, "latin-1"])
@pytest.mark.parametrize("pack", [None, zipped, tarred])
def test_binary_files_in_a_folder_are_skipped_and_named(pack, encoding, tmp_path, caplog):
    files = BINARY_FILES | {"b.py": b"text"}
    for name, data in {"all": pack(files)}.items() if pack else files.items():
        saved(tmp_path, name, data)
    assert list(read_texts(tmp_path, encoding=encoding)) == ["text"]
    assert all(name in caplog.text for name in BINARY_FILES)


@pytest.mark.parametrize("field", [None, "text"])
@pytest.mark.parametrize("name", ["b", "b.py", "b.txt"])
@pytest.mark.parametrize(
    "encoding", ["gb18030", "shift_jis", "utf-16-le", "utf-16-be", "utf-32-le"]
)
@pytest.mark.parametrize("text", ["今日、世界。", "Some words: 世界\n" * 9_000], ids=len)
def test_text_in_another_encoding_is_never_skipped(text, encoding, name, field, tmp_path):
    saved(tmp_path, "a.jsonl", '"a"')
    saved(tmp_path, name, f"α {text}".encode(encoding))
    with pytest.raises(MinitokError, match=f"{name}, line 1 .*encoding="):
        list(read_texts(tmp_path, field))


@pytest.mark.parametrize(
    ("name", "data"),
    [("b.jsonl.zst", b"(\xb5/\xfd\0\0\1"), ("b.parquet", b"version https://git-lfs.github.com")],
)
def test_records_that_cannot_be_read_are_never_skipped(name, data, tmp_path):
    saved(tmp_path, "a.jsonl", '"a"')
    saved(tmp_path, name, data)
    with pytest.raises(MinitokError, match=name):
        list(read_texts(tmp_path, "text"))


@pytest.mark.parametrize("unit", ["if a:\n    b\n\n", "word ", "字", "\n"])
def test_a_huge_file_is_read_in_texts_of_bounded_length(unit, tmp_path, monkeypatch):
    monkeypatch.setattr(lines, "LONGEST_TEXT", 5_000)
    text = "a" + unit * (500_000 // len(unit))
    path = saved(tmp_path, "a", text)
    texts = list(read_corpus([path], Reading([], None, whole_files=True)))
    assert "".join(texts) == text and max(map(len, texts)) <= 7_000
    words = pre_tokenizers.ByteLevel(add_prefix_space=False).pre_tokenize_str
    if len(unit) > 1:  # the split changes no word
        assert sum(len(words(each)) for each in texts) == len(words(text))


CELLS = ['café, "low"; or\tnot', "two\nlines", "你好", "007", "x" * 200_000]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("above", ["", "sep={}\r\n", "All text, 2026{}\r\n\r\n"])
@pytest.mark.parametrize(("name", "delimiter"), [("a.csv", ","), ("a.CSV", ";"), ("a.tsv", "\t")])
def test_a_table_as_spreadsheets_save_it(name, delimiter, above, encoding, tmp_path):
    rows = [["id", " text", ""], *([at, cell, ""] for at, cell in enumerate(CELLS)), [""] * 3, []]
    csv.writer(file := io.StringIO(), delimiter=delimiter).writerows(rows)
    path = saved(tmp_path, name, (above.format(delimiter) + file.getvalue()).encode(encoding))
    assert list(read_texts(path, "text")) == CELLS


@pytest.mark.parametrize(
    ("name", "data", "expected"),
    [
        ("one.csv", 'text\nyes, no\n"a ""b"""\n', ["yes, no", 'a "b"']),
        ("bare.tsv", 'text\tid\n"Go," he said\t1\n"No\t2\n', ['"Go," he said', '"No']),
        ("unicode text.txt", "id\ttext\r\n1\té\r\n".encode("utf-16"), ["é"]),
        ("typed.csv", 'ID, TEXT\n1, "a, b"\n', ["a, b"]),
        ("joined.csv", "id,text\n1,a\nid,text\n2,b\n", ["a", "b"]),
        ("a.parquet", parquet(id=[1, 2, 3], text=["a", None, "你"]), ["a", "你"]),
        ("a.parquet.gz", gzip.compress(parquet(text=["a"])), ["a"]),
        ("joined.json", '[\n"a"]\ufeff{\n"text": "b"}\n\ufeff["c"]', ["a", "b", "c"]),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_other_ordinary_files(name, data, expected, tmp_path):
    assert list(read_texts(saved(tmp_path, name, data), "text")) == expected


FILLER = "".join(f"{'plain text ' * 3}\t{at}\n" for at in range(4_000))


@pytest.mark.parametrize("filler", ["", FILLER], ids=["early", "late"])
@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ('"Hi," she said\t1\n', ['"Hi," she said']),
        ('"Never closed\t1\nlast\t2\n', ['"Never closed', "last"]),
        ('"Yes"\t1\nsay "no" now\t2\n', ['"Yes"', 'say "no" now']),
        ('"two\nlines"\t1\n"a ""b"""\t2\n', ["two\nlines", 'a "b"']),
        ('"Yes"\t1\n"a ""b"""\t2\n', ["Yes", 'a "b"']),
        ('Yes\t"1"\n', ["Yes"]),
        ('"Yes"\t1\n', None),
        ('"Open\t1\nmiddle\t2\nclose"\t3\n', None),
        ('"a ""b"" c"\t1\n"cut\t2\n', None),
    ],
)
def test_the_whole_of_a_tsv_file_decides_on_its_quotes(rows, expected, filler, tmp_path):
    texts = read_texts(saved(tmp_path, "a.tsv", f"text\tid\n{filler}{rows}"), "text")
    if expected:
        assert list(texts)[filler.count("\n") :] == expected
    else:
        with pytest.raises(MinitokError, match="may enclose cells, or be part of the text"):
            list(texts)


def test_a_tsv_file_of_one_column_and_the_remedy_for_unclear_quotes(tmp_path):
    path = saved(tmp_path, "a.tsv", 'text\n"Hi," she said\n"Open\nclose"\n')
    assert list(read_texts(path, "text")) == ['"Hi," she said', '"Open', 'close"']
    with pytest.raises(MinitokError, match=r"b\.tsv, line 2: .*end in \.csv"):
        list(read_texts(saved(tmp_path, "b.tsv", 'text\n"a\nb"\n'), "text"))
    assert list(read_texts(saved(tmp_path, "b.csv", 'text\tid\n"a"\t1\n'), "text")) == ["a"]
    assert list(read_texts(saved(tmp_path, "c.tsv", '"text"\t"id"\n"a"\t1\n'), "text")) == ["a"]


LONG = "".join(f"line {number * 7919 % 10007}\n" for number in range(50_000)).encode()
BAD_FILES = {
    "a.jsonl": (
        '{"text": "a"}\n\n{"body": "b", "id": 1}',
        r"line 3: .*no field 'text'.*'body', 'id'",
    ),
    "null.jsonl": ('{"text": null}', "line 1: the text is None"),
    "cut.jsonl": ('{"text": "a"}\n{"text": "b', "line 2: this is not a whole JSON record"),
    "middle.jsonl": ('{"text": "a\n{"text": "b"}\n', "line 1: this is not a whole"),
    "cut.json": ('[\n{"text": "a"}\n', "line 3: this is not a whole"),
    "no comma.json": ('["a"\n"b"]', "line 2: this is not a whole"),
    "last comma.json": ('["a",\n]', "line 2: this is not a whole"),
    "nested.json": ('[\n["a"]]', "line 2: the text is .*not a string"),
    "late.txt": (LONG + b"\xff", "line 50001 is not valid utf-8"),
    "pointer.txt": ("version https://git-lfs.github.com/spec/v1", "git lfs pull"),
    "comma.json": ('[{"text": "a"},', "not a whole"),
    "deep.json": ("[" * 100_000, "not a whole"),
    "half.jsonl": ('{"text": "\\ud83e"}', "line 1: the text has a lone surrogate"),
    "gb.jsonl": ('{"text": "a"}\n{"text": "你好"}'.encode("gb18030"), "line 2 is not valid utf-8"),
    "odd.txt": ("a\nb".encode("utf-16")[:-1], "line 2 is not valid utf-16"),
    "cut.gz": (gzip.compress(LONG)[:-9000], r"after line \d+: it is cut short"),
    "sum.tar.gz": (gzip.compress(tarred({"a": LONG}))[:-4], "cut short"),
    "cut.tar": (tarred({"a": b"a", "b": b"b"})[:1024], "cut short"),
    "cut.zip": (zipped({"a": LONG})[:-30], "cut short"),
    "nested.zip": (zipped({"b.zip": zipped({"a": "a"})}), "zip inside an archive"),
    "empty.txt": ("", "holds no text"),
    "blank.jsonl": ("\n \n", "holds no text"),
    "empty.zip": (zipped({}), "holds no text"),
    "a.xlsx": (zipped({"[Content_Types].xml": "<a/>"}), "spreadsheet"),
    "a.doc": (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\0\0", "Word file"),
    "a.CSV": ("id;body\n1;a\n", r"no field 'text'.*\['id', 'body'\]"),
    "twice.csv": ("text,text\na,b\n", "two columns"),
    "cut.csv": ('id,text\n1,"a\nb', "line 3: this is not a whole row"),
    "comma.csv": ("id,text\n1,a\n2,b, c\n", "line 3: .*3 cells, and the header 2"),
    "short.csv": ("id,text\n1,a\n2", "line 3: .*1 cells"),
    "ansi.csv": ("text\ncafé\n".encode("cp1252"), "line 2 is not valid utf-8"),
    "cut.parquet": (parquet(text=["a"] * 9)[:-20], "cut short"),
    "a.parquet": (parquet(body=["a"]), r"no field 'text'.*\['body'\]"),
    "lists.parquet": (parquet(text=[["a"]]), "'text' holds list"),
    "half.json": ('[\n{"text": "\\ud83e!"}]', "line 2: the text has a lone surrogate, U.D83E"),
    "pdf.txt": (b"%PDF-1.7\n", "a PDF"),
    "a.png": (b"\x89PNG\r\n\x1a\n\0\0", "zero byte.*leave it out"),
}


@pytest.mark.parametrize("name", BAD_FILES)
def test_a_bad_file_is_named(name, tmp_path):
    data, message = BAD_FILES[name]
    with pytest.raises(MinitokError, match=f"{name}.*{message}"):
        list(read_texts(saved(tmp_path, name, data), "text"))


@pytest.mark.parametrize("packing", PACKINGS)
@pytest.mark.parametrize("text", ["B", "BZh9 is text", "]", "PK", PLAIN])
def test_a_files_name_need_not_say_how_it_is_packed(text, packing, tmp_path):
    for name in ["a", "a.txt", "a.gz", "a.zip"]:
        path = saved(tmp_path, name, PACKINGS[packing]("a.txt", text.encode()))
        assert "".join(read_texts(path)) == text


@pytest.mark.parametrize("packing", [".GZ", ".bz2", ".xz", ".zip", ".tar.gz"])
@pytest.mark.parametrize("is_named", [True, False])
def test_a_truncated_archive_beside_records_is_never_left_out(packing, is_named, tmp_path):
    saved(tmp_path, "a.jsonl", ROWS[0])
    data = PACKINGS[packing]("b.jsonl", "\n".join(ROWS).encode())
    for size in range(16, len(data), 7):
        saved(tmp_path, "b.jsonl" + packing if is_named else "b", data[:size])
        with pytest.raises(MinitokError):
            list(read_texts(tmp_path, "text"))


@pytest.mark.parametrize("at", [0, 1024, 2048])
@pytest.mark.parametrize("damage", [b"x", bytes(512)], ids=["changed", "zeroed"])
def test_a_damaged_header_is_not_the_end_of_a_tar(at, damage, tmp_path):
    data = bytearray(tarred({"a": b"1", "b": b"2", "c": b"3"}))
    data[at : at + len(damage)] = damage
    with pytest.raises(MinitokError, match=r"a\.tar.*damaged"):
        list(read_texts(saved(tmp_path, "a.tar", data)))


@pytest.mark.parametrize("compress", [gzip.compress, bz2.compress, lzma.compress])
def test_a_damaged_stream_is_not_the_end_of_a_file_of_several(compress, tmp_path):
    stream = compress(LONG)
    assert "".join(read_texts(saved(tmp_path, "a", stream * 2))).encode() == LONG * 2
    with pytest.raises(MinitokError, match="damaged"):
        list(read_texts(saved(tmp_path, "a", stream + b"?" + stream[1:] + stream * 20)))


def test_bad_arguments(tmp_path):
    path = saved(tmp_path, "a.jsonl", CONTENTS["a.jsonl"])
    for arguments, message in [
        ([path], r"field= and one of \['id', 'text'\]"),
        ([tmp_path / "none"], "Cannot read .*none"),
        ([[]], "holds no text"),
        ([3], "must be a list"),
        ([path, "text", "no such one"], "No encoding is called"),
    ]:
        with pytest.raises(MinitokError, match=message):
            list(read_texts(*arguments))


@pytest.mark.parametrize(("name", "form"), [("a.txt", "ok\n{}\n"), ("a.json", '["ok",\n"{}"]')])
def test_the_limit_on_a_record(name, form, tmp_path, monkeypatch):
    monkeypatch.setattr(lines, "LONGEST_RECORD", 100)
    assert len(list(read_texts(saved(tmp_path, name, form.format("a" * 98))))) == 2
    with pytest.raises(MinitokError, match="line 2: a record can have up to 100"):
        list(read_texts(saved(tmp_path, name, form.format("a" * 101))))


TRICKY = st.sampled_from(["NaN -Infinity", "\\ud83e", "\\🦀🦀", "}\ufeff{"])


@given(st.lists(st.text(min_size=1) | TRICKY, max_size=5), st.integers(1, 9), st.booleans())
def test_a_record_may_be_cut_anywhere_by_reading(tmp_path_factory, texts, chunk, is_array):
    records = [
        {"x": [True, -1.5e-9, math.nan, -math.inf, 10**30, "\udc00"], "text": text}
        for text in ["a", *texts]
    ]
    content = json.dumps(records) if is_array else "\n".join(map(json.dumps, records))
    path = saved(tmp_path_factory.getbasetemp(), "any.json", content)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(json_records, "CHUNK", chunk)
        assert list(read_texts(path, "text")) == ["a", *texts]


def test_memory_does_not_follow_the_size_of_the_file(tmp_path):
    path = saved(
        tmp_path, "a.json.gz", gzip.compress(json.dumps([{"text": "low " * 500}] * 5000).encode())
    )
    tracemalloc.start()
    size = sum(map(len, read_texts(path, "text")))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert size == 10_000_000 and peak < size / 5


def test_training_on_files_equals_the_references_and_a_bad_file_changes_nothing(tmp_path):
    files, expected = [str(saved(tmp_path, "a.txt", LONG))], byte_level([], 300, reference)
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    expected.train(files, reference.trainers.BpeTrainer(vocab_size=300, initial_alphabet=alphabet))
    tokenizer = byte_level([], 300)
    tokenizer.train(files, trainers.BpeTrainer(vocab_size=300, initial_alphabet=alphabet))
    assert json.loads(tokenizer.to_str())["model"] == json.loads(expected.to_str())["model"]
    before = tokenizer.to_str()
    with pytest.raises(MinitokError, match="line 2"):
        tokenizer.train(saved(tmp_path, "b.jsonl", '{"t": "a"}\n{'), field="t")
    assert tokenizer.to_str() == before


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_tokenizer_saved_by_a_windows_editor_loads(encoding, tmp_path):
    tokenizer = Tokenizer(models.WordLevel({"é": 0, "你": 1}))
    (tmp_path / "t.json").write_text(tokenizer.to_str(pretty=True), encoding, newline="\r\n")
    assert Tokenizer.from_file(tmp_path / "t.json").to_str() == tokenizer.to_str()


def test_a_vocabulary_is_read_as_its_mark_says_and_never_as_zero_bytes(tmp_path):
    path = saved(tmp_path, "vocab.txt", "[UNK]\n你\n".encode("utf-32"))
    assert models.WordPiece.read_file(path) == {"[UNK]": 0, "你": 1}
    assert models.WordPiece.read_file(saved(tmp_path, "vocab.txt", "\0\na\n")) == {"\0": 0, "a": 1}
    for data, message in [
        ("[UNK]\na\n".encode("utf-16-le"), "Save it as UTF-8"),
        ("[UNK]\né\n".encode("cp1252"), "line 2 is not UTF-8"),
        ("version https://git-lfs.github.com/spec/v1\nsize 9\n", "git lfs pull"),
    ]:
        with pytest.raises(MinitokError, match=message):
            models.WordPiece.read_file(saved(tmp_path, "vocab.txt", data))
