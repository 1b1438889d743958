"""Any detector: DETR, OWL-ViT, or the R-CNN, which also trains."""

from collections.abc import Mapping, Sequence

import torch
from torch import Tensor
from torchmetrics.detection import MeanAveragePrecision

from deixis.files import Row
from lightning_modules.base import CellModule


class DetectorModule(CellModule):
    monitor = "mAP_50"

    def score(self, parts: Mapping[str, Sequence[Row]]) -> dict[str, float]:
        """COCO's mean average precision, over IoU 0.5 to 0.95 and at 0.5 alone."""
        rows = parts["test"]
        labels: dict[str, int] = {}

        def tensors(boxes: Sequence[Row], name: str, key: str) -> dict[str, Tensor]:
            ids = [labels.setdefault(box["label"], len(labels)) for box in boxes]
            return {
                "boxes": torch.tensor([box["box"] for box in boxes]).view(-1, 4),
                "labels": torch.tensor(ids, dtype=torch.long),
                name: torch.tensor([box[key] + 0 for box in boxes]),
            }

        metric = MeanAveragePrecision(sync_on_compute=False)  # the rows are gathered already
        metric.update(
            [tensors(row["detections"], "scores", "score") for row in rows],
            [tensors(row["objects"], "iscrowd", "crowd") for row in rows],
        )
        scores = metric.compute()
        return {"mAP": max(scores["map"].item(), 0), "mAP_50": max(scores["map_50"].item(), 0)}
