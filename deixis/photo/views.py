"""A photo with the work done on its pixels so far, which further questions reuse."""

import os
import threading
from collections import OrderedDict
from collections.abc import Hashable, Sequence
from functools import cached_property
from pathlib import Path

import torch
import xxhash
from PIL import Image
from torch import Tensor

from deixis.boxes import Box, area, as_fractions, rounded, scaled
from deixis.detection.choice import DetectorChoice
from deixis.detection.detections import Detection
from deixis.detection.owlvit import Patches
from deixis.errors import InputError
from deixis.files import reading
from deixis.manifests import parse_box
from deixis.photo import networks
from deixis.vision.photos import Source, open_sized

WORKING_SIDE = 1000  # a larger photo shrinks, to between once and twice this on its shorter side
REMEMBERED_PHOTOS, REMEMBERED_REGIONS = 4, 1000

# Answers are computed one at a time: each already uses every core, and they share these caches.
exclusive = threading.RLock()
_views: OrderedDict[Hashable, "View"] = OrderedDict()


class View:
    """Its boxes are in fractions of the photo."""

    def __init__(self, picture: Image.Image, size: tuple[int, int]) -> None:
        self.picture, self.size = picture.reduce(max(1, min(picture.size) // WORKING_SIDE)), size
        self._detections: dict[DetectorChoice, list[Detection]] = {}
        self._embeddings: dict[tuple[str, Box], Tensor] = {}

    def detections(self, choice: DetectorChoice = networks.USUAL_DETECTOR) -> list[Detection]:
        """All of them, however unsure."""
        if choice not in self._detections:
            self._detections[choice] = networks.detector(choice).detect(self.picture)
        return self._detections[choice]

    def embeddings(self, encoder: str, boxes: Sequence[Box]) -> Tensor:
        """(len(boxes), D)."""
        if len(self._embeddings) > REMEMBERED_REGIONS:
            self._embeddings.clear()
        if new := [box for box in dict.fromkeys(boxes) if (encoder, box) not in self._embeddings]:
            vectors = networks.encoder(encoder).regions([(self.picture, box) for box in new])
            self._embeddings.update(zip([(encoder, box) for box in new], vectors, strict=True))
        return torch.stack([self._embeddings[encoder, box] for box in boxes])

    @cached_property
    def patches(self) -> Patches:
        return networks.open_detector().patches(self.picture)

    def pixels(self, box: Box) -> Box:
        return rounded(scaled(box, *self.size), 2)

    def fractions(self, given: object) -> Box:
        """Of a user's box in pixels, clipped to the photo."""
        box = parse_box(given)
        x1, y1, x2, y2 = (min(max(value, 0.0), 1.0) for value in as_fractions(box, *self.size))
        if not area((x1, y1, x2, y2)):
            raise InputError(
                f"The box {list(box)} is outside the {self.size[0]} x {self.size[1]} photo."
            )
        return x1, y1, x2, y2


def view_of(photo: Source) -> View:
    """A file is known again by its path and times, and anything else by its pixels."""
    opened = None
    key: Hashable
    if isinstance(photo, str | os.PathLike):
        with reading(os.fspath(photo), "a photo"):
            stat = Path(photo).stat()
        key = stat.st_dev, stat.st_ino, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns
    else:
        opened = open_sized(photo, WORKING_SIDE)
        key = opened[1], xxhash.xxh3_128_digest(opened[0].tobytes())
    if key not in _views:
        _views[key] = View(*(opened or open_sized(photo, WORKING_SIDE)))
    _views.move_to_end(key)
    while len(_views) > REMEMBERED_PHOTOS:
        _views.popitem(last=False)
    return _views[key]
