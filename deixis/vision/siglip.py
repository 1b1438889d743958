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
from deixis.vision.photos import warp
from deixis.vision.pixels import as_pixels
from deixis.vision.precision import frozen_dtype

SIGLIP = "google/siglip-base-patch16-224"
CHUNK = 8


class Encoder(Protocol):
    name: str

    def regions(self, regions: Sequence[tuple[Image.Image, Box]]) -> Tensor: ...

    def sentences(self, texts: Sequence[str]) -> Tensor: ...


class Siglip:
    """Each tower loads when it is first used."""

    def __init__(self, name: str = SIGLIP, device: torch.device | str = "cpu") -> None:
        self.name, self.device = name, torch.device(device)
        self.dtype = frozen_dtype(self.device)

    @cached_property
    def vision(self) -> Any:
        return load_pretrained("SiglipVisionModel", self.name, dtype=self.dtype).to(self.device)

    @cached_property
    def text(self) -> Any:
        return load_pretrained("SiglipTextModel", self.name, dtype=self.dtype).to(self.device)

    @cached_property
    def tokenizer(self) -> Any:
        return load_pretrained("AutoTokenizer", self.name)

    @torch.no_grad()
    def regions(self, regions: Sequence[tuple[Image.Image, Box]]) -> Tensor:
        """(N, D) unit vectors, on the CPU, of boxes in fractions of their photos."""
        crops = [warp(photo, box, self.vision.config.image_size) for photo, box in regions]
        pixels = as_pixels(crops, (0.5,) * 3, (0.5,) * 3).to(self.device, self.dtype)
        return _pooled(self.vision, pixels)

    @torch.no_grad()
    def sentences(self, texts: Sequence[str]) -> Tensor:
        """(N, D) unit vectors, on the CPU. SigLIP learnt on text padded to its full length."""
        length = self.text.config.max_position_embeddings
        tokens = self.tokenizer(
            list(texts), padding="max_length", max_length=length, truncation=True
        )
        return _pooled(self.text, torch.tensor(tokens.input_ids, device=self.device))


def _pooled(tower: Any, inputs: Tensor) -> Tensor:
    vectors = torch.cat([tower(chunk).pooler_output for chunk in inputs.split(CHUNK)])
    return F.normalize(vectors.float(), dim=-1).cpu()
