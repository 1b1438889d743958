"""Finding a data set's files under `data_dir`."""

from collections.abc import Sequence
from pathlib import Path

from deixis.errors import InputError


def first_existing(data_dir: Path, names: Sequence[str]) -> Path:
    """The first of several places where people keep a file or folder."""
    for name in names:
        if (data_dir / name).exists():
            return data_dir / name
    others = f" (also looked for {', '.join(names[1:])})" if names[1:] else ""
    raise InputError(
        f"{data_dir / names[0]} is missing{others}. docs/data.md says where to get it."
    )
