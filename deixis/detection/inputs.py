"""What the detectors read in an experiment. B photos, N proposals, G objects, F features."""

from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor


@dataclass
class DetectionSpec:
    categories: list[str]
    feature_size: int = 0


class DetectionBatch(NamedTuple):
    """Boxes are in fractions of the photo. Padding is a box with no area."""

    ids: Tensor  # (B,)
    photos: list[str]
    proposals: Tensor = torch.empty(0)  # (B, N, 4)
    features: Tensor = torch.empty(0)  # (B, N, F)
    truth: Tensor = torch.empty(0)  # (B, G, 5): a box and its category
