"""`minitok compare CORPUS... --tokenizers A B ...`: one table of how each does on the corpus."""

from collections.abc import Iterator

from minitok.core.judging import is_held_out
from minitok.course.judging.comparison import measure, print_table
from minitok.course.judging.corpus import Corpus
from minitok.course.judging.loading import Stages, load_any
from minitok.errors import MinitokError


def compare(corpus: Corpus, names: list[str], only_held_out: bool, stages: Stages) -> None:
    def texts() -> Iterator[str]:
        if only_held_out:
            return filter(is_held_out, corpus.texts_to_hold_out_from())
        return corpus.texts()

    tokenizers = {name: load_any(name, stages) for name in names}  # a wrong name fails at once
    results = {}
    for name, tokenizer in tokenizers.items():
        results[name] = measure(tokenizer, texts(), name)
        if not results[name].found.texts:
            raise MinitokError("There are too few texts to hold any out. Leave out --held-out.")
    print_table(results)
    if not only_held_out:
        print("\nIf `minitok train` made one of them from this corpus, add --held-out to be fair.")
