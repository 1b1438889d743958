"""One wrapper over the detectors' back ends."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

import torch

from deixis.detection.detections import Detector
from deixis.errors import InputError, require_choice
from deixis.names.objects import COCO_OBJECTS, ILSVRC13_OBJECTS

PROMPTS = {"ilsvrc13": ILSVRC13_OBJECTS, "coco": COCO_OBJECTS}


@dataclass(frozen=True)
class DetectorChoice:
    BACKENDS: ClassVar[tuple[str, ...]] = ("detr", "owlvit", "rcnn")

    backend: str
    model: str  # a hub name or, for the R-CNN, a checkpoint
    min_score: float = 0.0  # below which a detection is not used
    side: int = 480  # DETR's shorter side
    prompts: str | Sequence[str] = "ilsvrc13"  # for OWL-ViT: ilsvrc13, coco, or a list of names

    def __post_init__(self) -> None:
        require_choice("detector backend", self.backend, self.BACKENDS)
        if isinstance(self.prompts, str):
            require_choice("prompts", self.prompts, PROMPTS)
        if not self.model:
            raise InputError(
                "The R-CNN needs detectors.rcnn.model=CHECKPOINT. "
                "`+exp=caption/detector cells=[rcnn]` trains one."
            )

    @property
    def names(self) -> Sequence[str]:
        """The labels that it can give."""
        if self.backend == "rcnn":
            from deixis.weights import read_weights

            return read_weights(Path(self.model), "RcnnHead").data["categories"]
        if self.backend == "detr":
            return COCO_OBJECTS
        return PROMPTS[self.prompts] if isinstance(self.prompts, str) else self.prompts

    def load(self, device: torch.device) -> Detector:
        if self.backend == "detr":
            from deixis.detection.detr import Detr

            return Detr(self.model, self.side, device)
        if self.backend == "owlvit":
            from deixis.detection.owlvit import OwlVit

            return OwlVit(self.names, self.model, device)
        from deixis.detection.rcnn import Rcnn

        return Rcnn(Path(self.model), device)
