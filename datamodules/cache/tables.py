"""Arrow tables that are written whole and read back memory-mapped, through `datasets`."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import pyarrow as pa
from datasets import Dataset
from filelock import FileLock

from deixis.errors import InputError
from deixis.files import atomic


def write_table(path: Path, table: pa.Table) -> None:
    with atomic(path) as scratch, pa.ipc.new_stream(str(scratch), table.schema) as stream:
        stream.write_table(table)


def read_table(path: Path) -> Dataset:
    try:
        return Dataset.from_file(str(path))
    except (OSError, pa.ArrowInvalid) as error:
        raise InputError(f"The cached file {path} is damaged. Delete it and run again.") from error


def prepared(cache_dir: Path, key: str, make_rows: Callable[[], list[dict[str, Any]]]) -> Dataset:
    """The rows under `key`. Of all the processes that ask, the first makes them."""
    path = cache_dir / "prepared" / f"{key}.arrow"
    if not path.exists():
        with FileLock(path.with_suffix(".lock")):
            if not path.exists():
                write_table(path, pa.Table.from_pylist(make_rows()))
    return read_table(path)
