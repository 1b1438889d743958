"""The record that every reader of captions returns."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from deixis.detection.detections import Detection


class Described(NamedTuple):
    image_id: int
    photo: Path
    texts: list[str]
    labels: Sequence[str] = ()  # the names that people gave its regions
    objects: Sequence[Detection] | None = None  # its annotated boxes, if it has any


class Corpus(NamedTuple):
    train: list[Described]
    holdout: list[Described]
    test: list[Described]
