"""R-CNN (Girshick et al. 2014): proposals, warped crops, CNN features, SVMs and box regression."""

from pathlib import Path

import torch
from PIL import Image
from torch import Tensor, nn
from torch.nn import functional as F
from torchvision.ops import box_convert, box_iou

from deixis.detection.detections import Detection, from_centres, surest
from deixis.detection.inputs import DetectionBatch, DetectionSpec
from deixis.detection.proposals import propose
from deixis.vision.backbones import load_backbone
from deixis.vision.photos import warp
from deixis.weights import read_weights

POSITIVE_IOU, NEGATIVE_IOU = 0.6, 0.3  # a proposal in between is neither
OFFSET_UNIT = 0.1


class RcnnHead(nn.Module):
    """One linear SVM for each category, and one linear regression of boxes for all.

    They train by gradient descent, where the hinge itself picks out the hard negatives.
    """

    def __init__(self, spec: DetectionSpec, positive_weight: float = 10.0) -> None:
        super().__init__()
        self.categories, self.positive_weight = spec.categories, positive_weight
        self.svms = nn.Linear(spec.feature_size, len(spec.categories))
        self.regression = nn.Linear(spec.feature_size, 4)
        for parameter in self.parameters():
            nn.init.zeros_(parameter)

    def margins_and_offsets(self, features: Tensor) -> tuple[Tensor, Tensor]:
        """(N, categories) and (N, 4), from (N, F). A margin starts at "background"."""
        features = F.layer_norm(features, features.shape[-1:])
        return self.svms(features).float() - 1, OFFSET_UNIT * self.regression(features).float()

    def loss(self, batch: DetectionBatch) -> Tensor:
        photos = zip(batch.proposals, batch.features, batch.truth, strict=True)
        return torch.stack([self._photo_loss(*photo) for photo in photos]).mean()

    def forward(self, batch: DetectionBatch) -> list[list[Detection]]:
        return [self.detect(*photo) for photo in zip(batch.proposals, batch.features, strict=True)]

    def detect(self, proposals: Tensor, features: Tensor) -> list[Detection]:
        """From one photo's (N, 4) proposals and their (N, F) features."""
        margins, offsets = self.margins_and_offsets(features)
        centres, sizes = _centres_and_sizes(proposals)
        moved = centres + offsets[:, :2] * sizes, sizes * offsets[:, 2:].clamp(max=2).exp()
        scores, labels = margins.sigmoid().max(-1)
        boxes = from_centres(torch.cat(moved, -1))
        return surest(boxes, labels, scores, self.categories, min_score=0.2, max_overlap=0.3)

    def _photo_loss(self, proposals: Tensor, features: Tensor, truth: Tensor) -> Tensor:
        real = proposals[:, 2] > proposals[:, 0]
        proposals, truth = proposals[real], F.pad(truth, (0, 0, 0, 1))  # never no objects at all
        margins, offsets = self.margins_and_offsets(features[real])
        overlaps = box_iou(proposals, truth[:, :4]).nan_to_num()  # (N, G)
        categories = truth[:, 4].long().expand_as(overlaps)
        by_category = torch.zeros_like(margins).scatter_reduce(1, categories, overlaps, "amax")
        hinge = self.positive_weight * ((1 - margins).relu() * (by_category >= POSITIVE_IOU)).sum()
        hinge = hinge + ((1 + margins).relu() * (by_category < NEGATIVE_IOU)).sum()

        best, nearest = overlaps.max(1)
        near = best >= POSITIVE_IOU
        centres, sizes = _centres_and_sizes(proposals[near])
        true_centres, true_sizes = _centres_and_sizes(truth[nearest[near], :4])
        wanted = torch.cat([(true_centres - centres) / sizes, (true_sizes / sizes).log()], -1)
        return hinge + ((offsets[near] - wanted) / OFFSET_UNIT).square().sum()


def _centres_and_sizes(boxes: Tensor) -> tuple[Tensor, ...]:
    return box_convert(boxes, "xyxy", "cxcywh").split(2, -1)


class Rcnn:
    """A trained head, with the proposals and the backbone that it was trained on."""

    def __init__(self, checkpoint: Path, device: torch.device) -> None:
        weights = read_weights(checkpoint, RcnnHead.__name__)
        spec = DetectionSpec(weights.data["categories"], weights.data["feature_size"])
        self.head = RcnnHead(spec)
        weights.load_into(self.head)
        self.backbone = load_backbone(weights.data["backbone"], device)
        self.count = weights.data["proposals"]

    @torch.inference_mode()
    def detect(self, photo: Image.Image) -> list[Detection]:
        proposals = torch.from_numpy(propose(photo, self.count))
        features = [
            self.backbone.vectors([warp(photo, box, self.backbone.side) for box in some.tolist()])
            for some in proposals.split(64)
        ]
        return self.head.detect(proposals, torch.cat(features).cpu())
