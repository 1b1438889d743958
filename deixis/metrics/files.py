"""Reading captions to score: COCO's files, or `{"id": ["text", ...]}`."""

import json
from collections import Counter
from pathlib import Path
from typing import Any

from deixis.errors import InputError
from deixis.files import read_json, reading
from deixis.manifests import read_manifest


def read_pairs(predictions: Path, references: Path) -> tuple[list[str], list[list[str]]]:
    """Each prediction with its references. As in COCO, images with no prediction do not count."""
    said, known = read_captions(predictions), read_captions(references)
    if not said:
        raise InputError(f"{predictions} holds no caption.")
    for key, texts in said.items():
        if len(texts) != 1:
            raise InputError(f"{predictions} has {len(texts)} captions for image {key}, not one.")
        if not known.get(key):
            raise InputError(f"{references} has no reference for image {key}.")
    return [texts[0] for texts in said.values()], [known[key] for key in said]


def read_captions(path: Path) -> dict[str, list[str]]:
    """The texts of each id. 42, "42" and "000042" are one id."""
    content: Any
    if path.suffix.lower() == ".jsonl":
        content = [row for _, row in read_manifest(path, ["image_id", "caption"])]
    else:
        content = read_json(path, _no_repeats)
    captions: dict[str, list[str]] = {}
    with reading(path, "a file of captions"):
        if isinstance(content, dict) and "annotations" in content:
            content = content["annotations"]
        if isinstance(content, dict):
            entries = list(content.items())
        else:
            entries = [(row["image_id"], row["caption"]) for row in content]
        for key, value in entries:
            texts = value if isinstance(value, list) else [value]
            if not all(isinstance(text, str) for text in texts):
                raise ValueError(f"a caption of image {key} is {json.dumps(value)[:40]}, not text")
            captions.setdefault(_identifier(key), []).extend(texts)
    return captions


def _identifier(key: object) -> str:
    text = str(key).strip().removesuffix(".0")
    return str(int(text)) if text.isdecimal() else text


def _no_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    entries = dict(pairs)
    if len(entries) < len(pairs):
        ((repeated, _),) = Counter(key for key, _ in pairs).most_common(1)
        raise ValueError(f"the key {repeated!r} is there twice")
    return entries
