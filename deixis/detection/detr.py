"""DETR (Carion et al. 2020), which knows COCO's 80 classes."""

import torch
from PIL import Image
from torch import Tensor

from deixis.detection.detections import Detection, from_centres, surest
from deixis.hub import load_pretrained
from deixis.vision.frozen import Part, load_frozen
from deixis.vision.pixels import IMAGENET_DEVIATION, IMAGENET_MEAN, as_pixels

DETR = "facebook/detr-resnet-50"


class DetrNetwork(Part):
    example, free_axes, int8 = torch.zeros(1, 3, 96, 128), (2, 3), False

    def __init__(self, name: str) -> None:
        super().__init__()
        self.network = load_pretrained("DetrForObjectDetection", name)
        labels = self.network.config.id2label
        self.facts = {"names": [labels.get(index, "") for index in range(max(labels) + 1)]}

    def forward(self, pixels: Tensor) -> tuple[Tensor, Tensor]:
        """Logits of each query's class and box: half precision would round a sigmoid coarsely."""
        queries = self.network.model(pixels).last_hidden_state[0]
        return self.network.class_labels_classifier(queries), self.network.bbox_predictor(queries)


class Detr:
    def __init__(self, name: str, side: int, device: torch.device) -> None:
        """`side` is the length to which a photo's shorter side is scaled."""
        self.side, self.network = side, load_frozen(DetrNetwork, name, device)

    def detect(self, photo: Image.Image) -> list[Detection]:
        scale = min(self.side / min(photo.size), 5 / 3 * self.side / max(photo.size))
        width, height = (max(32, round(length * scale)) for length in photo.size)
        resized = photo.resize((width, height), Image.Resampling.BILINEAR, reducing_gap=2)
        classes, boxes = self.network.run(as_pixels([resized], IMAGENET_MEAN, IMAGENET_DEVIATION))
        scores, labels = classes.softmax(-1)[:, :-1].max(-1)  # the last class is "nothing"
        corners, names = from_centres(boxes.sigmoid()), self.network.facts["names"]
        return surest(corners, labels, scores, names, min_score=0.05, max_overlap=0.7)
