"""Reading other people's pickles without running their code."""

import pickle
from collections.abc import Mapping
from pathlib import Path
from typing import IO, Any

from deixis.errors import InputError
from deixis.files import reading


class _Unpickler(pickle.Unpickler):
    def __init__(self, file: IO[bytes], allowed: Mapping[str, object]) -> None:
        super().__init__(file, encoding="utf-8", errors="replace")
        self.allowed = allowed

    def find_class(self, module: str, name: str) -> Any:
        if name not in self.allowed:
            raise pickle.UnpicklingError(f"it asks to run {module}.{name}, which is refused")
        return self.allowed[name]


def read_pickle(path: Path, allowed: Mapping[str, object] | None = None) -> Any:
    """Plain lists, dicts, strings and numbers. Nothing is imported: any class or function that
    the file names must have its stand-in in `allowed`."""
    with reading(path, "a pickle"), path.open("rb") as file:
        try:
            return _Unpickler(file, allowed or {}).load()
        except (pickle.UnpicklingError, MemoryError, OverflowError) as error:
            raise InputError(f"{path} is not a whole pickle of plain data: {error}.") from error
