"""OWL-ViT (Minderer et al. 2022), which finds whatever it is given the name of."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import torch
from PIL import Image
from torch import Tensor
from torch.nn import functional as F

from deixis.boxes import WHOLE_PHOTO
from deixis.detection.detections import Detection, from_centres, surest
from deixis.hub import load_pretrained
from deixis.vision.photos import warp
from deixis.vision.pixels import as_pixels
from deixis.vision.precision import frozen_dtype

OWLVIT = "google/owlvit-base-patch32"
CLIP_MEAN = (0.48145466, 0.4578275, 0.40821073)
CLIP_DEVIATION = (0.26862954, 0.26130258, 0.27577711)


class Patches(NamedTuple):
    """The work on a photo's pixels, which serves any names."""

    features: Tensor  # (N, D)
    boxes: Tensor  # (N, 4)


class OwlVit:
    def __init__(
        self, names: Sequence[str] = (), name: str = OWLVIT, device: torch.device | str = "cpu"
    ) -> None:
        self.names, self.device = list(names), torch.device(device)
        self.dtype = frozen_dtype(self.device)
        self.tokenizer = load_pretrained("AutoTokenizer", name)
        self.network = load_pretrained("OwlViTForObjectDetection", name, dtype=self.dtype)
        for part in ("class_head", "box_head"):
            getattr(self.network, part).float()
        self.network.to(self.device)

    def detect(self, photo: Image.Image) -> list[Detection]:
        return self.find_own(self.patches(photo))

    def find_own(self, patches: Patches) -> list[Detection]:
        return self.find(patches, self.names, self._own_queries)

    @torch.inference_mode()
    def patches(self, photo: Image.Image) -> Patches:
        square = warp(photo, WHOLE_PHOTO, self.network.config.vision_config.image_size)
        pixels = as_pixels([square], CLIP_MEAN, CLIP_DEVIATION).to(self.device, self.dtype)
        grid = self.network.image_embedder(pixels)[0].float()  # (1, rows, columns, D)
        features = grid.flatten(1, 2)
        return Patches(features[0], from_centres(self.network.box_predictor(features, grid)[0]))

    @torch.inference_mode()
    def find(
        self, patches: Patches, names: Sequence[str], queries: Tensor | None = None
    ) -> list[Detection]:
        queries = self._queries(names) if queries is None else queries
        logits = self.network.class_predictor(patches.features[None], queries[None])[0][0]
        scores, labels = logits.sigmoid().max(-1)
        return surest(patches.boxes, labels, scores, names, min_score=0.003, max_overlap=0.5)

    @cached_property
    def _own_queries(self) -> Tensor:
        return self._queries(self.names)

    @torch.inference_mode()
    def _queries(self, names: Sequence[str]) -> Tensor:
        """(len(names), D)."""
        prompts = [f"a photo of a {name}" for name in names]
        tokens = self.tokenizer(
            prompts, padding=True, truncation=True, max_length=16, return_tensors="pt"
        )
        pooled = self.network.owlvit.text_model(**tokens.to(self.device)).pooler_output
        return F.normalize(self.network.owlvit.text_projection(pooled).float(), dim=-1)
