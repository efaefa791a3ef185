"""Finding out whether a model would drop text, and the error that says so."""

from collections.abc import Iterable
from collections.abc import Set as AbstractSet

from minitok import normalizers, pre_tokenizers
from minitok.core.spans import Traced
from minitok.errors import MinitokError
from minitok.models import BPE, Model
from minitok.shared.stage import Stage, flatten

MOST_NAMED = 10


def is_byte_level(*stages: Stage | None) -> bool:
    kinds = (normalizers.ByteLevel, pre_tokenizers.ByteLevel)
    return any(isinstance(inner, kinds) for stage in stages for inner in flatten(stage))


def may_drop_text(model: Model, pre_tokenizer: pre_tokenizers.PreTokenizer) -> bool:
    """Whether the model could drop a character, so that each encoded text has to be checked."""
    if not isinstance(model, BPE) or model.unk_token:
        return False
    stages = flatten(pre_tokenizer)
    gets_bytes = bool(stages) and type(stages[-1]) is pre_tokenizers.ByteLevel
    has_all_bytes = model._characters.issuperset(pre_tokenizers.ByteLevel.alphabet())
    return not (gets_bytes and has_all_bytes and not any(model._affixes))


def no_token_error(
    text: str, words: Iterable[Traced], dropped: AbstractSet[str], in_bytes: bool
) -> MinitokError:
    """Name the characters as the user typed them, not as the model saw them."""
    lost = dict.fromkeys(
        text[start:end]
        for word in words
        for character, (start, end) in zip(word.text, word.spans, strict=True)
        if character in dropped
    )
    named = ", ".join(map(repr, list(lost)[:MOST_NAMED]))
    more = f" and {len(lost) - MOST_NAMED} more" if len(lost) > MOST_NAMED else ""
    training = "on all 256 bytes" if in_bytes else "with an unk_token or byte_fallback=True"
    return MinitokError(
        f"The model has no token for {named}{more}. Remove such characters from the text, or "
        f"train a model {training}. To drop them, as Hugging Face tokenizers does, set "
        "tokenizer.model.drop_unknown = True (on a PreTrainedTokenizer, "
        "tokenizer.backend_tokenizer.model.drop_unknown = True)."
    )
