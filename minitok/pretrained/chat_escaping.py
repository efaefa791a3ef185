"""Keeping the messages of a chat from writing special tokens, with which they could forge a turn.

The template's own special tokens get a secret prefix. Any other in the rendered text came from
outside: from a message or a tool, in one piece or in several, or through the normalizer.
"""

import dataclasses
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import regex

from minitok.core.chat import Message
from minitok.core.templates import added_pattern
from minitok.errors import MinitokError
from minitok.pipeline.plain import Pipeline
from minitok.pretrained.chat_templates import ChatTemplate, fresh_marker
from minitok.shared.added_tokens import AddedToken
from minitok.shared.encoding import Encoding

# No result ever shows this prefix, so it can stay the same, and a template is compiled only once.
SEARCH_PREFIX = fresh_marker()
PLAIN_WORD = regex.compile(r"\w*")


@dataclasses.dataclass(frozen=True)
class Escaper:
    """Finds and escapes the special tokens that a conversation brings into a template."""

    template: ChatTemplate
    pipeline: Pipeline
    trusted: Sequence[str]  # the variables that name special tokens, such as eos_token
    add_generation_prompt: bool

    @cached_property
    def special(self) -> dict[int, AddedToken]:
        return {at: token for at, token in self.pipeline.added.items() if token.special}

    @cached_property
    def pattern(self) -> regex.Pattern[str]:
        return added_pattern({token.content for token in self.special.values()})

    @cached_property
    def normalized_pattern(self) -> regex.Pattern[str]:
        spellings = {self.pipeline.spellings[at] for at in self.special}
        return added_pattern(spellings - {""})

    def typed_token(self, messages: Sequence[Message]) -> str | None:
        """A special token in the rendered text that is not the template's own, if there is one."""
        if not self.special:
            return None
        found = self.unprefixed(self.template, messages)
        if not found:
            return None
        # A template may build its tokens from parts, as in '<|' + role + '|>'.
        built = self.unprefixed(self.harmless_template(), self.harmless(messages))
        if found == built:
            return None
        return next((token for token in found if found.count(token) > built.count(token)), found[0])

    def unprefixed(self, template: ChatTemplate, messages: Sequence[Message]) -> list[str]:
        """The special tokens in the rendered text that the template does not write out whole."""
        text = self.prefixed(template, SEARCH_PREFIX).render(messages, self.add_generation_prompt)
        first, *others = text.split(SEARCH_PREFIX)
        parts = [first, *(self.pattern.sub("", part, count=1) for part in others)]
        return [token for part in parts for token in self.tokens_in(part)]

    def tokens_in(self, text: str) -> list[str]:
        clean = self.pipeline.normalizer._run(text)
        return [*self.pattern.findall(text), *self.normalized_pattern.findall(clean)]

    def prefixed(self, template: ChatTemplate, prefix: str) -> ChatTemplate:
        def rename(text: str) -> str:
            return self.pattern.sub(lambda match: prefix + match[0], text)

        variables = {
            name: rename(value) if name in self.trusted and isinstance(value, str) else value
            for name, value in template.variables.items()
        }
        return ChatTemplate(rename(template.source), variables)

    def harmless(self, value: Any) -> Any:
        """A value of the same shape, with "x" for each text but plain words, such as roles."""
        if isinstance(value, Mapping):
            return {self.harmless(key): self.harmless(each) for key, each in value.items()}
        if isinstance(value, list | tuple):
            return list(map(self.harmless, value))
        if isinstance(value, str):
            return value if PLAIN_WORD.fullmatch(value) and not self.tokens_in(value) else "x"
        return value if isinstance(value, int | float | None) else "x"

    def harmless_template(self) -> ChatTemplate:
        variables = {
            name: value if name in self.trusted else self.harmless(value)
            for name, value in self.template.variables.items()
        }
        return ChatTemplate(self.template.source, variables)

    def encode(self, messages: Sequence[Message]) -> tuple[ChatTemplate, Encoding]:
        """Encode whatever the messages hold as text. The offsets refer to the returned template."""
        prefix = fresh_marker()
        renamed = {
            at: dataclasses.replace(token, content=prefix + token.content)
            for at, token in self.special.items()
        }
        pipeline = dataclasses.replace(
            self.pipeline,
            whole_model=self.pipeline.plain_model,
            added={**self.pipeline.added, **renamed},
        )

        def sample_ids(template: ChatTemplate, pipeline: Pipeline) -> list[int]:
            text = template.render(self.harmless(messages), self.add_generation_prompt)
            ids = pipeline.encode(text, type_id=0).ids
            if pipeline.model._is_random():  # only its special tokens are the same each time
                return [token_id for token_id in ids if token_id in self.special]
            return ids

        sample = self.harmless_template()
        if sample_ids(self.prefixed(sample, prefix), pipeline) != sample_ids(sample, self.pipeline):
            raise MinitokError(
                f"The conversation holds the special token {self.typed_token(messages)!r}, which "
                "cannot be escaped, as the template makes special tokens from parts, or the "
                "tokenizer does not find them everywhere. Remove it from the conversation."
            )
        template = self.prefixed(self.template, prefix)
        text = template.render(messages, self.add_generation_prompt)
        return template, pipeline.encode(text, type_id=0)
