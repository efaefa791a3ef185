"""The core stands alone, is all in use, and as the learner's package gives real ids."""

import ast
import json
import shutil
import subprocess
import sys
import venv
from pathlib import Path

import pytest
import regex
import tokenizers as reference

from minitok import core
from minitok.course import quiet_transformers, real_model, texts
from minitok.course.assets.model_files import HUB_MODELS
from minitok.course.building.assembling import assemble
from minitok.course.building.in_memory import importable
from minitok.course.building.judging import first_failure
from minitok.course.building.manifest import built, core_files
from minitok.course.chapters import CHAPTERS
from minitok.course.command_line import main
from tests.learner import functions_in, lay_out, python, with_body
from tests.support import HARD_TEXTS, ROOT, hub_file, language_model_files, random_texts

LAST = len(CHAPTERS) - 1
WHOLE = ["GPT-2", "RoBERTa", "BERT", "SmolLM2"]


def test_it_imports_only_itself_regex_and_the_standard_library():
    for source in core_files().values():
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.Import | ast.ImportFrom) and getattr(node, "level", 0) != 1:
                module = getattr(node, "module", node.names[0].name)
                assert module.split(".")[0] in {*sys.stdlib_module_names, "regex"}


@pytest.mark.parametrize("body", ["raise RuntimeError", "return None"])
@pytest.mark.parametrize("chapter", range(1, LAST + 1))
def test_with_any_one_function_broken_its_chapters_tests_fail(chapter, body):
    files, unnoticed = assemble([], chapter), []
    with importable(files):
        assert first_failure(chapter) is None
    for file in {each.file for each in built().values() if each.chapter == chapter}:
        source = files[file]
        for name, _ in functions_in(source):
            if built()[name.split(".")[0]].chapter == chapter:
                with importable(files | {file: with_body(source, name, body)}):
                    try:
                        unnoticed += [name] * (first_failure(chapter) is None)
                    except (RuntimeError, TypeError, AttributeError):
                        continue  # the tests cannot even import it
    assert unnoticed == []


@pytest.fixture(scope="module")
def solved(tmp_path_factory):
    """A course with every exercise answered, and what `package` and `build` make of it."""
    course = lay_out(tmp_path_factory.mktemp("solved"))
    shutil.copytree(ROOT / "solutions", course / "exercises", dirs_exist_ok=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(course)
        assert main(["package", "mine"]) == main(["build", "copy"]) == 0
    return course


@pytest.mark.parametrize(
    ("folder", "package", "loading"),
    [
        ("mine", "mine", "import mine; gpt2 = mine.load"),
        ("copy", "minitok/core", "import minitok; gpt2 = minitok.Tokenizer.from_file"),
    ],
)
@pytest.mark.slow
def test_gpt2_needs_the_learners_functions(solved, tmp_path, folder, package, loading):
    program = f"import sys; {loading}(sys.argv[1]); print(gpt2.decode(gpt2.encode('a cat').ids))"
    arguments = "-c", program, hub_file(HUB_MODELS["GPT-2"])
    shutil.copytree(solved / folder, tmp_path, dirs_exist_ok=True)
    assert python(*arguments, cwd=tmp_path).stdout == "a cat\n"
    for name in ("apply_merges", "to_stand_ins", "decode_byte_level"):
        source = (path := tmp_path / package / built()[name].file).read_text("utf-8")
        path.write_text(with_body(source, name, f"raise RuntimeError({name!r})"), "utf-8")
        assert f"RuntimeError: {name}" in python(*arguments, cwd=tmp_path).stderr
        path.write_text(source, "utf-8")


ENCODE = """
import importlib.util, json, mine, sys
assert not importlib.util.find_spec("minitok") and "site-packages" in mine.__file__
tokenizer = mine.load(sys.argv[1])
tokenizer.model.drop_unknown = True
print([tokenizer.encode(text).ids for text in json.load(open("texts.json"))])
"""


@pytest.fixture(scope="module")
def installed(solved, tmp_path_factory):
    """A Python that has the solved package and `regex`, and nothing else."""
    tmp_path = tmp_path_factory.mktemp("installed")
    venv.create(tmp_path / "clean")
    program = next((tmp_path / "clean").glob("*/python" + ".exe" * (sys.platform == "win32")))
    wheel = python(
        "-m", "pip", "wheel", "--no-build-isolation", "--no-deps", ".", cwd=solved / "mine"
    )
    assert wheel.returncode == 0, wheel.stderr
    options = "--python", program, "install", "--no-deps", *solved.glob("mine/*.whl")
    assert python("-m", "pip", *options, cwd=tmp_path).returncode == 0
    (site,) = tmp_path.glob("clean/**/site-packages")
    shutil.copytree(Path(regex.__file__).parent, site / "regex")  # so that it needs no network
    return program


@pytest.mark.slow
def test_installed_by_itself_it_gives_the_references_ids(installed, tmp_path):
    samples = [*HARD_TEXTS, "\n".join(texts.addresses(1880, 1899))[:1_000_000]]
    (tmp_path / "texts.json").write_text(json.dumps(samples), "utf-8")
    for path in [hub_file(HUB_MODELS[model]) for model in WHOLE]:
        theirs = reference.Tokenizer.from_file(str(path))
        run = python("-Ic", ENCODE, path, cwd=tmp_path, program=installed)
        assert run.returncode == 0, run.stderr
        for text, ids in zip(samples, json.loads(run.stdout), strict=True):
            assert ids == theirs.encode(text).ids, text[:80]


TALK = r"""
import importlib.util, json, mine, sys
assert not importlib.util.find_spec("minitok")
tokenizer, messages = mine.load(sys.argv[1]), json.loads(sys.argv[2])

def scores(ids):  # the model runs in the test's process, which has NumPy
    print(json.dumps(ids), flush=True)
    return json.loads(input())

prompt, _ = mine.encode_chat(tokenizer, messages, add_generation_prompt=True)
print(json.dumps({
    "prompt": prompt,
    "chat": "".join(mine.generate(tokenizer, scores, prompt)),
    "healed": "".join(mine.generate(tokenizer, scores, "The capital of France is Par", stop=".")),
    "forced": "".join(mine.generate(tokenizer, scores, prompt, r'\{"city": "[A-Za-z]+"\}')),
}))
"""


@pytest.mark.slow
def test_installed_by_itself_it_drives_the_real_model(installed):
    language_model_files()
    messages = [
        {"role": "system", "content": "You are a helpful assistant."},
        {"role": "user", "content": "What is the capital of France?"},
        {"role": "assistant", "content": "The capital of France is Paris."},
        {"role": "user", "content": "And of Italy?"},
    ]
    model = real_model()
    command = [installed, "-Ic", TALK, hub_file(HUB_MODELS["SmolLM2"]), json.dumps(messages)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as run:
        while isinstance(said := json.loads(run.stdout.readline()), list):
            print(json.dumps(model(said).tolist()), file=run.stdin, flush=True)
    theirs = quiet_transformers().AutoTokenizer.from_pretrained(HUB_MODELS["SmolLM2"])
    assert said == {
        "prompt": theirs.apply_chat_template(messages, add_generation_prompt=True)["input_ids"],
        "chat": "The capital of Italy is Rome.",
        "healed": "is",
        "forced": '{"city": "Rome"}',
    }


@pytest.mark.parametrize("model", WHOLE)
def test_random_texts_and_decoding_agree_with_the_reference(model):
    path = hub_file(HUB_MODELS[model])
    ours, theirs = core.load(path), reference.Tokenizer.from_file(str(path))
    ours.model.drop_unknown = True  # as the reference does, since SmolLM2 lacks some bytes
    for text in random_texts(300):
        assert (ids := ours.encode(text).ids) == theirs.encode(text).ids, text
        assert ours.decode(ids) == theirs.decode(ids, skip_special_tokens=False), text


def test_t5_is_refused_unless_nfkc_is_asked_for():
    with pytest.raises(ValueError, match="Precompiled"):
        core.load(path := hub_file(HUB_MODELS["T5"]))
    ours = core.load(path, normalizer=core.cleaning.nfkc)
    theirs = reference.Tokenizer.from_file(str(path))
    for text in [*texts.english().splitlines(), "ﬁsh ½ <extra_id_0> 你好"]:
        assert ours.encode(text).ids == theirs.encode(text).ids
    assert ours.encode("a\u200bb").ids != theirs.encode("a\u200bb").ids
