"""Asking many questions in turn, and printing or drawing each answer."""

import json
import sys
from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

from deixis.errors import InputError
from deixis.files import PHOTO_SUFFIXES, Row, atomic, read_json
from deixis.manifests import manifest_rows, photo_of
from deixis.photo.answers import Description, Location, Reference
from deixis.progress import tracked

Answer = Location | Reference | Description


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
        return Questions(
            [("", {"image": photo, name: value, "boxes": boxes and read_json(boxes)})], False
        )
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
        inside = [
            one for one in inside if one.suffix.lower() in PHOTO_SUFFIXES and not one.is_dir()
        ]
        inside = [
            one for one in inside if not any(p[0] == "." for p in one.relative_to(path).parts)
        ]
        if path.is_dir() and not inside:
            raise InputError(f"{path} holds no photo.")
        photos += inside or [path]
    return Questions([("", {"image": photo}) for photo in photos], photos != list(paths[:1]))


def answer_all(
    asked: Questions, ask: Callable[[Row], Answer], as_json: bool, draw: Path | None
) -> None:
    """A bad row has an error in its place, and a non-zero status at the end."""
    failed = False
    for number, (place, row) in enumerate(
        tracked(asked.rows, "Answering") if asked.many else asked.rows, 1
    ):
        known = {} if isinstance(row, InputError) else {"image": str(row["image"])}
        try:
            if isinstance(row, InputError):
                raise row
            answer = ask(row)
            print(
                json.dumps(asdict(answer) | known) if as_json else _text(answer, asked.many),
                flush=True,
            )
        except InputError as error:
            failed, message = True, f"{place}: {error}" if place else str(error)
            print(f"Error: {message}", file=sys.stderr)
            if as_json:
                print(json.dumps({"error": message} | known), flush=True)
            continue
        if draw:
            _draw(
                answer,
                row["image"],
                draw / f"{number}-{row['image'].stem}.png" if asked.many else draw,
            )
    if failed:
        sys.exit(1)


def _text(answer: Answer, many: bool) -> str:
    def box(corners: Sequence[float]) -> str:
        return ",".join(str(round(value)) for value in corners)

    if isinstance(answer, Reference):
        lines = [answer.expression + ("" if answer.verified else " (does not locate back)")]
    elif isinstance(answer, Location):
        doubt = "" if answer.found else "Nothing fits. The best guess: "
        lines = [f"{doubt}{box(answer.box)}  {answer.label}  {answer.score:.2f}"]
        lines += [f"  {mention.phrase}: {box(mention.box)}" for mention in answer.mentions]
    else:
        lines = [
            f"{answer.image}: {answer.caption}" if many else answer.caption,
            f"  scene: {answer.scene}",
        ]
        lines += [
            f"  {', '.join([one.label, *one.attributes])}: {box(one.box)}" for one in answer.objects
        ]
    return "\n".join("".join(c if c.isprintable() else "?" for c in line) for line in lines)


def _draw(answer: Answer, photo: Path, path: Path) -> None:
    from PIL import Image

    from deixis.drawing import draw_boxes
    from deixis.vision.photos import open_photo

    if path.exists() and path.samefile(photo):
        raise InputError(f"--draw would overwrite the photo {photo}.")
    if path.suffix.lower() not in (".png", ".jpg", ".jpeg", ".webp"):
        raise InputError(f"--draw writes .png, .jpg or .webp files, not {path}.")
    if isinstance(answer, Reference):
        boxes, caption = [(answer.box, answer.expression)], ""
    else:
        boxes = [(mention.box, mention.phrase) for mention in answer.mentions]
        caption = (
            answer.caption
            if isinstance(answer, Description)
            else ""
            if answer.found
            else "Nothing fits: this is a guess."
        )
    with atomic(path) as scratch:
        picture = draw_boxes(open_photo(photo), boxes, caption=caption)
        picture.save(scratch, Image.registered_extensions()[path.suffix.lower()])
