"""IAPR TC-12's descriptions, and the region labels of SAIAPR TC-12."""

import hashlib
import html
import re
from pathlib import Path

from datamodules.readers.descriptions import Corpus, Described
from datamodules.readers.layout import first_existing
from deixis.errors import InputError
from deixis.files import read_lines, reading

_DESCRIPTION = re.compile(r"<DESCRIPTION>(.*?)</DESCRIPTION>", re.DOTALL | re.IGNORECASE)
_ENTITY = re.compile(r"&#?\w+;")
BLOCK = 100  # neighbouring ids repeat descriptions, so whole blocks of ids stay together


def read_iapr(data_dir: Path, with_labels: bool) -> list[Described]:
    """Every image whose description is not empty."""
    folder = first_existing(data_dir, ["iaprtc12/annotations_complete_eng"])
    labels = read_region_labels(data_dir) if with_labels else {}
    photos, found = folder.parent / "images", []
    for path in folder.glob("*/*.eng"):
        if path.stem.isdecimal() and (text := read_description(path)):
            key = int(path.stem)
            photo = photos / f"{key // 1000:02}/{key}.jpg"
            found.append(Described(key, photo, [text], labels.get(key, ())))
    return found


def read_description(path: Path) -> str:
    """The files look like XML, but are undeclared ISO-8859-1 and may hold a bare `&`."""
    with reading(path, "an IAPR annotation"):
        match = _DESCRIPTION.search(path.read_text("latin-1"))
        if not match:
            raise ValueError("it has no whole DESCRIPTION")
    return " ".join(_ENTITY.sub(lambda entity: html.unescape(entity[0]), match[1]).split())


def read_region_labels(data_dir: Path) -> dict[int, list[str]]:
    """From the digest region_labels.tsv, or from SAIAPR's own files."""
    places = ["iaprtc12/region_labels.tsv", "saiapr_tc-12", "iaprtc12/saiapr_tc-12"]
    source = first_existing(data_dir, places)
    labels: dict[int, list[str]] = {}
    with reading(source, "a list of region labels"):
        if source.is_file():
            for key, *names in map(str.split, read_lines(source)):
                labels.setdefault(int(key), []).extend(names)
        else:
            word_list = first_existing(
                source.parent, [f"{source.name}/wlist100.txt", "wlist100.txt"]
            )
            words = dict(line.split(maxsplit=1) for line in read_lines(word_list))
            for path in sorted(source.glob("*/features.txt")):
                for key, *_, label in map(str.split, read_lines(path)):
                    name = "-".join(words[str(int(float(label)))].split())
                    labels.setdefault(int(float(key)), []).append(name)
    if not labels:
        raise InputError(f"{source} holds no region label.")
    return labels


def split_iapr(images: list[Described], test_size: int, holdout_size: int) -> Corpus:
    """Blocks in the order of their digest: the test first, then whole blocks to hold back.

    No text of an earlier part is left in a later one.
    """

    def order(image: Described) -> tuple[str, int]:
        return hashlib.md5(str(image.image_id // BLOCK).encode()).hexdigest(), image.image_id

    ranked = sorted(images, key=order)
    test, rest = ranked[:test_size], ranked[test_size:]
    blocks = {image.image_id // BLOCK for image in rest[:holdout_size]}
    holdout = _without([image for image in rest if image.image_id // BLOCK in blocks], test)
    train = [image for image in rest if image.image_id // BLOCK not in blocks]
    return Corpus(_without(train, test + holdout), holdout, test)


def _without(images: list[Described], others: list[Described]) -> list[Described]:
    taken = {other.texts[0] for other in others}
    return [image for image in images if image.texts[0] not in taken]
