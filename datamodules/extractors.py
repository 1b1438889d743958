"""What the feature store can compute. Each model loads only when something is missing."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import torch
from PIL import Image

from datamodules.cache.features import Crop, extract
from deixis.boxes import Box
from deixis.detection.detections import Detection, Detector
from deixis.vision.backbones import PREPROCESSING, Backbone, load_backbone
from deixis.vision.photos import warp
from deixis.vision.siglip import ENCODING, Encoder

Regions = Sequence[tuple[Image.Image, Box]]


@dataclass
class CnnFeatures:
    """A (D,) vector for each region or, with `grid`, its (cells, C) feature map, in float16."""

    backbone: str
    device: torch.device
    grid: bool = False
    batch_size = 64

    @property
    def identity(self) -> Sequence[object]:
        return f"{self.backbone} features", self.grid, PREPROCESSING

    @cached_property
    def network(self) -> Backbone:
        return load_backbone(self.backbone, self.device)

    def __call__(self, regions: Regions) -> list[np.ndarray]:
        crops = [warp(photo, box, self.network.side) for photo, box in regions]
        features = self.network.grids(crops) if self.grid else self.network.vectors(crops)
        return list(features.half().cpu().numpy())


@dataclass
class RegionEmbeddings:
    """A (D,) unit vector for each region, in float16."""

    encoder: Encoder
    batch_size = 32

    @property
    def identity(self) -> Sequence[object]:
        return f"{self.encoder.name} embeddings", ENCODING

    def __call__(self, regions: Regions) -> list[np.ndarray]:
        return list(self.encoder.regions(regions).half().numpy())


@dataclass
class Detections:
    """The detections of each photo, stored as the bytes of their JSON."""

    identity: Sequence[object]
    load: Callable[[], Detector]
    batch_size = 2

    @cached_property
    def detector(self) -> Detector:
        return self.load()

    def __call__(self, regions: Regions) -> list[np.ndarray]:
        found = [json.dumps(self.detector.detect(photo)) for photo, _ in regions]
        return [np.frombuffer(text.encode(), np.uint8) for text in found]

    def of(self, cache_dir: Path, photos: Sequence[Path]) -> list[list[Detection]]:
        stored = extract(cache_dir, self, [Crop(photo) for photo in photos])
        return [
            [Detection(tuple(box), label, score) for box, label, score in json.loads(bytes(found))]
            for found in stored
        ]
