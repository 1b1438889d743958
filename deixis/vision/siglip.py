"""SigLIP (Zhai et al. 2023): regions and sentences as vectors in one space."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, Protocol

import torch
from PIL import Image
from torch import Tensor
from torch.nn import functional as F

from deixis.boxes import Box
from deixis.hub import load_pretrained
from deixis.vision.frozen import Frozen, Part, load_frozen
from deixis.vision.photos import warp
from deixis.vision.pixels import as_pixels

SIGLIP = "google/siglip-base-patch16-224"
CHUNK = 8

# Part of the key of every cached vector: change it whenever the same input would give another.
ENCODING = "upright RGB, bicubic warp, padded text, 8-bit layers on a CPU"


class Encoder(Protocol):
    name: str

    def regions(self, regions: Sequence[tuple[Image.Image, Box]]) -> Tensor: ...

    def sentences(self, texts: Sequence[str]) -> Tensor: ...


class SiglipVision(Part):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.tower = load_pretrained("SiglipVisionModel", name)
        side = self.tower.config.image_size
        self.example, self.facts = torch.zeros(2, 3, side, side), {"side": side}

    def forward(self, pixels: Tensor) -> tuple[Tensor]:
        return (self.tower(pixels).pooler_output,)


class SiglipText(Part):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.tower = load_pretrained("SiglipTextModel", name)
        length = self.tower.config.max_position_embeddings
        self.example, self.facts = torch.ones(2, length, dtype=torch.long), {"length": length}

    def forward(self, tokens: Tensor) -> tuple[Tensor]:
        return (self.tower(tokens).pooler_output,)


class Siglip:
    """Each tower loads when it is first used."""

    def __init__(self, name: str = SIGLIP, device: torch.device | str = "cpu") -> None:
        self.name, self.device = name, torch.device(device)

    @cached_property
    def vision(self) -> Frozen:
        return load_frozen(SiglipVision, self.name, self.device)

    @cached_property
    def text(self) -> Frozen:
        return load_frozen(SiglipText, self.name, self.device)

    @cached_property
    def tokenizer(self) -> Any:
        return load_pretrained("AutoTokenizer", self.name)

    def regions(self, regions: Sequence[tuple[Image.Image, Box]]) -> Tensor:
        """(N, D) unit vectors, on the CPU, of boxes in fractions of their photos."""
        side = self.vision.facts["side"]
        crops = [warp(photo, box, side, Image.Resampling.BICUBIC) for photo, box in regions]
        return _pooled(self.vision, as_pixels(crops, (0.5,) * 3, (0.5,) * 3))

    def sentences(self, texts: Sequence[str]) -> Tensor:
        """(N, D) unit vectors, on the CPU. SigLIP learnt on text padded to its full length."""
        padding = {"padding": "max_length", "max_length": self.text.facts["length"]}
        tokens = self.tokenizer(list(texts), truncation=True, **padding)
        return _pooled(self.text, torch.tensor(tokens.input_ids))


def _pooled(tower: Frozen, inputs: Tensor) -> Tensor:
    return F.normalize(torch.cat([tower.run(chunk)[0] for chunk in inputs.split(CHUNK)]))
