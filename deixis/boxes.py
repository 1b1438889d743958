"""Single boxes, as `(x1, y1, x2, y2)` from the top left."""

from collections.abc import Sequence
from math import isfinite

Box = tuple[float, float, float, float]

WHOLE_PHOTO: Box = (0.0, 0.0, 1.0, 1.0)


def from_xywh(xywh: Sequence[float], width: float, height: float) -> Box:
    """Corners of a COCO box, clipped to the frame."""
    x, y, box_width, box_height = map(float, xywh)
    if not isfinite(x + y + box_width + box_height):
        raise ValueError(f"the box {xywh} is not four finite numbers")
    x1, x2 = (round(min(max(value, 0.0), width), 4) for value in (x, x + box_width))
    y1, y2 = (round(min(max(value, 0.0), height), 4) for value in (y, y + box_height))
    return x1, y1, x2, y2


def scaled(box: Sequence[float], horizontally: float, vertically: float) -> Box:
    x1, y1, x2, y2 = map(float, box)
    return x1 * horizontally, y1 * vertically, x2 * horizontally, y2 * vertically


def rounded(box: Sequence[float], digits: int) -> Box:
    x1, y1, x2, y2 = box
    return round(x1, digits), round(y1, digits), round(x2, digits), round(y2, digits)


def as_fractions(box: Sequence[float], width: float, height: float) -> Box:
    return scaled(box, 1 / width, 1 / height)


def area(box: Sequence[float]) -> float:
    return max(box[2] - box[0], 0.0) * max(box[3] - box[1], 0.0)


def iou(a: Sequence[float], b: Sequence[float]) -> float:
    shared = area((max(a[0], b[0]), max(a[1], b[1]), min(a[2], b[2]), min(a[3], b[3])))
    return shared / (area(a) + area(b) - shared) if shared else 0.0


def hits(box: Sequence[float], target: Sequence[float]) -> bool:
    """Whether `box` counts as the right answer."""
    return iou(box, target) > 0.5
