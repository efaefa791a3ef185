"""For `minitok build`: a copy of all of minitok whose core has the learner's code in it."""

import shutil
import subprocess
import sys
from pathlib import Path

import minitok
from minitok.course.building.assembling import assemble
from minitok.course.building.gathering import Gathered
from minitok.course.chapters import CHAPTERS
from minitok.course.notebooks.hashes import files_hash
from minitok.errors import MinitokError

PACKAGE = Path(minitok.__file__).resolve().parent
STAMP = ".built"  # holds the copy's hash, so that a later build can tell that it is unedited
TRIAL = """
from minitok import Tokenizer, decoders, models, pre_tokenizers, trainers
tokenizer = Tokenizer(models.BPE())
tokenizer.pre_tokenizer, tokenizer.decoder = pre_tokenizers.ByteLevel(), decoders.ByteLevel()
trainer = trainers.BpeTrainer(vocab_size=270)
tokenizer.train_from_iterator(["The low tide, the lower tide and the newest one"], trainer)
encoding = tokenizer.encode("The lowest tide: caf\\xe9, \\u4f60\\u597d!")
print(ascii([encoding.ids, encoding.offsets, tokenizer.decode(encoding.ids)]))
"""


def copy_hash(package: Path) -> str:
    return files_hash(package, (path for path in package.rglob("*") if path.name != STAMP))


def require_safe_to_replace(target: Path) -> None:
    if target.is_relative_to(PACKAGE) or PACKAGE.is_relative_to(target):
        raise MinitokError(f"{target} would overlap the original package. Name another folder.")
    stamp = target / STAMP
    is_as_built = stamp.is_file() and stamp.read_text("utf-8") == copy_hash(target)
    if target.exists() and not is_as_built:
        raise MinitokError(
            f"{target} holds files that an earlier build did not write, or that were edited since. "
            "Move it away, or name another folder."
        )


def write_copy(target: Path, found: Gathered) -> None:
    shutil.copytree(PACKAGE, target, ignore=shutil.ignore_patterns("__pycache__"))
    for file, source in assemble(found.answers.values(), len(CHAPTERS)).items():
        (target / "core" / file).write_text(source, "utf-8", newline="\n")
    # Turn the fast pipeline off, since it would not call the learner's code.
    source = (target / "tokenizer.py").read_text("utf-8")
    plain = source.replace("    fast: bool = True\n", "    fast: bool = False\n")
    (target / "tokenizer.py").write_text(plain, "utf-8", newline="\n")


def run_trial(folder: Path) -> str:
    """Train, encode and decode with the package in this folder, in a Python of its own."""
    program = f"import sys; sys.path.insert(0, {str(folder)!r})\n{TRIAL}"
    try:
        run = subprocess.run([sys.executable, "-Bc", program], capture_output=True, timeout=120)
    except subprocess.TimeoutExpired:
        return "It did not finish in two minutes."
    return (run.stderr if run.returncode else run.stdout).decode("utf-8", errors="replace")
