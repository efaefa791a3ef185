"""A pickle names the module of each class in it. These are the old names of modules that moved."""

import importlib
import sys

PICKLED_AS = {
    "minitok.added_tokens": "minitok.shared.added_tokens",
    "minitok.algorithms.decoding": "minitok.core.decoding",
    "minitok.batch_encoding": "minitok.pretrained.batch_encoding",
    "minitok.decode_stream": "minitok.shared.decode_stream",
    "minitok.encoding": "minitok.shared.encoding",
    "minitok.fitting": "minitok.shared.fitting",
    "minitok.patterns": "minitok.shared.patterns",
    "minitok.vocabulary": "minitok.shared.vocabulary",
}


def let_old_pickles_open() -> None:
    for old_name, name in PICKLED_AS.items():
        sys.modules[old_name] = importlib.import_module(name)
