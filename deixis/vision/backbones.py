"""Frozen CNNs that turn square crops into vectors or grids of vectors."""

import copy
from collections.abc import Sequence
from typing import Any

import torch
from PIL import Image
from torch import Tensor, nn
from torch.nn import functional as F

from deixis.hub import fetching
from deixis.vision.pixels import IMAGENET_DEVIATION, IMAGENET_MEAN, as_pixels
from deixis.vision.precision import frozen_dtype
from deixis.vision.winograd import use_winograd

# Part of the key of every cached feature: change it whenever a crop would give other numbers.
PREPROCESSING = "upright RGB, bilinear warp, the backbone's own size, mean and deviation"

CPU_CHUNK = 3  # crops whose feature maps still fit the processor's cache


class Backbone(nn.Module):
    """A convolutional trunk, the layers that make one vector of its maps, and the last layer."""

    side = 224
    mean: Sequence[float] = IMAGENET_MEAN
    deviation: Sequence[float] = IMAGENET_DEVIATION
    classifier: nn.Linear | None = None
    device, dtype = torch.device("cpu"), torch.float32

    def trunk(self, pixels: Tensor) -> Tensor:
        raise NotImplementedError

    def neck(self, maps: Tensor) -> Tensor:
        return maps.flatten(1)

    @torch.inference_mode()
    def vectors(self, crops: Sequence[Image.Image]) -> Tensor:
        """(N, D) activations before the classifier: fc7 in VGG-16 and AlexNet."""
        return self.neck(self._maps(crops)).float()

    @torch.inference_mode()
    def grids(self, crops: Sequence[Image.Image]) -> Tensor:
        """(N, cells, C) last feature maps, row by row."""
        return self._maps(crops).flatten(2).mT.float()

    def _maps(self, crops: Sequence[Image.Image]) -> Tensor:
        pixels = as_pixels(crops, self.mean, self.deviation).to(self.device, self.dtype)
        chunks = pixels.split(CPU_CHUNK if self.device.type == "cpu" else len(pixels))
        return torch.cat([self.trunk(chunk) for chunk in chunks])


class TimmBackbone(Backbone):
    def __init__(self, network: Any, device: torch.device) -> None:
        super().__init__()
        settings = network.pretrained_cfg
        self.side = settings["input_size"][-1]
        self.mean, self.deviation = settings["mean"], settings["std"]
        self.network = network
        classifier = network.get_classifier()
        self.classifier = classifier if isinstance(classifier, nn.Linear) else None
        layers = getattr(network, "features", None)
        in_float32 = device.type == "cpu" and frozen_dtype(device) == torch.float32
        if in_float32 and isinstance(layers, nn.Sequential):
            use_winograd(layers)

    def trunk(self, pixels: Tensor) -> Tensor:
        return self.network.forward_features(pixels)

    def neck(self, maps: Tensor) -> Tensor:
        return self.network.forward_head(maps, pre_logits=True)


class TorchvisionBackbone(Backbone):
    """torchvision's AlexNet or VGG."""

    def __init__(self, network: Any) -> None:
        super().__init__()
        self.features = nn.Sequential(network.features, network.avgpool)
        self.hidden, self.classifier = network.classifier[:-1], network.classifier[-1]

    def trunk(self, pixels: Tensor) -> Tensor:
        return self.features(pixels)

    def neck(self, maps: Tensor) -> Tensor:
        return self.hidden(maps.flatten(1))


class ThumbnailBackbone(Backbone):
    """No network: a 12 x 12 thumbnail, and which colours it holds. Enough for demo scenes."""

    side, mean, deviation = 12, (0.85, 0.85, 0.85), (0.5, 0.5, 0.5)

    def trunk(self, pixels: Tensor) -> Tensor:
        return F.pixel_unshuffle(pixels, 3)

    def neck(self, maps: Tensor) -> Tensor:
        pixels = F.pixel_shuffle(maps, 3).flatten(2).mT  # (N, 144, 3)
        levels = torch.linspace(-1.5, 0.3, 6)
        distances = torch.cdist(pixels, torch.cartesian_prod(levels, levels, levels))
        colours = (-distances.square() / 0.05).exp().amax(1)
        return torch.cat([maps.flatten(1), 8 * colours], 1)


def load_backbone(name: str, device: torch.device | str = "cpu") -> Backbone:
    """Load a timm model by its hub name, `torchvision/alexnet`, or `thumbnail`.

    `NAME@112` reads crops of that side, in place of the network's own.
    """
    device = torch.device(device)
    name, _, side = name.partition("@")
    if name == "thumbnail":
        return ThumbnailBackbone()
    backbone: Backbone
    with fetching(name):
        if name.startswith("torchvision/"):
            from torchvision.models import get_model

            backbone = TorchvisionBackbone(get_model(name.split("/")[1], weights="DEFAULT"))
        else:
            import timm

            backbone = TimmBackbone(timm.create_model(f"hf-hub:{name}", pretrained=True), device)
        backbone.side = int(side or backbone.side)
    classifier = copy.deepcopy(backbone.classifier)  # models tune it, so it stays in float32
    backbone.device, backbone.dtype = device, frozen_dtype(device)
    backbone.to(device, backbone.dtype, memory_format=torch.channels_last)  # type: ignore[call-overload]
    backbone.classifier = classifier
    return backbone.eval().requires_grad_(False)
