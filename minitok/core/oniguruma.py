"""Given with chapter 7: the patterns of tokenizer.json, which are in Oniguruma's dialect.

`regex` reads some of them differently. Each construct is copied if both read it alike, translated
if they do not, or refused by name.
"""

from collections.abc import Callable
from functools import lru_cache

import regex

from .case_folding import fold_class, fold_text, letter_by_letter
from .spans import Span

WORD_CLASS = r"\p{Alphabetic}\p{M}\p{Nd}\p{Pc}"
WORD = rf"[{WORD_CLASS}²³¹¼½¾]"  # the six Latin-1 numbers count only outside brackets
IN_BRACKETS = {
    r"\w": f"[{WORD_CLASS}]",
    r"\W": f"[^{WORD_CLASS}]",
    r"\h": "[0-9a-fA-F]",
    r"\H": "[^0-9a-fA-F]",
    r"\e": r"\x1b",
    r"\b": r"\x08",
    "[:word:]": f"[{WORD_CLASS}]",
    "[:digit:]": r"\p{Nd}",
    "[:alnum:]": r"[\p{Alphabetic}\p{Nd}]",
    "[:punct:]": r"[\p{P}\p{S}]",
}
OUTSIDE_BRACKETS = IN_BRACKETS | {
    r"\w": WORD,
    r"\W": f"[^{WORD[1:]}",
    r"\b": f"(?:(?<={WORD})(?!{WORD})|(?<!{WORD})(?={WORD}))",
    r"\B": f"(?:(?<={WORD})(?={WORD})|(?<!{WORD})(?!{WORD}))",
    r"\A": r"\A",
    r"\z": r"\Z",
    r"\Z": r"(?=\n?\Z)",
    r"\R": r"(?>\r\n|[\n-\r\x85\u2028\u2029])",
    "^": r"(?:\A|(?<=\n)(?!\Z))",
    "$": r"(?=\n|\Z)",
}
ESCAPE = r"\\(?:[pP]\{[^}]*\}|x\{\p{AHex}+\}|x\p{AHex}{2}|u\p{AHex}{4}|\d+|.)"
ITEM = regex.compile(
    ESCAPE + r"|(?P<repeat>\{(?:\d+,?\d*|,\d+)\})|\(\?#[^)]*\)"
    r"|\(\?(?P<flags>[im]*(?:-[im]+)?)[:)]|\(\?(?:[=!>]|<[=!]|<\w+>|.)|\[\^?\]?|.",
    regex.DOTALL,
)
BRACKET_ITEM = regex.compile(ESCAPE + r"|\[:\^?\w+:\]|\[\^?\]?|&&|.", regex.DOTALL)
SAME_ESCAPE = regex.compile(r"\\(?:[pP]\{.*|x[0-7].|u.{4}|[sSdDtnrfva]|[^A-Za-z0-9])", regex.DOTALL)
SAME_GROUP = regex.compile(r"\((?:\?(?:[=!>]|<[=!]|<\w+>))?")
LITERAL = regex.compile(r"[^\\.|^$]|\\(?:[xu].+|[^A-Za-z0-9])", regex.DOTALL)
# Under (?i), a literal character is first written as (?#CODE), as its neighbours decide its fold.
CASELESS_RUN = regex.compile(r"(?:\(\?#(\d+)\))+")


@lru_cache
def compile_oniguruma(pattern: str) -> regex.Pattern[str]:
    try:
        parts, end = translate_group(pattern, 0, ignores_case=False)
        if end < len(pattern):
            raise regex.error("a ) closes nothing")
        return regex.compile(fold_runs("".join(parts), fold_text), regex.VERSION1)
    except (regex.error, RecursionError, OverflowError, ValueError) as error:
        raise ValueError(
            f"Cannot use the pattern {pattern!r:.200}: {getattr(error, 'msg', error)}. "
            "Rewrite it, or pass a plain string to match it literally."
        ) from None


def fold_runs(translated: str, fold: Callable[[str], str]) -> str:
    """Write out each run of literal characters that stands under (?i)."""
    return CASELESS_RUN.sub(
        lambda run: fold("".join(chr(int(code)) for code in run.captures(1))), translated
    )


def translate_group(pattern: str, at: int, ignores_case: bool) -> tuple[list[str], int]:
    """Translate up to the ) that closes this group, and say where that is."""
    parts: list[str] = []
    while (match := ITEM.match(pattern, at)) and match[0] != ")":
        item, at = match[0], match.end()
        if item.startswith("(?#"):
            continue
        if item.startswith("("):
            group, at = translate_parentheses(match, ignores_case)
            parts.append(group)
        elif item.startswith("["):
            inner, at = translate_brackets(pattern, at)
            if ignores_case:
                members = item.replace("^", "") + inner
                parts.append(fold_class(members, "^" in item, pattern.startswith(("+", "*"), at)))
            else:
                parts.append(item + inner)
        elif match["repeat"] or item in "*+?":
            if not parts or parts[-1] == "|":
                raise regex.error(f"{item} has nothing to repeat")
            # {n,m}+ and {n}? repeat the repetition; elsewhere + and ? only change its greed.
            if item in "*+?":
                greed_marks = "+?"
            elif "," in item:
                greed_marks = "?"
            else:
                greed_marks = ""
            if at < len(pattern) and pattern[at] in greed_marks:
                item += pattern[at]
                at += 1
            if item not in ("{1}", "{1,1}", "{1,1}?"):  # these leave a run of literals whole
                parts[-1] = f"(?:{parts[-1]}){item}"
        elif ignores_case and LITERAL.fullmatch(item):
            parts.append(f"(?#{code_of(item)})")
        elif ignores_case and regex.fullmatch(r"\\[1-9]", item):
            raise regex.error(f"{item} is not supported under (?i)")
        else:
            parts.append(item if item in ".|" else translate_item(item, OUTSIDE_BRACKETS))
    return parts, at


def translate_parentheses(opening: regex.Match[str], ignores_case: bool) -> tuple[str, int]:
    """Translate the group that starts with this match, and say where it ends."""
    pattern, item, flags = opening.string, opening[0], opening["flags"]
    if flags is not None:
        turned_on, _, turned_off = flags.partition("-")
        ignores_case = (ignores_case or "i" in turned_on) and "i" not in turned_off
        item = "(?" + flags.replace("i", "").replace("m", "s").rstrip("-") + ":"
    elif not SAME_GROUP.fullmatch(item):
        raise regex.error(f"{item} is not supported")
    parts, at = translate_group(pattern, opening.end(), ignores_case)
    if not opening[0].endswith(")"):  # bare flags, as in (?i), end with the enclosing group
        if at == len(pattern):
            raise regex.error("a ( is never closed")
        at += 1
    inner = "".join(parts)
    if opening[0] == "(?:" and "|" not in parts:  # its literals join those around it
        return inner, at
    if item in ("(?<=", "(?<!"):  # there, one character never stands for several
        inner = fold_runs(inner, letter_by_letter)
    return f"{item}{inner})", at


def code_of(literal: str) -> int:
    """The code point of a literal character, which may be escaped or given by its number."""
    if len(literal) <= 2:
        return ord(literal[-1])
    translate_item(literal, OUTSIDE_BRACKETS)  # refuses a number that is only a part of UTF-8
    return int(literal[2:].strip("{}"), 16)


def translate_brackets(pattern: str, at: int) -> tuple[str, int]:
    """Translate up to and including the ] that closes this class, and say where it ends."""
    parts: list[str] = []
    while match := BRACKET_ITEM.match(pattern, at):
        item, at = match[0], match.end()
        if item == "]":
            return "".join(parts) + "]", at
        if item.startswith("[:"):
            positive = item.replace("^", "")
            inner = IN_BRACKETS.get(positive, positive)
            parts.append(f"[^{inner}]" if "^" in item else inner)
        elif item.startswith("["):
            inner, at = translate_brackets(pattern, at)
            parts.append(item + inner)
        elif item == "&&" or (item == "-" and parts and parts[-1] != "-"):
            parts.append(item)
        else:
            parts.append(translate_item(item, IN_BRACKETS))
    raise regex.error("a [ is never closed")


def translate_item(item: str, table: dict[str, str]) -> str:
    """Translate one character or escape. `table` is IN_BRACKETS or OUTSIDE_BRACKETS."""
    if item in table:
        return table[item]
    if item.startswith(r"\x{"):
        return rf"\U{int(item[3:-1], 16):08x}"
    if not item.startswith("\\"):
        return regex.escape(item)
    if SAME_ESCAPE.fullmatch(item) and not item.lower().endswith(("{xdigit}", "{word}")):
        return item
    if table is OUTSIDE_BRACKETS and regex.fullmatch(r"\\[1-9]", item):
        return rf"\g<{item[1]}>"
    raise regex.error(f"{item} is not supported")


def find_spans(pattern: regex.Pattern[str], text: str) -> list[Span]:
    """The matches from left to right. Unlike `finditer`, never two that end in one place."""
    spans: list[Span] = []
    position = 0
    while text and position <= len(text) and (match := pattern.search(text, position)):
        start, end = match.span()
        if start < end or not spans or spans[-1][1] < end:
            spans.append((start, end))
        position = end if start < end else end + 1
    return spans
