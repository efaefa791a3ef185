"""A finished tokenizer, for chapter 0 to show before anything has been built."""

from minitok import Tokenizer, decoders, models, pre_tokenizers, trainers
from minitok.course import texts


def preview_tokenizer() -> Tokenizer:
    """Train a byte-level BPE tokenizer of 2,000 tokens on the course's short texts."""
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    trainer = trainers.BpeTrainer(vocab_size=2000, show_progress=False)
    tokenizer.train_from_iterator([texts.english(), texts.chinese(), texts.code()], trainer)
    return tokenizer
