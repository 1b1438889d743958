"""Reading files with errors that name them, and writing files whole or not at all."""

import json
import os
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from deixis.errors import InputError

Row = dict[str, Any]

PHOTO_SUFFIXES = frozenset(
    [".jpg", ".jpeg", ".png", ".webp", ".heic", ".heif", ".avif", ".bmp", ".gif", ".tif", ".tiff"]
)
_MISSHAPEN = (TypeError, IndexError, AttributeError, OverflowError, RecursionError)


@contextmanager
def reading(path: Path | str, kind: str) -> Iterator[None]:
    """Turn what goes wrong while `path` is read as `kind` into one InputError."""
    try:
        yield
    except FileNotFoundError as error:
        raise InputError(f"{error.filename or path} is missing.") from error
    except KeyError as error:
        raise InputError(f"{path} is not {kind}: it lacks {error}.") from error
    except (OSError, EOFError, ValueError, *_MISSHAPEN) as error:
        raise InputError(f"{path} is cut off, damaged or not {kind}: {error}") from error


def read_json(path: Path, pairs_hook: Callable[[list[tuple[str, Any]]], Any] | None = None) -> Any:
    with reading(path, "JSON"):
        return json.loads(path.read_bytes(), object_pairs_hook=pairs_hook)


def read_jsonl(path: Path) -> list[Row]:
    with reading(path, "JSON lines"):
        return [json.loads(line) for line in read_lines(path)]


def read_lines(path: Path) -> list[str]:
    """The lines of a UTF-8 file that are not blank."""
    with reading(path, "UTF-8 text"):
        return [line for line in path.read_text("utf-8-sig").split("\n") if line.strip()]


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a scratch path that replaces `path` once the block has ended without error."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{path.name}.{uuid.uuid4().hex}.partial")
    try:
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def write_bytes(path: Path, content: bytes | memoryview) -> None:
    with atomic(path) as scratch:
        scratch.write_bytes(content)


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode(errors="replace"))


def write_json(path: Path, value: object) -> None:
    write_text(path, json.dumps(value, indent=1) + "\n")


def write_jsonl(path: Path, rows: Iterable[object]) -> None:
    write_text(path, "".join(json.dumps(row) + "\n" for row in rows))
