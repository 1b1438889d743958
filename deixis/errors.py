"""The errors that entry points show without a traceback."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class InputError(Exception):
    """A file, setting or argument is wrong. The message names it and the cause."""


class MissingModelError(InputError):
    """A pretrained model cannot be had. No other photo or row would fare better."""


@contextmanager
def located(place: object) -> Iterator[None]:
    """Put the name of a file or line before the message of any InputError."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from error


def require_choice(setting: str, value: object, choices: Iterable[object]) -> None:
    choices = list(choices)
    if value not in choices:
        listed = ", ".join(map(str, choices))
        raise InputError(f"Unknown {setting} {value!r}. Choose from: {listed}.")
