"""tokenizer.json: a tokenizer written as data, in the format of Hugging Face `tokenizers`."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from .added_ids import refuse_other_ids
from .saving import replace_file
from .tokenizer import Tokenizer, whole
from .vocabulary import Vocabulary

Json = dict[str, Any]


class Format(NamedTuple):
    """How one kind of stage is written in the file."""

    slot: str
    stage: Any  # a function, or a class
    entry: Json  # the stage's name in the file, and the options that must have just these values
    free: tuple[str, ...] = ()  # the options that may have any value
    read: Callable[[Json], Any] | None = None  # for a class: makes an instance from an entry
    write: Callable[[Any], Json] | None = None  # for a class: gives an instance's free options
    finish: Callable[[Tokenizer], Tokenizer] | None = None  # a last change to a loaded tokenizer


FORMATS: list[Format] = []


def add_formats(*formats: Format) -> tuple[Format, ...]:
    """Let `save` and `load` know these stages."""
    FORMATS.extend(formats)
    return formats


def write_stage(slot: str, stage: Any) -> Json | None:
    """The stage's entry in the file, or None for a stage that changes nothing."""
    for known in FORMATS:
        if known.slot == slot and known.stage in (stage, type(stage)):
            entry = known.entry | (known.write(stage) if known.write else {})
            return entry if entry["type"] else None
    name = getattr(stage, "__name__", type(stage).__name__)
    raise ValueError(f"Cannot save the {slot} {name}: it has no Format.")


# What a file means when it leaves one of these options out, as older files do.
DEFAULTS = {"use_regex": True, "split": True, "byte_fallback": False, "ignore_merges": False}
REMEDY = "Give load a stage of your own by keyword, or open the file with `tokenizers`."


def objections(known: Format, entry: Json) -> list[str]:
    """The options that the entry asks for, and that this format's stage does not obey."""
    asked = {option: DEFAULTS[option] for option in known.entry if option in DEFAULTS} | entry
    wrong = []
    for option, value in asked.items():
        meant = None if value == "" else value  # some files write None as ""
        if option not in known.free and (option, meant) not in known.entry.items():
            wrong.append(f"{option}={value!r:.60}")
    return wrong


def read_stage(slot: str, entry: Json | None) -> Any:
    """The stage that does just what the entry says. If several do, the newest format wins."""
    entry = entry or {"type": None}
    kind = entry.get("type", "model")  # older files give their model no type: try every model
    formats = [known for known in reversed(FORMATS) if known.slot == slot]
    if kind != slot:
        formats = [known for known in formats if known.entry["type"] == kind]
    if not formats:
        raise ValueError(f"This package has no {slot} of type {kind}. {REMEDY}")
    closest = min(formats, key=lambda known: len(objections(known, entry)))
    wrong = objections(closest, entry)
    if wrong:
        raise ValueError(f"This package has no {slot} {kind} with {', '.join(wrong)}. {REMEDY}")
    return closest.read(entry) if closest.read else closest.stage


SLOTS = ("added_tokens", "normalizer", "pre_tokenizer", "post_processor", "decoder", "model")


def save(tokenizer: Tokenizer, path: str | Path) -> None:
    """Write tokenizer.json. A stage that the file cannot describe is a ValueError."""
    content: Json = {slot: write_stage(slot, getattr(tokenizer, slot)) for slot in SLOTS}
    added = content["added_tokens"]["tokens"] if content["added_tokens"] else []
    content["added_tokens"] = added
    model = content["model"]
    if tokenizer.model is whole:  # any other model has these two in its own entry
        model.update(vocab=dict(tokenizer.vocabulary), unk_token=tokenizer.unk_token)
    written = set(dict(model["vocab"])) | {token["content"] for token in added}
    has_gaps = max(tokenizer.vocabulary.values(), default=-1) >= len(tokenizer.vocabulary)
    if has_gaps or not written.issuperset(tokenizer.vocabulary):  # or readers would give other ids
        if model["type"] == "Unigram":
            raise ValueError("Cannot save a token that has no score. Make it a special token.")
        model["vocab"] = dict(tokenizer.vocabulary)
    replace_file(path, json.dumps({"version": "1.0"} | content, ensure_ascii=False).encode())


def load(path: str | Path, **stages: Any) -> Tokenizer:
    """Read tokenizer.json, or refuse it. A stage given by keyword takes the place of the file's."""
    content = json.loads(Path(path).read_bytes())
    if not isinstance(content, dict) or not isinstance(content.get("model"), dict):
        raise ValueError(f"{path} is not a tokenizer.json: it has no model. Give that file.")
    for section in content:
        if content[section] and section not in ("version", *SLOTS):
            raise ValueError(f"This package cannot do the file's {section}. Set it to null.")
    added = content.get("added_tokens") or []
    content["added_tokens"] = {"type": "AddedTokens", "tokens": added} if added else None
    stages |= {slot: read_stage(slot, content.get(slot)) for slot in SLOTS if slot not in stages}
    steps = getattr(stages["normalizer"], "steps", [stages["normalizer"]])
    if steps not in ([], [str]) and any(token.get("normalized") for token in added):
        raise ValueError("This package has no added_tokens with normalized=True. Use `tokenizers`.")
    # A model knows its tokens. Only `whole`, which is a plain function, does not.
    vocab: Any = getattr(stages["model"], "vocab", content["model"].get("vocab"))
    unk_token = getattr(stages["model"], "unk_token", content["model"].get("unk_token"))
    ids = vocab | {token["content"]: token["id"] for token in added}
    if not all(isinstance(token_id, int) for token_id in ids.values()):
        raise ValueError(f"{path} has ids that are not whole numbers. Download it again.")
    refuse_other_ids(added, vocab)
    tokenizer = Tokenizer(Vocabulary(ids), unk_token, **stages)
    for known in FORMATS:
        if known.finish:
            tokenizer = known.finish(tokenizer)
    return tokenizer
