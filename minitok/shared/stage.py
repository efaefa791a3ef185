"""What all stages share: options that are checked whenever they are set."""

import copy
import dataclasses
import inspect
import operator
from collections.abc import Iterator
from functools import cache, cached_property
from types import UnionType
from typing import Any, Generic, Literal, Self, TypeVar, get_args, get_origin, get_type_hints

from minitok.errors import MinitokError
from minitok.shared.arguments import describe, plain, require_many, require_text

Member = TypeVar("Member", bound="Stage")


def expectation(value: object, hint: Any) -> str | None:
    """What the value should have been, in words, or None if it fits the annotation."""
    if get_origin(hint) is Literal:
        return None if value in get_args(hint) else "one of " + ", ".join(map(repr, get_args(hint)))
    if value is None and type(None) in get_args(hint):
        return None
    if hint in (int, int | None):
        return None if type(value) is int and value >= 0 else "a whole number, 0 or more"
    if hint in (float, float | None):
        fits = isinstance(value, int | float) and not isinstance(value, bool) and 0 <= value < 1e9
        return None if fits else "a number, 0 or more"
    if hint in (bool, bool | None):
        return None if isinstance(value, bool) else "True or False"
    kinds = get_args(hint) if isinstance(hint, UnionType) else (hint,)
    if str in kinds and all(map(inspect.isclass, kinds)) and not isinstance(value, hint):
        return " or ".join(kind.__name__ for kind in kinds).replace("NoneType", "None")
    return None


def require_option(value: Any, hint: Any, name: str) -> Any:
    """The value, with NumPy's numbers as Python's own, if it fits the annotation."""
    value = plain(value)
    if wanted := expectation(value, hint):
        raise MinitokError(f"{name} must be {wanted}, but is {describe(value)}.")
    return value


def is_library_class(kind: type) -> bool:
    """Whether the class is minitok's own, and not a user's."""
    return kind.__module__.startswith("minitok.")


@cache
def options_of(kind: type) -> dict[str, tuple[dataclasses.Field[Any], Any]]:
    """Each field that minitok gave the class, with its type. A user's own fields are left out."""
    kind = next(filter(is_library_class, kind.__mro__))
    hints = get_type_hints(kind)
    return {field.name: (field, hints[field.name]) for field in dataclasses.fields(kind)}


@dataclasses.dataclass
class Stage:
    """A dataclass whose fields are its options in tokenizer.json."""

    def __post_init__(self) -> None:
        kind: type = type(self)
        for field, hint in options_of(kind).values():
            name = f"{kind.__name__}'s {field.name}"
            value = getattr(self, field.name)
            if hasattr(value, "tolist"):
                value = vars(self)[field.name] = value.tolist()
            if value is None and field.default is not dataclasses.MISSING:
                value = vars(self)[field.name] = field.default
            if wanted := expectation(value, hint):
                raise MinitokError(f"{name} must be {wanted}, but is {describe(value)}.")
            if isinstance(value, str):
                require_text(value, name)
                if field.metadata.get("one_character") and len(value) != 1:
                    raise MinitokError(f"{name} must be one character, but is {value!r}.")

    def __setattr__(self, name: str, value: object) -> None:
        kind: type = type(self)
        if name in options_of(kind) and name in vars(self):
            self._become(dataclasses.replace(self, **{name: value}))
        elif name in options_of(kind) or not is_library_class(kind):
            super().__setattr__(name, value)
            vars(self).pop("_copy", None)
        else:
            raise AttributeError(f"{kind.__name__} has no option {name!r}.")

    def __getstate__(self) -> dict[str, Any]:
        return {
            name: value
            for name, value in vars(self).items()
            if not isinstance(getattr(type(self), name, None), cached_property)
        }

    def _overrides(self, method: str) -> bool:
        """Whether a user's class has its own form of this public method."""
        return not getattr(type(self), method).__module__.startswith("minitok.")

    def _lacks(self, method: str) -> MinitokError:
        return MinitokError(f"{type(self).__name__} has no {method} method of its own. Write one.")

    def _become(self, other: Self) -> None:
        """Take over a new stage's options in one step, and with them its empty caches."""
        object.__setattr__(self, "__dict__", vars(other))

    def _with(self, **options: Any) -> Self:
        """A copy with these options, which are not checked; or this stage if none differs."""
        if all(getattr(self, name) == value for name, value in options.items()):
            return self
        changed = copy.copy(self)
        vars(changed).update(options)
        return changed

    @cached_property
    def _copy(self) -> Self:
        return copy.copy(self)

    def _snapshot(self) -> Self:
        """A copy that later changes cannot reach. A user's stage is not copied."""
        return self._copy if is_library_class(type(self)) else self


def one_character(default: Any = dataclasses.MISSING) -> Any:
    """An option whose value must be one character."""
    return dataclasses.field(default=default, metadata={"one_character": True})


def not_saved(default: Any = None) -> Any:
    """An option that tokenizer.json has no place for."""
    return dataclasses.field(default=default, metadata={"not_saved": True})


class Chain(Stage, Generic[Member]):
    """The part that the four `Sequence` stages share. Their only field holds the members."""

    def __post_init__(self) -> None:
        name, *_ = self.__dataclass_fields__
        sequence_class = next(filter(is_library_class, type(self).__mro__))
        kind = sequence_class.__bases__[-1]  # Normalizer, Decoder, and so on
        members = vars(self)[name] = tuple(require_many(getattr(self, name), f"The {name}"))
        for member in members:
            require_stage(member, kind, f"Each of a Sequence's {name}")

    @property
    def _members(self) -> tuple[Member, ...]:
        name, *_ = self.__dataclass_fields__
        members: tuple[Member, ...] = getattr(self, name)
        return members

    def __getitem__(self, index: int) -> Member:
        return self._members[index]

    def __setitem__(self, index: int, member: Member) -> None:
        name, *_ = self.__dataclass_fields__
        members = list(self)
        members[index] = member
        setattr(self, name, members)

    def __iter__(self) -> Iterator[Member]:
        return iter(self._members)

    def __len__(self) -> int:
        return len(self._members)

    def _snapshot(self) -> Self:
        if not is_library_class(type(self)):
            return self
        members = [member._snapshot() for member in self]
        if "_copy" not in vars(self) or any(map(operator.is_not, members, self._copy)):
            name, *_ = self.__dataclass_fields__
            vars(self)["_copy"] = dataclasses.replace(self, **{name: members})
        return self._copy


def require_stage(value: object, kind: type, name: str) -> None:
    if isinstance(value, kind) and type(value) is not kind:
        return
    if isinstance(value, type):
        raise MinitokError(f"{name} is the class {value.__name__}. Call it: {value.__name__}().")
    found = f"{type(value).__module__}.{type(value).__name__}"
    raise MinitokError(
        f"{name} must come from minitok.{kind.__module__.split('.')[1]}, but is a {found}."
    )


def flatten(stage: Stage | None) -> list[Stage]:
    """The stages that do the work, with every Sequence opened."""
    if isinstance(stage, Chain):
        return [inner for member in stage for inner in flatten(member)]
    return [] if stage is None else [stage]


def are_library_stages(*stages: Stage) -> bool:
    """Whether every stage, and every member of a Sequence, is minitok's own and not a user's."""
    return all(
        is_library_class(type(stage))
        and (not isinstance(stage, Chain) or are_library_stages(*stage))
        for stage in stages
    )
