"""Each stage by itself, against the reference."""

import json

import pytest

from minitok import MinitokError, Regex, normalizers
from minitok.core.spans import trace
from minitok.files.stage_json import write_stage
from tests.support import SETTLED_TEXTS, both, random_texts

TEXTS = SETTLED_TEXTS + random_texts(400)
BEHAVIORS = ["removed", "isolated", "merged_with_previous", "merged_with_next", "contiguous"]
NORMALIZERS = [
    *(f"{name}()" for name in ["NFC", "NFD", "NFKC", "NFKD", "Lowercase", "StripAccents"]),
    *["ByteLevel()", "Strip()", "Strip(left=False)", "Strip(right=False)", "Prepend('▁x')"],
    *["Replace('.', '')", "Replace('', '-')", "Replace(' ', r'\\1')", "Replace(Regex('a*'), '-')"],
    "Sequence([normalizers.NFD(), normalizers.StripAccents(), normalizers.Lowercase()])",
    "Sequence([])",
    *["Nmt()", "BertNormalizer()", "BertNormalizer(False, False, True, False)"],
    *["BertNormalizer(lowercase=False)", "BertNormalizer(strip_accents=False)"],
]
PRE_TOKENIZERS = [
    *["FixedLength()", "FixedLength(2)", "UnicodeScripts()"],
    *["Whitespace()", "WhitespaceSplit()", "BertPreTokenizer()", "CharDelimiterSplit('.')"],
    *["Digits()", "Digits(individual_digits=True)", "ByteLevel()", "ByteLevel(use_regex=False)"],
    *["ByteLevel(add_prefix_space=False)", "Metaspace(split=False)", "Metaspace('_')"],
    *(f"Metaspace(prepend_scheme={scheme!r})" for scheme in ["always", "first", "never"]),
    *(f"Punctuation({behavior!r})" for behavior in BEHAVIORS),
    *(
        f"Split({pattern}, {behavior!r}, invert={invert})"
        for pattern in ["'.'", "''", "Regex(r'\\s|a+')", "Regex('b*')"]
        for behavior in BEHAVIORS
        for invert in (False, True)
    ),
    "Sequence([pre_tokenizers.Digits(True), pre_tokenizers.ByteLevel()])",
    "Sequence([pre_tokenizers.Whitespace(), pre_tokenizers.Metaspace(prepend_scheme='first')])",
]
DECODERS = [
    *["WordPiece()", "WordPiece('a')", "WordPiece('a', False)", "BPEDecoder('b')"],
    *["ByteLevel()", "Fuse()", "Metaspace()", "Metaspace(prepend_scheme='never')"],
    *["Strip('a', 2, 0)", "Replace('▁', ' ')", "Replace(Regex('a+'), 'b')", "Sequence([])"],
    "Sequence([decoders.ByteFallback(), decoders.Fuse(), decoders.Strip(' ', 1, 0)])",
]
PATTERNS = [
    *["^a", "a$", "^", "$", r"\Aa", r"a\z", r"a\Z", "(?m)a.", "a.", "(?m:.)b", "a(?i)b|c"],
    *[r"\d{1,2}+", r"\d{2}?a", r"a{1,2}?", "a{,2}", "a++b", "a+?", "a{", "a{x}", "(?>a+)b", "|a"],
    *[r"\w+", r"\W", r"[\w]", r"[^\W\d]", r"\b", r"a\B", r"\h+", r"\x{4F60}", r"\u597d", r"\R"],
    *["[a-c&&[^b]]", "[a[0-9]]", "[]a]", "[a||b~~]", "[+--]", "[-a]", "[a-]", r"[\]\[\-]", "[$^]"],
    *["[[:alpha:]]+", "[[:^digit:]]", "[[:punct:]]", r"\p{^L}", r"\p{Han}", r"(a)\1", "(?#x)a"],
    *["(?<name>a)b", "(?<=a)b", "(?<!a)b", "(?i:(?-i:a)b)", r"\.\$", "a b", "#"],
    r"(?i:'s|'t|'re)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s+(?!\S)|\s+",
]


def assert_same_json(ours, theirs):
    assert json.loads(json.dumps(write_stage(ours))) == json.loads(theirs.__getstate__())


@pytest.mark.parametrize("source", NORMALIZERS)
def test_normalizer(source):
    ours, theirs = both(f"normalizers.{source}")
    assert_same_json(ours, theirs)
    for text in TEXTS:
        traced = ours._trace(trace(text))
        assert ours.normalize_str(text) == traced.text == theirs.normalize_str(text), repr(text)
        assert len(traced.spans) == len(traced.text)


@pytest.mark.parametrize("source", PRE_TOKENIZERS)
def test_pre_tokenizer(source):
    ours, theirs = both(f"pre_tokenizers.{source}")
    assert_same_json(ours, theirs)
    for text in filter(None, TEXTS):
        if source == "UnicodeScripts()" and max(text) > "\U0001f600":
            continue  # the reference's table of scripts ends at Unicode 9
        expected = theirs.pre_tokenize_str(text)
        assert ours.pre_tokenize_str(text) == expected, repr(text)
        assert "'first'" in repr(ours) or ours._apply(text) == [word for word, _ in expected]
    assert ours.pre_tokenize_str("") == []


@pytest.mark.parametrize("source", DECODERS)
def test_decoder(source):
    ours, theirs = both(f"decoders.{source}")
    assert_same_json(ours, theirs)
    for tokens in [[], ["<0xE4>", "<0xbd>", "<0xA0>", "a"], ["<0xE4>", "<0xBD>"], ["ä½", "ł", "ä"]]:
        assert ours.decode(tokens) == theirs.decode(tokens)
    for seed in range(200):
        tokens = random_texts(4, seed, longest=3)
        assert ours.decode(tokens) == theirs.decode(tokens), tokens


@pytest.mark.parametrize("pattern", PATTERNS)
def test_patterns_mean_what_they_mean_to_oniguruma(pattern):
    ours, theirs = both(f"normalizers.Replace(Regex({pattern!r}), '<>')")
    for text in [*TEXTS, "a{x} a{ aB c 12345a a\n\nb\n +,-|~]"]:
        assert ours.normalize_str(text) == theirs.normalize_str(text), repr(text)


@pytest.mark.parametrize("construct", [r"\K", r"\G", r"\X", "(?x", "(?~", r"\g", r"\xE9"])
def test_an_untranslated_construct_is_refused_by_name(construct):
    with pytest.raises(MinitokError) as error:
        Regex(f"a{construct})" if construct.startswith("(") else f"a{construct}")
    assert f"{construct} is not supported" in str(error.value)


@pytest.mark.parametrize("pattern", ["(a", "a)", "[a", "*", "a\\", "[b-a]", "(" * 5000])
def test_a_malformed_pattern_is_an_error(pattern):
    with pytest.raises(MinitokError, match="Cannot use the pattern"):
        Regex(pattern)


def test_a_changed_option_takes_effect_and_a_bad_one_changes_nothing():
    replace = normalizers.Replace("a", "x")
    assert replace.normalize_str("ab") == "xb"
    replace.pattern = "b"
    with pytest.raises(MinitokError, match="pattern must be str or Regex"):
        replace.pattern = 3
    assert replace.normalize_str("ab") == "ax"


CASELESS = [
    *["ß", "ss", "sss", "ſs", "ffi", "ﬀi", "first", "i", "I", "ı", "İ", "k", "'s", "σ", "ᾈ", "ʼn"],
    *["s(?:s)", "(s)s", "s{2}", "s{1}s", "ss?", "ss+", r"s\x73", "s(?#a)s", "s(?-i:s)", "s|s"],
    *["[ß]", "[^ß]", "[ﬀﬃ]", "[s]s", "[a-z]", "[^A-Z]", "[ı]", r"[\w]t", r"[\w]+t", r"\p{Lu}"],
    *[r"[\p{Lu}]", r"[^\p{Ll}]", "(?<=ss).", "(?<!ß).", "(?=ss).", r"\.", "[a-z&&[^s]]"],
]


@pytest.mark.parametrize("pattern", CASELESS)
def test_ignoring_case(pattern):
    text = "ß ẞ ss SS ſs sß ßs ßt sst ﬃ ﬀi fﬁ FFI ﬁrﬆ i I İ ı i\u0307 K \u212a 'ſ ς Σ ᾀ ἀι ŉ a."
    ours, theirs = both(f"normalizers.Replace(Regex({'(?i)' + pattern!r}), '#')")
    assert ours.normalize_str(text) == theirs.normalize_str(text) != text


def test_a_backreference_that_ignores_case_is_refused():
    with pytest.raises(MinitokError, match=r"\\1 is not supported under \(\?i\)"):
        Regex(r"(?i)(.)\1")
