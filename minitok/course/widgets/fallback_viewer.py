"""Chapter 5: an unknown token, byte fallback and byte-level BPE on the same text."""

from collections import Counter
from collections.abc import Callable, Iterable

from minitok.core import byte_fallback
from minitok.core.bpe import (
    Pair,
    apply_merges,
    rank_merges,
    split_before_spaces,
    starting_vocabulary,
)
from minitok.core.byte_level import BYTE_OF, decode_byte_level, to_stand_ins
from minitok.course.display.markup import Html, bold, code, counted, join, line, sentence
from minitok.course.display.tokens import draw_token
from minitok.course.translation.language import say
from minitok.course.widgets.controls import text_box
from minitok.course.widgets.panel import Panel
from minitok.fast.bpe_training import train_bpe_fast

MERGE_COUNT = 400
UNKNOWN = "[UNK]"


def train(words: list[str], reserved: Iterable[str]) -> tuple[dict[str, int], dict[Pair, int]]:
    """A BPE vocabulary that starts with the reserved tokens, and the ranks of its merges."""
    start = starting_vocabulary(Counter(words), reserved)
    vocabulary, merges = train_bpe_fast(Counter(words), start, len(start) + MERGE_COUNT)
    return vocabulary, rank_merges(merges)


def fallback_viewer(
    corpus: str,
    text: str,
    fall_back: Callable[..., list[str]] = byte_fallback.fall_back,
    join_bytes: Callable[[list[str]], list[str]] = byte_fallback.join_bytes,
) -> Panel:
    """Three ways to encode an unseen character, each with a BPE that is trained on the corpus.

    All three have the same pre-tokenizer and the same number of merges.
    """
    words = split_before_spaces(corpus)
    vocabulary, ranks = train(words, map(byte_fallback.byte_token, range(256)))
    _, byte_ranks = train([to_stand_ins(word) for word in words], sorted(BYTE_OF))

    def encode(
        text: str, spell: Callable[[str], Iterable[str]], ranks: dict[Pair, int]
    ) -> list[str]:
        """`spell` gives the tokens that one character starts as, before any merge."""
        spelled = [
            tuple(token for character in word for token in spell(character))
            for word in split_before_spaces(text)
        ]
        return [token for word in spelled for token in apply_merges(word, ranks)]

    def draw(text: str) -> Html:
        unknown = encode(text, lambda each: [each if each in vocabulary else UNKNOWN], ranks)
        fallback = encode(text, lambda each: fall_back(each, vocabulary), ranks)
        byte_level = encode(text, to_stand_ins, byte_ranks)
        results = [  # a name, the tokens, and what they decode to
            (say("Unknown token"), unknown, "".join(unknown)),
            (say("Byte fallback"), fallback, "".join(join_bytes(fallback))),
            (say("Byte-level"), byte_level, decode_byte_level(byte_level)),
        ]
        parts = []
        for name, tokens, decoded in results:
            result = say("exactly the input") if decoded == text else code(decoded)
            in_stand_ins = tokens is byte_level
            boxes = [
                draw_token(token, in_stand_ins, "unknown" if token == UNKNOWN else None)
                for token in tokens
            ]
            summary = sentence(
                "{name}: {tokens}, which decode to {result}",
                name=bold(name),
                tokens=counted(len(tokens), "token"),
                result=result,
            )
            parts += [line(summary), line(*boxes)]
        return join(*parts, line(say("A dashed box holds only part of a character.")))

    return Panel(draw, {"text": text_box(say("Text"), text)})
