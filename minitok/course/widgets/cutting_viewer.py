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
from minitok.course.widgets.controls import checkbox, dropdown, row, text_box
from minitok.course.widgets.panel import Panel
from minitok.fast.bpe_training import train_bpe_fast
from minitok.shared.patterns import compile_pattern

CUTTERS = {
    "Whitespace": pre_tokenizers.Whitespace(),
    "WhitespaceSplit": pre_tokenizers.WhitespaceSplit(),
    "BertPreTokenizer": pre_tokenizers.BertPreTokenizer(),
    "Punctuation": pre_tokenizers.Punctuation(),
    "Digits": pre_tokenizers.Digits(individual_digits=True),
    "Metaspace": pre_tokenizers.Metaspace(),
    "ByteLevel": pre_tokenizers.ByteLevel(add_prefix_space=False),
}
MERGE_COUNT = 600


def learned_ranks(clean: Callable[[str], str], cut: Callable[[str], list[str]]) -> dict[Pair, int]:
    """The merges that BPE learns from the sample texts, behind this normalizer and this cut."""
    counts = count_words(map(clean, (texts.english() + texts.chinese()).splitlines()), cut)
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
        cutter: str,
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

        def first_cut(text: str) -> list[str]:
            if cutter == "Split":
                return split(text, **split_options)
            return [word for word, _ in CUTTERS[cutter].pre_tokenize_str(text)]

        def cut(text: str) -> list[str]:
            return cut_in_turn(text, [first_cut, cutting.split_digits] if digits else [first_cut])

        words = cut(text)
        settings = (*steps, cutter, digits, *split_options.values())
        if settings not in ranks_for:
            ranks_for[settings] = learned_ranks(cleaning.Normalizers(list(steps.values())), cut)
        ranks = ranks_for[settings]
        tokens = [token for word in words for token in apply_merges(tuple(word), ranks)]
        in_stand_ins = cutter == "ByteLevel"
        for name, parts, count in [
            (say("cut"), words, counted(len(words), "word")),
            ("BPE", tokens, counted(len(tokens), "token")),
        ]:
            boxes = [draw_token(part, in_stand_ins) for part in parts]
            rows.append([name, join(*boxes), count])
        how = cutter
        if cutter == "Split":
            how = say("Split at {pattern}, {behavior}", **split_options)
        note = say(
            "The cut is {how}. BPE has learned {count} merges, behind these same steps.",
            how=how,
            count=MERGE_COUNT,
        )
        cuts_stand_ins = in_stand_ins and digits and has_false_digits(text)
        warning = say(
            "The digit cut comes second, so it sees stand-ins, and takes ½, ² and their like for "
            "digits. That cuts characters apart. In a real tokenizer, cut digits first."
        )
        return join(table([], rows), notice(warning) if cuts_stand_ins else "", line(note))

    forms = [(say("none"), "none"), *((form, form) for form in ("NFC", "NFD", "NFKC", "NFKD"))]
    controls = {
        "text": text_box(say("Text"), text, rows=2),
        "form": dropdown(say("Normal form"), forms, "NFD"),
        "strip": checkbox(say("Strip marks"), True),
        "lower": checkbox(say("Lowercase"), True),
        "cutter": dropdown(say("Cut with"), ["Split", *CUTTERS]),
        "digits": checkbox(say("Then cut out digits")),
        "pattern": text_box(say("Pattern"), r"\s"),
        "behavior": dropdown(say("Behaviour"), cutting.STAY_TOGETHER, "merged_with_next"),
        "invert": checkbox(say("Invert")),
    }
    text_row, *cleaners, cutter, digits, pattern, behavior, invert = controls.values()
    pattern.layout.width = "220px"
    split_row = row(pattern, behavior, invert)

    def show_split_options(change: Any) -> None:
        split_row.layout.display = None if change.new == "Split" else "none"

    cutter.observe(show_split_options, "value")
    return Panel(draw, controls, [text_row, row(*cleaners), row(cutter, digits), split_row])
