"""The one error that entry points show without a traceback."""

from collections.abc import Iterable


class InputError(Exception):
    """A file, setting or argument is wrong. The message names it and the cause."""


def require_choice(setting: str, value: object, choices: Iterable[object]) -> None:
    choices = list(choices)
    if value not in choices:
        listed = ", ".join(map(str, choices))
        raise InputError(f"Unknown {setting} {value!r}. Choose from: {listed}.")
