"""A small, readable tokenizer library that gives the same ids as Hugging Face `tokenizers`."""

from minitok import decoders, models, normalizers, pre_tokenizers, processors, trainers
from minitok.char_tokenizer import CharTokenizer
from minitok.corpus import read_texts
from minitok.errors import MinitokError
from minitok.old_pickles import let_old_pickles_open
from minitok.pretrained import PreTrainedTokenizer
from minitok.shared.added_tokens import AddedToken
from minitok.shared.encoding import Encoding
from minitok.shared.patterns import Regex
from minitok.shared.vocabulary import Vocabulary
from minitok.tokenizer import Tokenizer

__all__ = [
    "AddedToken",
    "CharTokenizer",
    "Encoding",
    "MinitokError",
    "PreTrainedTokenizer",
    "Regex",
    "Tokenizer",
    "Vocabulary",
    "decoders",
    "models",
    "normalizers",
    "pre_tokenizers",
    "processors",
    "read_texts",
    "trainers",
]

let_old_pickles_open()
