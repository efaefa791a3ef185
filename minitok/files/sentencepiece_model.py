"""A SentencePiece model file, made into stages that tokenizer.json can hold."""

import struct
import unicodedata
from collections import defaultdict
from itertools import pairwise
from typing import Any, NamedTuple

import regex

from minitok import decoders, models, normalizers, pre_tokenizers
from minitok.compat.floats import read_float
from minitok.errors import MinitokError
from minitok.files.kinds import other_reader
from minitok.files.rank_files import every_merge
from minitok.files.tied_scores import harmful_tie
from minitok.shared.json_files import FilePath, read_bytes
from minitok.shared.optional import needs
from minitok.shared.patterns import Regex, escape

APART = "\U0010fffd"  # the last private-use character; it keeps a mark apart from its letter
COMPOSING = regex.compile(r"[\p{M}\p{GCB=V}\p{GCB=T}]")  # marks, and later parts of a syllable
SQUARED = range(0x1F100, 0x1F300)  # signs such as 🆐, the last that stand for several letters
NORMAL, UNKNOWN, CONTROL, USER_DEFINED, UNUSED, BYTE = range(1, 7)
# The numbers that sentencepiece_model.proto gives to the fields of a model, and of a piece.
PIECES, TRAINER_SPEC, NORMALIZER_SPEC, DENORMALIZER_SPEC = 1, 2, 3, 5
PIECE_TEXT, PIECE_SCORE, PIECE_KIND = 1, 2, 3
BPE_TYPE = 2  # as a model_type; Unigram is 1, and the higher ones are not supported
# The number and the default of each option.
TRAINER = {
    "model_type": (3, 1),
    "treat_whitespace_as_suffix": (24, False),
    "byte_fallback": (35, False),
    "unk_surface": (44, " ⁇ ".encode()),
}
NORMALIZER = {
    "precompiled_charsmap": (2, b""),
    "add_dummy_prefix": (3, True),
    "remove_extra_whitespaces": (4, True),
    "escape_whitespaces": (5, True),
}


class Piece(NamedTuple):
    text: str
    score: float
    kind: int


def as_float(bits: int) -> float:
    """The float32 with these bits, or a number a hair above it that tokenizer.json can hold.

    The steps are a power of two, so that scores still add up exactly.
    """
    (score,) = struct.unpack("f", struct.pack("I", bits))
    nearby = (score + steps / 2**36 for steps in range(99))
    return float(next((each for each in nearby if read_float(repr(each)) == each), score))


def read_model(data: bytes) -> tuple[list[Piece], dict[str, Any]]:
    empty = needs("google.protobuf.empty_pb2").Empty
    field_set = needs("google.protobuf.unknown_fields").UnknownFieldSet

    def fields(message: bytes) -> list[tuple[int, Any]]:
        return [(each.field_number, each.data) for each in field_set(empty.FromString(message))]

    parts = defaultdict(list)
    for number, message in fields(data):
        parts[number].append(dict(fields(message)))
    pieces = [
        Piece(
            piece[PIECE_TEXT].decode(),
            as_float(piece.get(PIECE_SCORE, 0)),
            piece.get(PIECE_KIND, NORMAL),
        )
        for piece in parts[PIECES]
    ]
    options = {name: parts[TRAINER_SPEC][0].get(*field) for name, field in TRAINER.items()}
    options |= {name: parts[NORMALIZER_SPEC][0].get(*field) for name, field in NORMALIZER.items()}
    charsmap_field, _ = NORMALIZER["precompiled_charsmap"]
    denormalizes = any(spec.get(charsmap_field) for spec in parts[DENORMALIZER_SPEC])
    return pieces, options | {"denormalizer_spec": denormalizes}


def read_sentencepiece(path: FilePath) -> dict[str, Any]:
    """Read a SentencePiece model into the attributes of a `Tokenizer`."""
    data = read_bytes(path)
    decode_error = needs("google.protobuf.message").DecodeError
    try:
        pieces, options = read_model(data)
        (unknown,) = [piece.text for piece in pieces if piece.kind == UNKNOWN]
    except (decode_error, LookupError, TypeError, ValueError, AttributeError, struct.error):
        remedy = other_reader(data, "from_sentencepiece") or "Download it again."
        raise MinitokError(f"{path} is not a whole SentencePiece model. {remedy}") from None
    is_bpe = options["model_type"] == BPE_TYPE
    unsupported = {
        "a model_type other than bpe or unigram": options["model_type"] > BPE_TYPE,
        "treat_whitespace_as_suffix": options["treat_whitespace_as_suffix"],
        "denormalization rules": options["denormalizer_spec"],
        "unused pieces in BPE": is_bpe and any(piece.kind == UNUSED for piece in pieces),
    }
    for name, is_used in unsupported.items():
        if is_used:
            raise MinitokError(f"{path} has {name}, which is not supported. Use sentencepiece.")
    marker = "▁" if options["escape_whitespaces"] else " "
    make_model = bpe_model if is_bpe else unigram_model
    return {
        "normalizer": cleaning(pieces, options, marker),
        "pre_tokenizer": cutting(pieces, marker, is_bpe),
        "model": make_model(pieces, unknown, bool(options["byte_fallback"])),
        "decoder": decoding(pieces, options, unknown),
        "_added": {},
    }


def texts_of(pieces: list[Piece], *kinds: int) -> list[str]:
    return [piece.text for piece in pieces if piece.kind in kinds]


def any_of(texts: list[str]) -> str:
    """A pattern that matches any of the texts, the longest first."""
    return "|".join(map(escape, sorted(texts, key=len, reverse=True)))


def longest_match(
    table: normalizers.Precompiled, symbols: list[str]
) -> list[normalizers.Normalizer]:
    """Steps that apply the table as SentencePiece does, which is by longest match.

    `Precompiled` alone loses some combining marks, and fails to join others. So the marks are
    set apart before it, and joined to their letters after it. `symbols` are the user's.
    """
    composes = table._apply("e\u0301") == "é"  # as NFKC does, unlike a table of the user's own
    for character in sorted(table._charsmap.later_characters()):
        if not (composes and COMPOSING.match(unicodedata.normalize("NFKD", character))):
            raise MinitokError(
                f"The model's normalization table has a rule for several characters, of which "
                f"{character!r} is one, and tokenizer.json cannot hold that. Use sentencepiece."
            )
    set_apart = normalizers.Replace(
        Regex(r"(?<=.)(?=[\p{M}\uff9e\uff9f\u200c\u200d])|(?<=\r)(?=\n)"), APART
    )
    if not composes:
        return [set_apart, table, normalizers.Replace(APART, "")]
    forms = [unicodedata.normalize("NFD", chr(code)) for code in range(0xC0, 0x3100)]
    with_marks = [form for form in forms if len(form) > 1]
    letters = "".join(sorted({form[0] for form in with_marks}))
    marks = sorted({pair for form in with_marks for pair in pairwise(form[1:])})
    joining = [f"(?<=[{letters}]{APART})", *(f"(?<={one}{APART})(?={two})" for one, two in marks)]
    # A mark after a ligature or a symbol is set apart twice, so that it stays apart.
    ligatures = "".join(
        character
        for character in map(chr, [*range(0xA0, 0x3400), *range(0xFB00, 0x10000), *SQUARED])
        if len(unicodedata.normalize("NFKC", character)) > 1
        and table._apply(character)[-1:] in letters
    )
    endings = [f"[{ligatures}]"] if ligatures else []
    endings += [escape(symbol) for symbol in symbols if table._apply(symbol)[-1:] in letters]
    return [
        normalizers.Replace(Regex(rf"(?=\p{{M}})(?<={'|'.join(endings) or APART})"), APART),
        set_apart,
        table,
        normalizers.Replace(Regex(f"{APART}(?:{'|'.join(joining)})"), ""),
        normalizers.NFC(),
        normalizers.Replace(APART, ""),
    ]


def cleaning(pieces: list[Piece], options: dict[str, Any], marker: str) -> normalizers.Normalizer:
    """The normalizer that the model's options describe."""
    steps: list[normalizers.Normalizer] = []
    if options["precompiled_charsmap"]:
        table = normalizers.Precompiled(options["precompiled_charsmap"])
        # The table is not to touch a user's symbols, so they pass it as private-use characters.
        spared = [text for text in texts_of(pieces, USER_DEFINED) if table._apply(text) != text]
        spared.sort(key=len, reverse=True)
        hidden = {text: chr(ord(APART) - 1 - at) for at, text in enumerate(spared)}
        steps += [normalizers.Replace(text, code) for text, code in hidden.items()]
        steps += longest_match(table, texts_of(pieces, USER_DEFINED))
        steps += [normalizers.Replace(code, text) for text, code in hidden.items()]
    if options["remove_extra_whitespaces"]:
        steps.append(normalizers.Replace(Regex(" {2,}"), " "))
        steps.append(normalizers.Replace(Regex(rf"\A |[ {marker}]+\z"), ""))
    if options["add_dummy_prefix"]:
        steps.append(normalizers.Prepend(marker))
    return normalizers.Sequence([*steps, normalizers.Replace(" ", marker)])


def cutting(pieces: list[Piece], marker: str, is_bpe: bool) -> pre_tokenizers.PreTokenizer:
    """The pre-tokenizer. SentencePiece has none, but a cut that no piece can cross is harmless."""
    usable = texts_of(pieces, NORMAL, USER_DEFINED)
    user_defined = texts_of(pieces, USER_DEFINED)
    known = set(usable)
    joined = set(pairwise("\0".join(usable)))  # the characters that are neighbours in some piece
    steps = []
    if user_defined and is_bpe:  # in Unigram, they compete with the other pieces by their scores
        steps.append(pre_tokenizers.Split(Regex(any_of(user_defined)), "isolated"))
    spans_words = any(right == marker and left not in "\0" + marker for left, right in joined)
    if marker in known and not spans_words:
        steps.append(pre_tokenizers.Split(Regex(f"{marker}*[^{marker}]+|{marker}+"), "isolated"))

    def cut_inside(text: str) -> str:
        """A pattern that ends inside the text, where no piece can cross if that is possible."""
        safe = [pair not in joined and not known.isdisjoint(pair) for pair in pairwise(text)]
        cut = safe.index(True) + 1 if any(safe) else 1
        return f"{escape(text[:cut])}(?={escape(text[cut:])})"

    # These models look whole pieces up, and must not find a typed "</s>".
    if user_defined or not is_bpe:
        reserved = texts_of(pieces, UNKNOWN, CONTROL, UNUSED, BYTE)
        pattern = "|".join(cut_inside(text) for text in reserved if len(text) > 1) or "(?!)"
        steps.append(pre_tokenizers.Split(Regex(pattern), "merged_with_previous"))
    return pre_tokenizers.Sequence(steps)


def bpe_model(pieces: list[Piece], unknown: str, byte_fallback: bool) -> models.Model:
    """A BPE model whose merges are ranked by the pieces' scores, and then by their lengths.

    Of equal scores SentencePiece takes the leftmost. In a run of spaces, that is the longest.
    """
    normal = [piece for piece in pieces if piece.kind == NORMAL]
    tokens = [each.text for each in sorted(normal, key=lambda each: (-each.score, -len(each.text)))]
    if missing := set("".join(tokens)) - {piece.text for piece in pieces}:
        needing = next(token for token in tokens if min(missing) in token)
        raise MinitokError(
            f"The piece {needing!r} holds {min(missing)!r}, which is no piece itself, so no merge "
            "can make it. Add each such character as a piece, or use sentencepiece."
        )
    merges = every_merge(tokens)
    if tie := harmful_tie({piece.text: piece.score for piece in normal}, merges):
        raise MinitokError(
            f"The pieces {tie[0]!r} and {tie[1]!r} have the same score. sentencepiece merges "
            "whichever is further left in a text, which a list of merges cannot do. Give each "
            "piece a score of its own, or use sentencepiece."
        )
    return models.BPE(
        {piece.text: at for at, piece in enumerate(pieces)},
        merges,
        unk_token=unknown,
        fuse_unk=True,
        byte_fallback=byte_fallback,
        ignore_merges=bool(texts_of(pieces, USER_DEFINED)),
    )


def unigram_model(pieces: list[Piece], unknown: str, byte_fallback: bool) -> models.Model:
    lowest = min((piece.score for piece in pieces if piece.kind == NORMAL), default=0.0)

    def score_of(piece: Piece) -> float:
        if piece.kind == USER_DEFINED:  # SentencePiece gives a tenth for each byte after the first
            return (len(piece.text.encode()) - 1) / 10
        return piece.score if piece.kind == NORMAL else lowest

    vocab = [(piece.text, score_of(piece)) for piece in pieces]
    return models.Unigram(vocab, [piece.text for piece in pieces].index(unknown), byte_fallback)


def decoding(pieces: list[Piece], options: dict[str, Any], unknown: str) -> decoders.Decoder:
    """The decoder. It drops control pieces, and shows the unknown piece as `unk_surface`."""
    surfaces = {
        any_of(texts_of(pieces, CONTROL)): "",
        escape(unknown): options["unk_surface"].decode(),
    }
    steps: list[decoders.Decoder] = [
        decoders.Replace(Regex(rf"\A(?:{pattern})\z"), text) for pattern, text in surfaces.items()
    ]
    steps += [decoders.Replace("▁", " "), decoders.ByteFallback(), decoders.Fuse()]
    prefix_length = int(options["add_dummy_prefix"])  # the file holds 1 or 0
    return decoders.Sequence([*steps, decoders.Strip(left=prefix_length)])
