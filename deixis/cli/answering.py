"""Asking many questions in turn."""

import json
import sys
from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

from deixis.cli.showing import Answer, as_text, draw_answer
from deixis.errors import InputError, MissingModelError
from deixis.files import PHOTO_SUFFIXES, Row, read_json
from deixis.manifests import manifest_rows, photo_of
from deixis.progress import tracked


class Questions(NamedTuple):
    rows: list[tuple[str, Row | InputError]]  # each after its name in messages
    many: bool


def questions(
    batch: Path | None, photo: Path | None, boxes: Path | None, **asked: Any
) -> Questions:
    """The rows of a batch file, or the one question on the command line."""
    ((name, value),) = asked.items()
    if batch and (photo or boxes or value is not None):
        raise InputError(f"--batch takes each photo, {name} and any boxes from its own rows.")
    if not batch:
        if not photo or value is None:
            raise InputError(f"Give a photo and its {name}, or --batch FILE. --help says how.")
        if not photo.exists():
            raise InputError(f"{photo} is missing.")
        row = {"image": photo, name: value, "boxes": boxes and read_json(boxes)}
        return Questions([("", row)], many=False)
    rows = [
        (f"{batch}, line {number}", _resolved(row, batch)) for number, row in manifest_rows(batch)
    ]
    if not rows:
        raise InputError(f"{batch} has no rows.")
    return Questions(rows, many=True)


def _resolved(row: Row | InputError, batch: Path) -> Row | InputError:
    if isinstance(row, InputError):
        return row
    try:
        boxes = row.get("boxes")
        if isinstance(boxes, str):  # a cell of a spreadsheet
            boxes = json.loads(boxes) if boxes else None
        return row | {"image": photo_of(row, batch), "boxes": boxes}
    except ValueError as error:
        return InputError(f"'boxes' is not JSON: {error}")
    except InputError as error:
        return error


def photos_in(paths: Sequence[Path]) -> Questions:
    """Files as they are given, and the photos under each folder by name, hidden ones apart."""
    photos = []
    for path in paths:
        inside = sorted(path.rglob("*")) if path.is_dir() else []
        inside = [one for one in inside if _is_shown_photo(one, path)]
        if path.is_dir() and not inside:
            raise InputError(f"{path} holds no photo.")
        photos += inside or [path]
    return Questions([("", {"image": photo}) for photo in photos], photos != list(paths[:1]))


def _is_shown_photo(path: Path, folder: Path) -> bool:
    is_hidden = any(part.startswith(".") for part in path.relative_to(folder).parts)
    return path.suffix.lower() in PHOTO_SUFFIXES and not is_hidden and not path.is_dir()


def answer_all(
    asked: Questions, ask: Callable[[Row], Answer], as_json: bool, draw: Path | None
) -> None:
    """A bad row has an error in its place, and a non-zero status at the end."""
    failed = False
    rows = tracked(asked.rows, "Answering") if asked.many else asked.rows
    for number, (place, row) in enumerate(rows, 1):
        known = {} if isinstance(row, InputError) else {"image": str(row["image"])}
        try:
            if isinstance(row, InputError):
                raise row
            answer = ask(row)
            text = json.dumps(asdict(answer) | known) if as_json else as_text(answer, asked.many)
            print(text, flush=True)
        except MissingModelError:
            raise
        except InputError as error:
            failed, message = True, f"{place}: {error}" if place else str(error)
            print(f"Error: {message}", file=sys.stderr)
            if as_json:
                print(json.dumps({"error": message} | known), flush=True)
            continue
        if draw:
            photo = row["image"]
            draw_answer(answer, photo, draw / f"{number}-{photo.stem}.png" if asked.many else draw)
    if failed:
        sys.exit(1)
