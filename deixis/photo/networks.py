"""The networks behind the product. Each loads once, when first needed, and all callers share it."""

from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path

import torch
from torch import Tensor

from deixis.detection.choice import DetectorChoice
from deixis.detection.detections import Detector
from deixis.detection.detr import DETR
from deixis.detection.owlvit import OwlVit
from deixis.errors import InputError
from deixis.names.objects import ILSVRC13_OBJECTS
from deixis.vision.precision import best_device
from deixis.vision.siglip import Siglip
from deixis.weights import Weights, read_weights

SHIPPED = Path(__file__).parents[1] / "models"
USUAL_DETECTOR = DetectorChoice("detr", DETR, min_score=0.6)


def head_weights(model: str | Path | None, name: str, kind: str) -> Weights:
    """A user's own model, or the shipped one called `name`."""
    return read_weights(
        Path(model).expanduser() if model else SHIPPED / f"{name}.safetensors", kind
    )


@cache
def detector(choice: DetectorChoice) -> Detector:
    return choice.load(best_device())


@cache
def encoder(name: str) -> Siglip:
    if name == "demo":
        raise InputError("This model was trained on demo scenes. Train one with a data_dir.")
    return Siglip(name, best_device())


@cache
def open_detector() -> OwlVit:
    return OwlVit(ILSVRC13_OBJECTS, device=best_device())


def sentence_vectors(name: str, texts: Sequence[str]) -> Tensor:
    """(len(texts), D) from the encoder `name`."""
    return torch.stack([_sentence_vector(name, text) for text in texts])


@lru_cache(maxsize=1024)
def _sentence_vector(name: str, text: str) -> Tensor:
    return encoder(name).sentences([text])[0]
