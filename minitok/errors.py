"""The error that bad input causes."""

from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class MinitokError(ValueError):
    """Input that minitok cannot use. The message names the cause and the remedy."""


def raising_minitok_error(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Wrap a core function so that its plain ValueError reaches the caller as a MinitokError."""

    @wraps(function)
    def wrapped(*arguments: Arguments.args, **options: Arguments.kwargs) -> Result:
        try:
            return function(*arguments, **options)
        except ValueError as error:
            if isinstance(error, MinitokError):
                raise
            raise MinitokError(str(error)) from None

    return wrapped
