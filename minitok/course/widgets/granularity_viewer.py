"""Chapter 1: one text as characters, words and subwords."""

from collections import Counter
from collections.abc import Callable
from functools import cache

from minitok.core import words
from minitok.core.bpe import apply_merges, rank_merges, starting_vocabulary
from minitok.core.vocabulary import build_vocabulary, look_up
from minitok.course.display.markup import Html, bold, chip, counted, join, line, sentence, stack
from minitok.course.translation.language import say
from minitok.course.widgets.controls import slider, text_box
from minitok.course.widgets.panel import Panel
from minitok.fast.bpe_training import train_bpe_fast

UNKNOWN = "[UNK]"


def granularity_viewer(
    corpus: str,
    text: str,
    split_words: Callable[[str], list[str]] = words.split_words,
    build_vocabulary: Callable[..., dict[str, int]] = build_vocabulary,
) -> Panel:
    """Three tokenizers, each trained on the corpus and held to the same size."""

    @cache
    def train(size: int) -> dict[str, tuple[dict[str, int], Callable[[str], list[str]]]]:
        """Each tokenizer's name, its vocabulary, and its function from a text to tokens."""
        counts = Counter(split_words(corpus))
        subwords, merges = train_bpe_fast(counts, starting_vocabulary(counts, [UNKNOWN]), size)
        ranks = rank_merges(merges)

        def split_subwords(text: str) -> list[str]:
            return [part for word in split_words(text) for part in apply_merges(tuple(word), ranks)]

        return {
            say("characters"): (build_vocabulary(Counter(corpus), [UNKNOWN], size), list),
            say("words"): (build_vocabulary(counts, [UNKNOWN], size), split_words),
            say("subwords"): (subwords, split_subwords),
        }

    def draw(text: str, size: int) -> Html:
        rows = []
        for name, (vocabulary, split) in train(size).items():
            tokens = split(text)
            boxes = [
                stack(
                    chip(token, "plain" if token in vocabulary else "unknown"),
                    look_up(token, vocabulary, UNKNOWN),
                )
                for token in tokens
            ]
            unknown_count = sum(token not in vocabulary for token in tokens)
            summary = sentence(
                "{name}: {tokens}, {unknown} unknown. Vocabulary: {size}",
                name=bold(name),
                tokens=counted(len(tokens), "token"),
                unknown=unknown_count,
                size=len(vocabulary),
            )
            rows += [line(summary), line(*boxes)]
        note = say("The number under each token is its id. A token that is crossed out is unknown.")
        return join(*rows, line(note))

    controls = {
        "text": text_box(say("Text"), text),
        "size": slider(say("Size limit"), 800, low=100, high=1000, step=100),
    }
    return Panel(draw, controls)
