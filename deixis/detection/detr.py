"""DETR (Carion et al. 2020), which knows COCO's 80 classes."""

from itertools import pairwise
from typing import Any

import torch
from PIL import Image
from torch import nn
from torch.nn.utils.fusion import fuse_conv_bn_weights

from deixis.detection.detections import Detection, from_centres, surest
from deixis.hub import load_pretrained
from deixis.vision.pixels import IMAGENET_DEVIATION, IMAGENET_MEAN, as_pixels
from deixis.vision.precision import frozen_dtype

DETR = "facebook/detr-resnet-50"


class Detr:
    def __init__(self, name: str, side: int, device: torch.device) -> None:
        """`side` is the length to which a photo's shorter side is scaled."""
        self.side, self.device = side, device
        self.dtype = frozen_dtype(self.device)
        self.network = load_pretrained("DetrForObjectDetection", name).to(self.device)
        _fold_batch_norms(self.network)
        # The heads stay in float32: bfloat16 would round a corner to 1/256 of the photo.
        self.network.model.to(self.dtype, memory_format=torch.channels_last)
        labels = self.network.config.id2label
        self.names = [labels.get(index, "") for index in range(max(labels) + 1)]

    @torch.inference_mode()
    def detect(self, photo: Image.Image) -> list[Detection]:
        scale = min(self.side / min(photo.size), 5 / 3 * self.side / max(photo.size))
        width, height = (max(32, round(length * scale)) for length in photo.size)
        resized = photo.resize((width, height), Image.Resampling.BILINEAR, reducing_gap=2)
        pixels = as_pixels([resized], IMAGENET_MEAN, IMAGENET_DEVIATION)
        queries = self.network.model(pixels.to(self.device, self.dtype)).last_hidden_state[0]
        probabilities = self.network.class_labels_classifier(queries.float()).softmax(-1)
        scores, labels = probabilities[:, :-1].max(-1)  # the last class is "nothing"
        boxes = from_centres(self.network.bbox_predictor(queries.float()).sigmoid())
        return surest(boxes, labels, scores, self.names, min_score=0.05, max_overlap=0.7)


def _fold_batch_norms(network: nn.Module) -> None:
    """Merge each frozen batch norm into the convolution before it, which saves a pass."""
    for parent in list(network.modules()):
        children: list[tuple[str, Any]] = list(parent.named_children())
        for (_, conv), (name, norm) in pairwise(children):
            if isinstance(conv, nn.Conv2d) and hasattr(norm, "running_var"):
                statistics = norm.running_mean, norm.running_var, 1e-5, norm.weight, norm.bias
                conv.weight, conv.bias = fuse_conv_bn_weights(conv.weight, conv.bias, *statistics)
                setattr(parent, name, nn.Identity())
