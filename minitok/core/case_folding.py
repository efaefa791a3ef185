"""Given with chapter 7: what `(?i)` means in Oniguruma, written as patterns without the flag.

The flag of `regex` differs: it lets `i` match the Turkish `İ`, and finds `ß` in other places.
"""

from collections import defaultdict
from functools import cache

import regex

LAST_CASED = 0x1F000  # no later character has a case
LONGEST_FOLD = 3  # as for ﬃ
SEVERAL = "(?#several)"  # a comment that marks where one character can stand for several


@cache
def cases() -> dict[str, str]:
    """For each folded form, the characters that have it: "k" has k, K and the Kelvin sign."""
    found: defaultdict[str, str] = defaultdict(str)
    for character in map(chr, range(LAST_CASED)):
        if (folded := character.casefold()) != character:
            found[folded] += character
    return {folded: folded * (len(folded) == 1) + others for folded, others in found.items()}


def any_case(character: str) -> str:
    """A pattern for one character in any case."""
    return f"[{regex.escape(cases().get(character.casefold(), character))}]"


def letter_by_letter(text: str) -> str:
    return "".join(map(any_case, text))


def fold_text(text: str) -> str:
    """A pattern for a literal text. From left to right, `ss` also stands for `ß`, and so on."""
    parts = []
    while text:
        size = fold_length(text)
        folded = text[:size].casefold()
        if len(folded) == 1:
            parts.append(any_case(text[0]))
        else:
            parts.append(f"(?:{SEVERAL}{letter_by_letter(folded)}|[{cases()[folded]}])")
        text = text[size:]
    return "".join(parts)


def fold_length(text: str) -> int:
    """How many characters at the start of the text fold to the same as one character does."""
    for size in range(LONGEST_FOLD, 1, -1):
        folded = text[:size].casefold()
        if len(folded) == size <= len(text) and folded in cases():
            return size
    return 1


def fold_class(members: str, is_negated: bool, is_repeated: bool) -> str:
    """A pattern for a class in brackets. `members` is that class without its negation."""
    has = regex.compile(members, regex.VERSION1).match
    found = {folded: group for folded, group in cases().items() if any(map(has, group))}
    added = "".join(each for group in found.values() for each in group if not has(each))
    if is_negated:
        return f"[^{members}{added}]"
    one = f"[{members}{added}]"
    longer = sorted((folded for folded in found if len(folded) > 1), key=len)
    if is_repeated:  # a second way to match the same text would only make a failure slow
        longer = [each for each in longer if not regex.fullmatch(f"(?V1){one}+", each)]
    return f"(?:{SEVERAL}{'|'.join([one, *map(letter_by_letter, longer)])})" if longer else one
