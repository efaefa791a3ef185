"""Chapter 6: what normalizers and pre-tokenizers do to a text, as each is switched on and off."""

import unicodedata
from collections.abc import Callable
from functools import partial
from typing import Any

from minitok import Regex, pre_tokenizers
from minitok.core import cleaning, cutting
from minitok.core.bpe import Pair, apply_merges, rank_merges, starting_vocabulary
from minitok.core.byte_level import to_stand_ins
from minitok.core.oniguruma import find_spans
from minitok.core.spans import Span
from minitok.core.words import count_words
from minitok.course import texts
from minitok.course.display.markup import Html, code, counted, join, line, notice, table
from minitok.course.display.tokens import draw_token
from minitok.course.translation.language import say
from minitok.course.widgets.controls import checkbox, choice, row, text_box
from minitok.course.widgets.panel import Panel
from minitok.fast.bpe_training import train_bpe_fast
from minitok.shared.patterns import compile_pattern

PRE_TOKENIZERS = {
    "Whitespace": pre_tokenizers.Whitespace(),
    "WhitespaceSplit": pre_tokenizers.WhitespaceSplit(),
    "BertPreTokenizer": pre_tokenizers.BertPreTokenizer(),
    "Punctuation": pre_tokenizers.Punctuation(),
    "Digits": pre_tokenizers.Digits(individual_digits=True),
    "Metaspace": pre_tokenizers.Metaspace(),
    "ByteLevel": pre_tokenizers.ByteLevel(add_prefix_space=False),
}
MERGE_COUNT = 600


def learned_ranks(
    normalize: Callable[[str], str], pre_tokenize: Callable[[str], list[str]]
) -> dict[Pair, int]:
    """The merges that BPE learns from the sample texts, with these two stages."""
    counts = count_words(
        map(normalize, (texts.english() + texts.chinese()).splitlines()), pre_tokenize
    )
    start = starting_vocabulary(counts)
    _, merges = train_bpe_fast(counts, start, len(start) + MERGE_COUNT)
    return rank_merges(merges)


def has_false_digits(text: str) -> bool:
    """Whether a byte of some character that is not ASCII has a stand-in that counts as a digit."""
    return any(each.isnumeric() and not each.isascii() for each in to_stand_ins(text))


def cutting_viewer(
    text: str,
    lowercase: Callable[[str], str] = cleaning.lowercase,
    strip_marks: Callable[[str], str] = cleaning.strip_marks,
    join_stretches: Callable[..., list[Span]] = cutting.join_stretches,
    cut_in_turn: Callable[..., list[str]] = cutting.cut_in_turn,
) -> Panel:
    """The text after each step that is on, and the tokens of a BPE that is trained with them."""
    ranks_for: dict[tuple[object, ...], dict[Pair, int]] = {}  # so that typing does not train again

    def split(text: str, pattern: str, behavior: str, invert: bool) -> list[str]:
        matches = find_spans(compile_pattern(Regex(pattern)), text)
        labelled = cutting.label_stretches(matches, len(text))
        stretches = [(start, end, is_match != invert) for start, end, is_match in labelled]
        return [text[start:end] for start, end in join_stretches(stretches, behavior)]

    def draw(
        text: str,
        form: Any,
        strip: bool,
        lower: bool,
        pre_tokenizer: str,
        digits: bool,
        **split_options: Any,
    ) -> Html:
        steps: dict[str, Callable[[str], str]] = {say("raw text"): str}  # `str` changes nothing
        if form != "none":
            steps[form] = partial(unicodedata.normalize, form)
        if strip:
            steps[say("marks stripped")] = strip_marks
        if lower:
            steps[say("lowercased")] = lowercase
        rows = []
        for name, normalize in steps.items():
            text = normalize(text)
            rows.append([name, code(text), counted(len(text), "character")])

        def first_split(text: str) -> list[str]:
            if pre_tokenizer == "Split":
                return split(text, **split_options)
            return [word for word, _ in PRE_TOKENIZERS[pre_tokenizer].pre_tokenize_str(text)]

        def pre_tokenize(text: str) -> list[str]:
            return cut_in_turn(
                text, [first_split, cutting.split_digits] if digits else [first_split]
            )

        words = pre_tokenize(text)
        settings = (*steps, pre_tokenizer, digits, *split_options.values())
        if settings not in ranks_for:
            ranks_for[settings] = learned_ranks(
                cleaning.Normalizers(list(steps.values())), pre_tokenize
            )
        ranks = ranks_for[settings]
        tokens = [token for word in words for token in apply_merges(tuple(word), ranks)]
        in_stand_ins = pre_tokenizer == "ByteLevel"
        for name, parts, count in [
            (say("pre-tokenized"), words, counted(len(words), "word")),
            ("BPE", tokens, counted(len(tokens), "token")),
        ]:
            boxes = [draw_token(part, in_stand_ins) for part in parts]
            rows.append([name, join(*boxes), count])
        how = pre_tokenizer
        if pre_tokenizer == "Split":
            how = say("Split at {pattern} ({behavior})", **split_options)
        note = say(
            "Pre-tokenizer: {how}. BPE learned {count} merges with these same steps.",
            how=how,
            count=MERGE_COUNT,
        )
        splits_stand_ins = in_stand_ins and digits and has_false_digits(text)
        warning = say(
            "The digits are split after ByteLevel, so this step sees stand-ins. It treats ½ and ² "
            "as digits, which breaks characters apart. In a real tokenizer, split digits first."
        )
        return join(table([], rows), notice(warning) if splits_stand_ins else "", line(note))

    forms = [(say("none"), "none"), *((form, form) for form in ("NFC", "NFD", "NFKC", "NFKD"))]
    controls = {
        "text": text_box(say("Text"), text, rows=2),
        "form": choice(say("Normal form"), forms, "NFD"),
        "strip": checkbox(say("Strip marks"), True),
        "lower": checkbox(say("Lowercase"), True),
        "pre_tokenizer": choice(say("Pre-tokenizer"), ["Split", *PRE_TOKENIZERS]),
        "digits": checkbox(say("Then split digits")),
        "pattern": text_box(say("Pattern"), r"\s"),
        "behavior": choice(say("Behaviour"), cutting.STAY_TOGETHER, "merged_with_next"),
        "invert": checkbox(say("Invert")),
    }
    text_row, form, strip, lower, pre_tokenizer, digits, pattern, behavior, invert = (
        controls.values()
    )
    pattern.layout.width = "220px"
    split_row = row(pattern, invert, behavior)

    def show_split_options(change: Any) -> None:
        split_row.layout.display = None if change.new == "Split" else "none"

    pre_tokenizer.observe(show_split_options, "value")
    return Panel(
        draw, controls, [text_row, form, row(strip, lower), pre_tokenizer, split_row, digits]
    )
