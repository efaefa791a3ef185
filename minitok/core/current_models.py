"""What it takes to load the tokenizer.json of Llama, Qwen, Mistral and Gemma."""

from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise

import regex

from .bpe import Pair, Word
from .byte_fallback import BYTE_TOKEN, FALLBACK_STEPS, FallbackBPE, mark_spaces
from .cache import SPELLINGS, CachedBPE, WordCache
from .chat import added_entries
from .cutting import join_stretches, label_stretches
from .decoding import run_decoders
from .files import REMEDY, Format, Json, add_formats, read_stage
from .formats import BYTE_LEVEL, FALLBACK_CHAIN, METASPACE, NO_EFFECT, SPLIT, bpe_format
from .oniguruma import compile_oniguruma, find_spans
from .real_models import TemplateAsRead, write_added
from .templates import AddedTokens, Template
from .tokenizer import Tokenizer, whole


@dataclass
class Split:
    """Chapter 6's `split` as a stage, with its options as the file writes them."""

    pattern: Json  # {"Regex": ...}, or {"String": ...} for plain text
    behavior: str  # such as "MergedWithNext"
    invert: bool = False  # whether the matches are the words, and the gaps the delimiters

    def compiled(self) -> regex.Pattern[str]:
        if "Regex" in self.pattern:
            return compile_oniguruma(self.pattern["Regex"])
        return regex.compile(regex.escape(self.pattern["String"]))

    def __call__(self, text: str) -> list[str]:
        stretches = label_stretches(find_spans(self.compiled(), text), len(text))
        if self.invert:
            stretches = [(start, end, not is_match) for start, end, is_match in stretches]
        behavior = self.behavior.replace("With", "_with_").lower()
        return [text[start:end] for start, end in join_stretches(stretches, behavior)]


def read_split(entry: Json) -> Split:
    """Compile the pattern at once, so that one which cannot be used is refused on loading."""
    stage = Split(entry["pattern"], entry["behavior"], entry.get("invert", False))
    stage.compiled()
    return stage


def spell_in_bytes(word: str) -> list[str]:
    """`ByteLevel` with no pattern of its own: write the word in stand-ins, and leave it whole."""
    return whole(SPELLINGS[word])


class WholeWordBPE(CachedBPE):
    """BPE with `ignore_merges`: a word that has an id is not merged at all."""

    def __call__(self, word: str) -> Word:
        return (word,) if word in self.vocab else self.cache[word]


def read_steps(entry: Json) -> Template:
    """`ByteLevel` after the model is only about offsets. The ids depend on the template, if any."""
    steps = [step for step in entry.get("processors", []) if step["type"] != "ByteLevel"]
    if len(steps) > 1:
        raise ValueError(f"This package has no post_processor with two templates. {REMEDY}")
    if not steps:
        return TemplateAsRead([("$A", 0)], [("$A", 0), ("$B", 1)], {}, entry)
    template = read_stage("post_processor", steps[0])
    return TemplateAsRead(template.single, template.pair, template.special, entry)


SPLIT_OPTIONS = ("pattern", "behavior", "invert")
ONLY_SPELLING = BYTE_LEVEL | {"use_regex": False}
IN_TURN = {"type": "Sequence"}
BYTE_LEVEL_FORMATS = add_formats(
    Format("pre_tokenizer", Split, entry=SPLIT, free=SPLIT_OPTIONS, read=read_split, write=vars),
    Format("pre_tokenizer", spell_in_bytes, entry=ONLY_SPELLING, free=("trim_offsets",)),
    bpe_format(WholeWordBPE, byte_fallback=False, ignore_merges=True),
    Format("post_processor", TemplateAsRead, entry=BYTE_LEVEL, free=NO_EFFECT, read=read_steps),
    Format("post_processor", TemplateAsRead, entry=IN_TURN, free=("processors",), read=read_steps),
)


def safe_cuts(text: str, neighbours: set[str]) -> list[str]:
    """Cut between any two characters that are not neighbours in some token."""
    cuts = [at for at in range(1, len(text)) if text[at - 1 : at + 1] not in neighbours]
    return [text[start:end] for start, end in pairwise([0, *cuts, len(text)]) if start < end]


class LongTextBPE(FallbackBPE):
    """BPE with byte fallback, for a whole text as one word. It merges each safe part by itself."""

    def __init__(self, vocab: dict[str, int], merges: list[Pair], unk_token: str | None = None):
        super().__init__(vocab, merges, unk_token)
        if any(BYTE_TOKEN.fullmatch(token) for merge in merges for token in merge):
            raise ValueError(f"This package has no model that merges byte tokens. {REMEDY}")
        self.neighbours = {token[at : at + 2] for token in vocab for at in range(len(token) - 1)}
        self.cache = WordCache(partial(FallbackBPE.__call__, self))

    def __call__(self, text: str) -> Word:
        tokens: list[str] = []
        for part in safe_cuts(text, self.neighbours):
            for token in self.cache[part]:
                is_repeat = tokens[-1:] == [token]
                if not (is_repeat and token == self.unk_token):  # the file's `fuse_unk`
                    tokens.append(token)
        return tuple(tokens)


def prepend_mark(text: str) -> str:
    """Put a ▁ in front of any text but the empty one."""
    return "▁" + text if text else ""


def replace_spaces(text: str) -> str:
    """Write each space as a ▁."""
    return text.replace(" ", "▁")


@dataclass
class Metaspace:
    """Mark the spaces, and leave the text whole."""

    prepend_scheme: str  # which parts get a ▁ in front: "always", "never" or "first"

    def __call__(self, text: str) -> list[str]:
        return whole(mark_spaces(text) if self.prepend_scheme == "always" else replace_spaces(text))


class SpaceFirst(AddedTokens):
    """For "first". Only this stage sees where the text starts, so it puts the space there."""

    def __call__(self, text: str) -> list[tuple[str, bool]]:
        parts = super().__call__(text)
        first, is_added = parts[0] if parts else ("", False)
        if first and not is_added and not first.startswith((" ", "▁")):
            parts[0] = (" " + first, False)
        return parts


def with_space_first(tokenizer: Tokenizer) -> Tokenizer:
    """Give a tokenizer whose `Metaspace` says "first" the stage that goes with it."""
    is_first = tokenizer.pre_tokenizer == Metaspace("first")
    is_in_sequence = Metaspace("first") in getattr(tokenizer.pre_tokenizer, "steps", [])
    if is_in_sequence or (is_first and tokenizer.normalizer is not str):
        raise ValueError(f'This package has no Metaspace "first" beside other steps. {REMEDY}')
    if not is_first:
        return tokenizer
    return replace(tokenizer, added_tokens=SpaceFirst(added_entries(tokenizer)))


def join_keeping_space(tokens: list[str]) -> str:
    """Chapter 5's decoder without its last step, for a tokenizer that puts no ▁ in front."""
    steps = list(FALLBACK_STEPS.values())[:-1]
    return "".join(run_decoders(tokens, steps))


REPLACE_SPACES = {"type": "Replace", "pattern": {"String": " "}, "content": "▁"}
FALLBACK_FORMATS = add_formats(
    bpe_format(LongTextBPE, byte_fallback=True, fuse_unk=True),
    Format("normalizer", prepend_mark, entry={"type": "Prepend", "prepend": "▁"}),
    Format("normalizer", replace_spaces, entry=REPLACE_SPACES),
    Format(
        "pre_tokenizer",
        Metaspace,
        entry=METASPACE | {"split": False},
        free=("prepend_scheme",),
        read=lambda entry: Metaspace(entry.get("prepend_scheme", "always")),
        write=vars,
        finish=with_space_first,
    ),
    Format("added_tokens", SpaceFirst, entry={"type": "SpaceFirst"}, write=write_added),
    Format("decoder", join_keeping_space, entry=IN_TURN | {"decoders": FALLBACK_CHAIN[:-1]}),
)
