"""A pretrained detector as a model that an experiment can score."""

from dataclasses import replace
from functools import cached_property
from typing import Any

import torch
from torch import nn

from deixis.detection.choice import DetectorChoice
from deixis.detection.detections import Detection, Detector
from deixis.detection.inputs import DetectionBatch, DetectionSpec
from deixis.vision.photos import open_photo


class PretrainedDetector(nn.Module):
    """OWL-ViT is prompted with the data's own category names."""

    anchor: torch.Tensor  # follows the module from device to device

    def __init__(self, spec: DetectionSpec, detector: dict[str, Any]) -> None:
        super().__init__()
        self.choice = replace(DetectorChoice(**detector), prompts=spec.categories)
        self.register_buffer("anchor", torch.empty(0))

    @cached_property
    def detector(self) -> Detector:
        return self.choice.load(self.anchor.device)

    def forward(self, batch: DetectionBatch) -> list[list[Detection]]:
        return [self.detector.detect(open_photo(photo)) for photo in batch.photos]
