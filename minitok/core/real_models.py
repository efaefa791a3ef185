"""The stages that BERT and T5 need, beyond those of other tokenizers."""

import regex

from .cleaning import lowercase, nfd
from .cutting import split

BERT_CHINESE = regex.compile(
    r"[\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0002a6df\U0002a700-\U0002b81f"
    r"\U0002b920-\U0002ceaf\U0002f800-\U0002fa1f]"
)
BERT_CONTROL = regex.compile(r"(?![\t\n\r])[\p{Cc}\p{Cf}\p{Co}\ufffd]")


def clean_for_bert(text: str) -> str:
    """Drop control characters, make all white space plain, and set Chinese characters apart."""
    text = regex.sub(r"\s", " ", BERT_CONTROL.sub("", text))
    return BERT_CHINESE.sub(r" \g<0> ", text)


def fold_for_bert(text: str) -> str:
    """For an uncased BERT: also drop the marks that take no room of their own, and lowercase."""
    return lowercase(regex.sub(r"\p{Mn}", "", nfd(clean_for_bert(text))))


PUNCTUATION = r"[\p{P}$+<=>^`|~]"  # BERT counts nine ASCII symbols as punctuation too


def split_for_bert(text: str) -> list[str]:
    """Cut at white space and drop it, then make each punctuation mark a word of its own."""
    words = split(text, r"\s", "removed")
    return [part for word in words for part in split(word, PUNCTUATION, "isolated")]


def split_at_spaces(text: str) -> list[str]:
    """Whatever lies between white space."""
    return regex.findall(r"\S+", text)


def join_marked(tokens: list[str]) -> str:
    """Turn each ▁ into a space, but drop those of the first token."""
    first, rest = "".join(tokens[:1]), "".join(tokens[1:])
    return first.replace("▁", "") + rest.replace("▁", " ")
