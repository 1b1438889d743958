"""The chosen detector, with its detections cached."""

from collections.abc import Sequence
from pathlib import Path

import torch

from datamodules.cache.keys import file_digest
from datamodules.demo.scenes import CATEGORIES
from datamodules.demo.vision import DemoDetector
from datamodules.extractors import Detections
from deixis.detection.choice import DetectorChoice
from deixis.detection.detections import DECODING, Detection, Detector


class CachedDetector(DetectorChoice):
    BACKENDS = (*DetectorChoice.BACKENDS, "demo")

    @property
    def names(self) -> Sequence[str]:
        return CATEGORIES if self.backend == "demo" else super().names

    def load(self, device: torch.device) -> Detector:
        return DemoDetector() if self.backend == "demo" else super().load(device)

    def of(
        self, cache_dir: Path, photos: list[Path], device: torch.device
    ) -> list[list[Detection]]:
        """The detections in each photo that reach `min_score`, surest first."""
        model = file_digest(Path(self.model)) if self.backend == "rcnn" else self.model
        identity = f"{self.backend} detections", model, self.side, self.prompts, DECODING
        found = Detections(identity, lambda: self.load(device)).of(cache_dir, photos)
        return [[one for one in many if one.score >= self.min_score] for many in found]
