"""The files that `transformers` keeps beside tokenizer.json."""

import logging
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from minitok.errors import MinitokError
from minitok.files.hub import CONFIG
from minitok.pretrained.chat_templates import checked_templates
from minitok.pretrained.keys import HARMLESS, SETTINGS, is_token_name
from minitok.pretrained.stage_options import FROM_CONFIG, obey
from minitok.shared.added_tokens import AddedToken
from minitok.shared.arguments import describe
from minitok.shared.json_files import (
    FilePath,
    as_path,
    read_json,
    read_text,
    write_json,
    write_text,
)
from minitok.tokenizer import Tokenizer

logger = logging.getLogger("minitok")

TEMPLATE, TEMPLATES = "chat_template.jinja", "additional_chat_templates"
OLDER_FILES = ("special_tokens_map.json", "added_tokens.json")
OTHER_FILES = (*OLDER_FILES, TEMPLATE, f"{TEMPLATES}/tool_use.jinja", f"{TEMPLATES}/rag.jinja")
GENERIC_CLASSES = ("PreTrainedTokenizerFast", "TokenizersBackend")
# minitok always writes these, so they tell its configs from others.
ALWAYS_WRITTEN = {"additional_special_tokens", "model_input_names", "truncation_side"}
# What the classes of `transformers` assume where the settings are silent.
PADS_ON_THE_LEFT = ("CodeLlama", "Cohere", "Ergo", "Gemma", "Llama", "Siglip2", "XLNet")
USUAL_TOKENS = {
    "bos_token": ["<s>", "<|endoftext|>"],
    "eos_token": ["</s>", "<|endoftext|>"],
    "unk_token": ["<unk>", "[UNK]", "<|endoftext|>"],
    "sep_token": ["[SEP]"],
    "pad_token": ["<pad>", "[PAD]"],
    "cls_token": ["[CLS]"],
    "mask_token": ["<mask>", "[MASK]"],
}


def read_object(path: Path) -> dict[str, Any]:
    content = read_json(path) if path.is_file() else {}
    if not isinstance(content, dict):
        raise MinitokError(f"{path} must hold a JSON object. Save or download it again.")
    return content


def read_settings(folder: Path, tokenizer: Tokenizer, given: Mapping[str, Any]) -> dict[str, Any]:
    """Read the folder's settings into keywords for `PreTrainedTokenizer`. The `given` ones win.

    A setting that is an option of a stage is not returned, but applied to `tokenizer`.
    """
    saved = read_object(folder / CONFIG)
    kind = str(saved.get("tokenizer_class")).removesuffix("TokenizerFast").removesuffix("Tokenizer")
    is_generic = saved.get("tokenizer_class") in GENERIC_CLASSES
    if "added_tokens_decoder" not in saved and not (is_generic and saved.keys() >= ALWAYS_WRITTEN):
        names, added = (read_object(folder / file) for file in OLDER_FILES)
        known = tokenizer.get_vocab()
        new = {at: token for token, at in added.items() if known.get(token) != at}
        saved |= names | {"added_tokens_decoder": new}
    if templates := {name: read_template(path) for name, path in template_paths(folder).items()}:
        only_default = list(templates) == ["default"]
        saved["chat_template"] = templates["default"] if only_default else templates
    saved = {key: value for key, value in saved.items() if key not in given}
    if not is_generic:
        saved = usual_settings(tokenizer, kind) | saved
    settings = {}
    unknown = []
    for key, value in saved.items():
        if key in FROM_CONFIG:
            if not is_generic:  # a generic class takes tokenizer.json as it is
                obey(tokenizer, key, value)
        elif key in SETTINGS or (is_token_name(key) and isinstance(value, str | dict)):
            settings[key] = value
        elif key not in HARMLESS and value is not None:
            unknown.append(key)
    if unknown:
        logger.warning(
            f"{CONFIG} has {', '.join(unknown)}, which minitok does not act on. It goes by "
            "tokenizer.json, which holds their effect unless the config was edited by hand."
        )
    return {key: value for key, value in settings.items() if value is not None} | dict(given)


def template_paths(folder: Path) -> dict[str, Path]:
    paths = {"default": folder / TEMPLATE} | {
        path.stem: path for path in sorted(folder.glob(f"{TEMPLATES}/[!.]*.jinja"))
    }
    return {name: path for name, path in paths.items() if path.exists()}


def read_template(path: Path) -> str:
    return read_text(path).replace("\r\n", "\n")


def usual_settings(tokenizer: Tokenizer, kind: str) -> dict[str, Any]:
    """The defaults that a `transformers` class of this kind, such as "Llama", would assume."""
    special = {
        token.content for token in tokenizer.get_added_tokens_decoder().values() if token.special
    }
    settings: dict[str, Any] = {
        role: next((token for token in usual if token in special), None)
        for role, usual in USUAL_TOKENS.items()
    }
    if settings["sep_token"]:
        settings["model_input_names"] = ["input_ids", "token_type_ids", "attention_mask"]
    elif special >= {"<s>", "</s>", "<mask>"}:  # RoBERTa and its family
        settings |= {"cls_token": "<s>", "sep_token": "</s>"}
    return settings | {"padding_side": "left" if kind in PADS_ON_THE_LEFT else None}


def read_token(token: Any) -> Any:
    """A token as the files write it: its text alone, or a dict with its options."""
    if not isinstance(token, Mapping):
        return token
    try:
        return AddedToken(**{key: token[key] for key in token if key != "__type"})
    except TypeError:
        raise MinitokError(f"{describe(token)} is not an added token. Mend the file.") from None


def add_numbered(tokenizer: Tokenizer, tokens: Mapping[Any, Any]) -> None:
    """Add the tokens of `added_tokens_decoder`, and check that each gets the id stated for it."""
    if not isinstance(tokens, Mapping) or not all(str(at).isdecimal() for at in tokens):
        raise MinitokError("added_tokens_decoder must be a dict from id to token. Mend it.")
    numbered = {int(at): read_token(tokens[at]) for at in sorted(tokens, key=int)}
    tokenizer.add_tokens(numbered.values())
    for stated, token in numbered.items():
        if str(token) and (found := tokenizer.token_to_id(str(token))) != stated:
            raise MinitokError(
                f"added_tokens_decoder or added_tokens.json gives {str(token)!r} id {stated}, but "
                f"with tokenizer.json it has id {found}. Use files that were saved together."
            )


def require_no_other_templates(folder: Path, named: Mapping[str, str]) -> None:
    """Refuse a folder with a template file that would be loaded by mistake, or lost."""
    for name, path in template_paths(folder).items():
        if name not in named:
            raise MinitokError(
                f"{path} would be loaded as this tokenizer's chat template, which it is not. "
                "Nothing was saved. Move that file away, or save in another folder."
            )
        text = read_template(path)
        if text != named[name].replace("\r\n", "\n") and text != saved_template(folder, name):
            raise MinitokError(
                f"{path} holds another chat template, which saving would overwrite. Nothing was "
                "saved. Move that file away, or save in another folder."
            )


def saved_template(folder: Path, name: str) -> str:
    """The template that an earlier save wrote under this name. The config has a copy of each."""
    saved = checked_templates(read_object(folder / CONFIG).get("chat_template")) or {}
    named: dict[str, str] = {"default": saved} if isinstance(saved, str) else saved
    return named.get(name, "").replace("\r\n", "\n")


def write_pretrained(
    folder: FilePath, tokenizer: Tokenizer, settings: Mapping[str, Any]
) -> tuple[str, ...]:
    root = as_path(folder)
    templates = settings["chat_template"] or {}
    named = {"default": templates} if isinstance(templates, str) else templates
    texts = {
        root / (TEMPLATE if name == "default" else f"{TEMPLATES}/{name}.jinja"): text
        for name, text in named.items()
    }
    config = {key: value for key, value in settings.items() if value is not None}
    if templates and not isinstance(templates, str):
        config["chat_template"] = [{"name": name, "template": named[name]} for name in named]
    try:
        require_no_other_templates(root, named)
        if any((root / file).exists() for file in OLDER_FILES):
            config["added_tokens_decoder"] = {}  # with this key, no reader opens the older files
        for each in {root, *(path.parent for path in texts)}:
            each.mkdir(parents=True, exist_ok=True)
        tokenizer.save(root / "tokenizer.json")
        write_json(root / CONFIG, {"tokenizer_class": GENERIC_CLASSES[0]} | config)
        for path, text in texts.items():
            write_text(path, text)
    except OSError as error:
        raise MinitokError(
            f"Cannot save in the folder {folder}: {error.strerror}. Name another."
        ) from error
    return tuple(map(str, [root / "tokenizer.json", root / CONFIG, *texts]))
