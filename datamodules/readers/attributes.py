"""Regions with attributes: ImageNet's attrann.mat, and the score tables of PubFig and LFW."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from datamodules.readers.layout import first_existing
from datamodules.readers.matlab import read_mat
from deixis.boxes import WHOLE_PHOTO, Box, as_fractions
from deixis.files import PHOTO_SUFFIXES, read_lines, reading
from deixis.names.attributes import (
    IMAGENET_SPELLINGS,
    OBJECT_ATTRIBUTES,
    PERSON_ATTRIBUTES,
    PUBFIG_COLUMNS,
)
from deixis.vision.photos import open_photo

FACE_TABLES = ("pubfig/lfw_attributes.txt", "lfw_attributes.txt", "pubfig/pubfig_attributes.txt")


class Attributed(NamedTuple):
    name: str
    group: str  # whose regions stay in one split
    photo: Path
    box: Box  # in fractions of the photo
    labels: list[int]  # for each attribute: 1 present, -1 absent, 0 ambiguous


def read_imagenet_attributes(data_dir: Path) -> list[Attributed]:
    path = first_existing(data_dir, ["imagenet_attributes/attrann.mat"])
    photos = _photos(path.parent / "images")
    with reading(path, "ImageNet's attribute file"):
        content = read_mat(path)["attrann"]
        words = list(content["attributes"])
        columns = [words.index(IMAGENET_SPELLINGS.get(word, word)) for word in OBJECT_ATTRIBUTES]
        labels = np.asarray(content["labels"], int)[:, columns].tolist()
        found = []
        for name, corners, row in zip(content["images"], content["bboxes"], labels, strict=True):
            x1, y1, x2, y2 = (min(float(corners[key]), 1.0) for key in ("x1", "y1", "x2", "y2"))
            usual = path.parent / "images" / name.split("_")[0] / f"{name}.JPEG"
            found.append(Attributed(name, name, photos.get(name, usual), (x1, y1, x2, y2), row))
    return found


def read_face_attributes(data_dir: Path) -> list[Attributed]:
    """The scores are a classifier's: above 0 is present. Female is "not Male"."""
    path = first_existing(data_dir, FACE_TABLES)
    folder = path.parent / ("lfw" if path.name.startswith("lfw") else "images")
    photos, rectangles = _photos(folder), _rectangles(path.parent) if folder.name != "lfw" else {}
    found = []
    with reading(path, "a PubFig attribute table"):
        for row in _table(path):
            name = _face_name(row)
            present = [
                (float(row[PUBFIG_COLUMNS[word]]) > 0) != (word == "female")
                for word in PERSON_ATTRIBUTES
            ]
            photo, box = photos.get(name, folder / name[:-5] / f"{name}.jpg"), WHOLE_PHOTO
            if name in rectangles and name in photos:
                box = as_fractions(rectangles[name], *open_photo(photo).size)
            found.append(Attributed(name, row["person"], photo, box, [2 * p - 1 for p in present]))
    return found


def _photos(folder: Path) -> dict[str, Path]:
    return {path.stem: path for path in folder.rglob("*") if path.suffix.lower() in PHOTO_SUFFIXES}


def _rectangles(folder: Path) -> dict[str, list[float]]:
    """Where the face is in each of PubFig's whole photos."""
    rectangles = {}
    for path in sorted(folder.glob("*_urls.txt")):
        with reading(path, "a PubFig list of addresses"):
            for row in _table(path):
                rectangles[_face_name(row)] = list(map(float, row["rect"].split(",")))
    return rectangles


def _face_name(row: dict[str, str]) -> str:
    return f"{row['person'].replace(' ', '_')}_{int(row['imagenum']):04}"


def _table(path: Path) -> list[dict[str, str]]:
    """Comments come first. The header may start with a `#` of its own, which names no column."""
    lines = [[cell.strip() for cell in line.strip().split("\t")] for line in read_lines(path)]
    start = next((index for index, cells in enumerate(lines) if "imagenum" in cells), None)
    if start is None:
        raise ValueError("no tab-separated header names an imagenum")
    names = [name for cell in lines[start] if (name := cell.removeprefix("#").strip())]
    rows = [cells for cells in lines[start + 1 :] if not cells[0].startswith("#")]
    if uneven := [cells for cells in rows if len(cells) != len(names)]:
        raise ValueError(f"a row of {uneven[0][0]} has {len(uneven[0])} cells, not {len(names)}")
    return [dict(zip(names, cells, strict=True)) for cells in rows]
