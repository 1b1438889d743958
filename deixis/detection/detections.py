"""What every detector returns."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from PIL import Image
from torch import Tensor

from deixis.boxes import Box, iou

MAX_DETECTIONS = 100  # as COCO's mAP counts them

# Part of the key of every cached detection: change it whenever a photo would give other boxes.
DECODING = "upright RGB, the best class of each box, suppression within classes, OpenVINO on a CPU"


class Detection(NamedTuple):
    box: Box  # in fractions of the photo
    label: str
    score: float

    @property
    def is_person(self) -> bool:
        return self.label == "person"


class Detector(Protocol):
    def detect(self, photo: Image.Image) -> list[Detection]:
        """Surest first, down to scores so low that only mAP wants them."""


def from_centres(boxes: Tensor) -> Tensor:
    """(N, 4) corners within the photo, from centres and sizes in fractions of it."""
    centres, sizes = boxes.split(2, -1)
    corners = centres.repeat(1, 2) + sizes.repeat(1, 2) * boxes.new_tensor([-0.5, -0.5, 0.5, 0.5])
    return corners.clamp(0, 1)


def surest(
    boxes: Tensor,
    labels: Tensor,
    scores: Tensor,
    names: Sequence[str],
    min_score: float,
    max_overlap: float,
) -> list[Detection]:
    """Detections after non-maximum suppression in each class, from (N, 4), (N,) and (N,)."""
    sure = (scores >= min_score) & (boxes[:, 2:] > boxes[:, :2]).all(1)
    rows = zip(*(column[sure].tolist() for column in (boxes, labels, scores)), strict=True)
    kept: list[Detection] = []  # not by torchvision, which takes a second to import
    for box, label, score in sorted(rows, key=lambda row: -row[2]):
        rivals = (one.box for one in kept if one.label == names[label])
        if len(kept) < MAX_DETECTIONS and all(iou(box, rival) <= max_overlap for rival in rivals):
            kept.append(Detection(tuple(box), names[label], score))
    return kept
