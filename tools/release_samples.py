"""Store one of everything that users can store: release_samples.py FOLDER.

`tools.releases` runs this with a released minitok, so that later ones can be tested on its files.
"""

import json
import pickle
import sys
from collections.abc import Iterator
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import minitok
from minitok import PreTrainedTokenizer, Tokenizer, Vocabulary, core
from minitok.course import texts
from minitok.course.command_line import main

CORPUS = [texts.english()[:1500], texts.chinese()[:60]]
SAMPLES = ["The water is low.", "  Café 1823\t你好 🦀\n", "unwatered <s>[UNK]", CORPUS[1][:12]]
CHAT_TEMPLATE = "{% for each in messages %}<s>{{ each.role }}: {{ each.content }}{% endfor %}"
# For each use of an object, which is called `it`, the objects to pickle and try it on.
OBJECTS = {
    "it.normalize_str(' Café, aa')": [
        "normalizers.Sequence([normalizers.NFD(), normalizers.StripAccents()])",
        "normalizers.Replace(Regex('a+'), 'b')",
        "normalizers.BertNormalizer()",
    ],
    "it.pre_tokenize_str('Café, 12 你好')": [
        "pre_tokenizers.Split(Regex('[0-9]'), 'isolated')",
        "pre_tokenizers.Sequence([pre_tokenizers.Digits(), pre_tokenizers.Metaspace()])",
    ],
    "it.decode(['▁a', '<0x41>'])": [
        "decoders.Sequence([decoders.ByteFallback(), decoders.Metaspace()])",
    ],
    "it.num_special_tokens_to_add(True)": [
        "processors.TemplateProcessing('<s> $A', '<s> $A $B:1', [('<s>', 0)])",
        "processors.RobertaProcessing(('</s>', 1), ('<s>', 0))",
    ],
    "it.vocab_size": ["trainers.BpeTrainer(vocab_size=9)", "trainers.UnigramTrainer(vocab_size=9)"],
    "it.content, it.lstrip": ["AddedToken('<s>', lstrip=True)"],
    "dict(it)": ["Vocabulary({'a': 0, '你': 1})", "pretrained(['low', 'water'], padding=True)"],
    "it.step(padded, 70)": ["decoders.DecodeStream()"],
    "it.encode('ab').ids": ["CharTokenizer({'[UNK]': 0, 'a': 1})", "padded"],
    "it.ids, it.offsets, it.attention_mask, [each.ids for each in it.overflowing]": [
        "padded.encode('low')",
        "padded.encode('The water is low, and it is late.')",
    ],
    "it('low')['input_ids'], it.pad_token, it.chat_template": ["pretrained"],
}


def tokenizers() -> Iterator[tuple[str, core.Tokenizer]]:
    yield "characters", core.character_tokenizer(CORPUS)
    yield "word_level", core.word_tokenizer(CORPUS, 80)
    yield "bpe", core.bpe_tokenizer(CORPUS, 130)
    yield "byte_level", core.byte_level_tokenizer(CORPUS, 300)
    yield "byte_fallback", core.fallback_tokenizer(CORPUS, 380)
    yield "wordpiece", core.wordpiece_tokenizer(CORPUS, 160)
    yield "unigram", core.unigram_tokenizer(CORPUS, 130)
    trained = core.train(CORPUS, 300, ["<s>"], normalizer=core.cleaning.nfkc)
    yield "template", core.with_template(trained, "<s> $A </s>")


def save_ids(tokenizer: Any, path: Path) -> None:
    """For each sample, a line with its text, its ids, and the text that they decode to."""
    lines = []
    for text in SAMPLES:
        ids = tokenizer.encode(text).ids
        lines.append(json.dumps([text, ids, tokenizer.decode(ids)], ensure_ascii=False))
    path.write_text("[\n" + ",\n".join(lines) + "\n]\n", "utf-8", newline="\n")


def save_tokenizers(folder: Path) -> None:
    """Save each tokenizer twice: by the core in FOLDER/core, and by the library in FOLDER."""
    (folder / "core").mkdir(parents=True)
    for name, tokenizer in tokenizers():
        core.save(tokenizer, folder / "core" / f"{name}.json")
        save_ids(tokenizer, folder / "core" / f"{name}.ids.json")
        (folder / "core" / f"{name}.pickle").write_bytes(pickle.dumps(tokenizer))
        in_library = Tokenizer.from_file(folder / "core" / f"{name}.json")
        in_library.save(folder / f"{name}.json", pretty=False)
        save_ids(in_library, folder / f"{name}.ids.json")
    core.character_tokenizer(CORPUS).vocabulary.save(folder / "core" / "vocabulary.json")


def save_library_objects(folder: Path) -> None:
    """Pickle each saved tokenizer and the OBJECTS, and save a vocabulary and a whole folder."""
    for path in folder.glob("*.ids.json"):
        tokenizer = Tokenizer.from_file(folder / path.name.replace(".ids", ""))
        tokenizer.decode(tokenizer.encode(SAMPLES[0]).ids)  # so that it has filled its caches
        (folder / path.name.replace(".ids.json", ".pickle")).write_bytes(pickle.dumps(tokenizer))
    padded = Tokenizer.from_file(folder / "byte_level.json")
    pretrained = PreTrainedTokenizer(
        tokenizer_object=Tokenizer.from_file(folder / "byte_level.json"),
        pad_token="<s>",
        chat_template=CHAT_TEMPLATE,
    )
    pretrained.save_pretrained(folder / "pretrained")
    Vocabulary(padded.get_vocab()).save(folder / "vocabulary.json")
    padded.enable_padding(length=8, direction="left")
    padded.enable_truncation(8)
    names = vars(minitok) | {"padded": padded, "pretrained": pretrained}
    pickles = []
    for use, expressions in OBJECTS.items():
        for expression in expressions:
            pickled = pickle.dumps(eval(expression, names))
            pickles.append((pickled, use, eval(use, names | {"it": eval(expression, names)})))
    (folder / "objects.pickle").write_bytes(pickle.dumps(pickles))


def without_outputs(path: Path) -> bytes:
    notebook = json.loads(path.read_bytes())
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            cell.update(outputs=[], execution_count=None)
    return json.dumps(notebook, ensure_ascii=False).encode()


def save_courses(path: Path) -> None:
    """Zip the whole course, and a short one in Chinese that has a learner's package in it."""
    with TemporaryDirectory() as name, chdir(name), ZipFile(path, "w", ZIP_DEFLATED) as archive:
        main(["start", "whole", "--no-launch"])
        main(["start", "short", "--no-launch", "--chapters=1-2", "--without=2.3", "--language=zh"])
        with chdir("short"):
            main(["package", "mine", "--through=1"])
        for file in sorted(Path().rglob("*.*")):
            if file.suffix == ".ipynb":
                archive.writestr(file.as_posix(), without_outputs(file))
            elif file.parent.name != "docs":
                archive.write(file)


if __name__ == "__main__":
    save_tokenizers(Path(sys.argv[1]))
    save_library_objects(Path(sys.argv[1]))
    save_courses(Path(sys.argv[1], "courses.zip"))
