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
from deixis.vision.frozen import Part, load_frozen
from deixis.vision.photos import warp
from deixis.vision.pixels import as_pixels

OWLVIT = "google/owlvit-base-patch32"
CLIP_MEAN = (0.48145466, 0.4578275, 0.40821073)
CLIP_DEVIATION = (0.26862954, 0.26130258, 0.27577711)
TOKENS = 16


class Patches(NamedTuple):
    """The work on a photo's pixels, which serves any names."""

    directions: Tensor  # (N, D) unit vectors
    shifts: Tensor  # (N, 1), which with `scales` turn a cosine into a logit
    scales: Tensor  # (N, 1)
    boxes: Tensor  # (N, 4) logits of centres and sizes


class OwlVitVision(Part):
    free_axes = ()

    def __init__(self, name: str) -> None:
        super().__init__()
        self.network = load_pretrained("OwlViTForObjectDetection", name)
        side = self.network.config.vision_config.image_size
        self.example, self.facts = torch.zeros(1, 3, side, side), {"side": side}

    def forward(self, pixels: Tensor) -> tuple[Tensor, ...]:
        """The fields of `Patches`."""
        network, head = self.network, self.network.class_head
        features = network.image_embedder(pixels)[0].flatten(0, 2)
        directions, scales = F.normalize(head.dense0(features)), F.elu(head.logit_scale(features))
        boxes = network.box_head(features) + network.box_bias
        return directions, head.logit_shift(features), scales + 1, boxes


class OwlVitText(Part):
    example = torch.arange(2 * TOKENS).view(2, TOKENS)

    def __init__(self, name: str) -> None:
        super().__init__()
        both = load_pretrained("OwlViTForObjectDetection", name).owlvit
        self.tower, self.projection, self.facts = both.text_model, both.text_projection, {}

    def forward(self, tokens: Tensor) -> tuple[Tensor]:
        """(N, D). Attention is causal, so the padding needs no mask."""
        return (self.projection(self.tower(tokens).pooler_output),)


class OwlVit:
    def __init__(
        self, names: Sequence[str] = (), name: str = OWLVIT, device: torch.device | str = "cpu"
    ) -> None:
        self.names, self.tokenizer = list(names), load_pretrained("AutoTokenizer", name)
        self.vision = load_frozen(OwlVitVision, name, torch.device(device))
        self.text = load_frozen(OwlVitText, name, torch.device(device))

    def detect(self, photo: Image.Image) -> list[Detection]:
        return self.find(self.patches(photo))

    def patches(self, photo: Image.Image) -> Patches:
        square = warp(photo, WHOLE_PHOTO, self.vision.facts["side"], Image.Resampling.BICUBIC)
        return Patches(*self.vision.run(as_pixels([square], CLIP_MEAN, CLIP_DEVIATION)))

    def find(self, patches: Patches, names: Sequence[str] = ()) -> list[Detection]:
        """Things of `names`, or else of its own."""
        queries = self._queries(names) if names else self._own_queries
        logits = (patches.directions @ queries.T + patches.shifts) * patches.scales
        scores, labels = logits.sigmoid().max(-1)
        boxes = from_centres(patches.boxes.sigmoid())
        return surest(boxes, labels, scores, names or self.names, min_score=0.003, max_overlap=0.5)

    @cached_property
    def _own_queries(self) -> Tensor:
        return self._queries(self.names)

    def _queries(self, names: Sequence[str]) -> Tensor:
        """(len(names), D) unit vectors."""
        prompts = [f"a photo of a {name}" for name in names]
        tokens = self.tokenizer(prompts, padding="max_length", truncation=True, max_length=TOKENS)
        return F.normalize(self.text.run(torch.tensor(tokens.input_ids))[0])
