"""Training a tokenizer's model anew, with a trainer that fits the stages that it has."""

from collections.abc import Iterable, Mapping
from typing import Any

from minitok.errors import MinitokError
from minitok.models import BPE, Unigram, WordPiece
from minitok.shared.stage import options_of
from minitok.tokenizer import Tokenizer


def trainer_defaults(tokenizer: Tokenizer) -> dict[str, Any]:
    """The trainer's options that follow from the tokenizer."""
    model = tokenizer.model
    special: list[Any] = [
        token for token in tokenizer.get_added_tokens_decoder().values() if token.special
    ]
    unknown = model._unknown()
    if unknown is not None and unknown not in map(str, special):
        special.append(unknown)
    options: dict[str, Any] = {"special_tokens": special}
    if isinstance(model, BPE | WordPiece):
        options["continuing_subword_prefix"] = model.continuing_subword_prefix
    if isinstance(model, BPE):
        options["end_of_word_suffix"] = model.end_of_word_suffix
    if isinstance(model, Unigram):
        options["unk_token"] = unknown
    return options


def retrain(
    tokenizer: Tokenizer,
    texts: Iterable[str | Iterable[str]],
    vocab_size: int,
    length: int | None,
    options: Mapping[str, Any],
) -> None:
    """Train in place. As in `transformers`, added tokens that are not special are dropped."""
    kind: type = type(tokenizer._default_trainer())
    if unknown := options.keys() - (options_of(kind).keys() - {"special_tokens"}):
        raise MinitokError(f"{min(unknown)} is not supported in this training. Leave it out.")
    trainer = kind(vocab_size=vocab_size, **{**trainer_defaults(tokenizer), **options})
    added = tokenizer.get_added_tokens_decoder()
    tokenizer._added = {token_id: token for token_id, token in added.items() if token.special}
    tokenizer.train_from_iterator(texts, trainer, length)
