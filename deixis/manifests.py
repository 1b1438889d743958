"""Rows of a JSONL file, or of a CSV file as a spreadsheet saves it."""

import csv
import io
import json
import re
from collections.abc import Iterator, Sequence
from math import isfinite
from pathlib import Path

from deixis.boxes import Box
from deixis.errors import InputError
from deixis.files import Row, reading

MANIFEST_SUFFIXES = (".csv", ".tsv", ".jsonl")
DELIMITERS = ",;\t"
CORNERS = ("x1", "y1", "x2", "y2")
_HEADER = re.compile(r'^(.*[,;\t])?[ "]*image[ "]*([,;\t]|$)', re.IGNORECASE | re.MULTILINE)


def manifest_rows(path: Path) -> Iterator[tuple[int, Row | InputError]]:
    """Each row that is not blank, with its line number and its keys in lower case.

    A row that cannot be read is an error in its place, so that a caller may go on.
    """
    with reading(path, 'UTF-8 text (a spreadsheet calls it "CSV UTF-8")'):
        text = path.read_text("utf-8-sig")
    is_json = path.suffix.lower() in (".jsonl", ".ndjson", ".json")
    return _json_rows(text) if is_json else _csv_rows(path, text)


def read_manifest(path: Path, required: Sequence[str]) -> list[tuple[str, Row]]:
    """Each row, after a name for it in messages. Any bad row is an error."""
    rows = []
    for number, row in manifest_rows(path):
        place = f"{path}, line {number}"
        if isinstance(row, InputError):
            raise InputError(f"{place}: {row}")
        if missing := [name for name in required if name not in row]:
            raise InputError(f"{place} has no {missing[0]!r}. It has: {', '.join(row)}.")
        rows.append((place, row))
    if not rows:
        raise InputError(f"{path} has no rows.")
    return rows


def photo_of(row: Row, manifest: Path) -> Path:
    """A relative path starts at the manifest's folder or, if only that has it, the current one."""
    name = row.get("image")
    if not isinstance(name, str) or not name.strip() or "\0" in name:
        raise InputError("The row has no 'image' path.")
    path = Path(name.strip().replace("\\", "/")).expanduser()
    beside = manifest.parent / path
    return path.absolute() if path.is_file() and not beside.is_file() else beside


def box_of(row: Row) -> Box:
    """From `box`, or from the four columns x1, y1, x2 and y2."""
    if all(corner in row for corner in CORNERS):
        cells = [str(row[corner]) for corner in CORNERS]
        if unclear := [cell for cell in cells if re.fullmatch(r"[1-9]\d?,\d{3}", cell)]:
            raise InputError(f"The comma in {unclear[0]} may mark thousands or decimals.")
        return parse_box([cell.replace(",", ".") for cell in cells])
    return parse_box(row.get("box"))


def parse_box(value: object) -> Box:
    """From four numbers, or from text such as `10,20,110,220` or `[10, 20, 110, 220]`."""
    parts = re.split(r"[\s,;]+", value.strip(" \t[]()")) if isinstance(value, str) else value
    try:
        x1, y1, x2, y2 = map(float, parts)  # type: ignore[call-overload]
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"A box is four numbers, x1,y1,x2,y2, not {value!r:.60}.") from None
    if not (x1 < x2 and y1 < y2 and isfinite(x2 - x1 + y2 - y1)):
        raise InputError(f"A box is x1,y1,x2,y2 with x1 < x2 and y1 < y2, not {value!r:.60}.")
    return x1, y1, x2, y2


def _json_rows(text: str) -> Iterator[tuple[int, Row | InputError]]:
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            try:
                yield number, {key.strip().lower(): v for key, v in json.loads(line).items()}
            except (ValueError, AttributeError, RecursionError) as error:
                yield number, InputError(f"The line is not one JSON object: {error}")


def _csv_rows(path: Path, text: str) -> Iterator[tuple[int, Row | InputError]]:
    if header := _HEADER.search(text):  # blank out a title, or Excel's "sep=;", above it
        text = "\n" * text.count("\n", 0, header.start()) + text[header.start() :]
    delimiter = max(DELIMITERS, key=text.lstrip().partition("\n")[0].count)
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        lines = [(reader.line_num, cells) for cells in reader if "".join(cells).strip()]
    except csv.Error as error:
        raise InputError(f"{path}, line {reader.line_num} is not CSV: {error}.") from error
    names = [name.strip().lower() for name in lines[0][1]] if lines else []
    if repeated := [name for name in names if name and names.count(name) > 1]:
        raise InputError(f"{path} has two columns named {repeated[0]!r}.")
    for number, cells in lines[1:]:
        row = {name: cell.strip() for name, cell in zip(names, cells, strict=False) if name}
        if "".join(cells[len(names) :]).strip():
            yield number, InputError(f"There are more cells than columns: quote any {delimiter!r}.")
        else:
            yield number, dict.fromkeys(filter(None, names), "") | row
