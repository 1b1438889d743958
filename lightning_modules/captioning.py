"""Any model that says a sentence: the generator, the holistic baselines and the controls."""

from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from typing import Any

import torch
from torch import Tensor

from deixis.files import Row
from deixis.metrics.captions import CaptionMetrics
from deixis.metrics.chair import chair
from deixis.metrics.coco import cider
from deixis.text.tokens import tokenize
from deixis.vision.precision import has_bfloat16
from lightning_modules.base import CellModule


class CaptionModule(CellModule):
    monitor = "CIDEr"

    def training_step(self, batch: Any) -> Tensor:
        """`medium` precision allows bfloat16, which torch itself uses only on matrix units."""
        allowed = torch.get_float32_matmul_precision() == "medium"
        in_half = allowed and self.device.type == "cpu" and has_bfloat16()
        with torch.autocast("cpu") if in_half else nullcontext():
            return super().training_step(batch)

    def score(self, parts: Mapping[str, Sequence[Row]]) -> dict[str, float]:
        rows = parts["test"]
        metrics = CaptionMetrics(sync_on_compute=False)  # the rows are gathered already
        metrics.update(
            *([row[key] for row in rows] for key in ("image_id", "caption", "references"))
        )
        scores = {name: value.item() for name, value in metrics.compute().items()}
        boxed = [(r["caption"], r["references"], r["objects"]) for r in rows if "objects" in r]
        return scores | ({"CHAIR": chair(boxed)} if boxed else {})

    def counts(self, parts: Mapping[str, Sequence[Row]]) -> dict[str, int]:
        boxed = sum("objects" in row for row in parts["test"])
        return {"CHAIR": boxed} if boxed else {}

    def holdout_score(self, rows: Sequence[Row]) -> float:
        """On our own tokens, which spares each epoch two starts of Java."""
        references = [list(map(_plain, row["references"])) for row in rows]
        return cider([_plain(row["caption"]) for row in rows], references)


def _plain(text: str) -> str:
    return " ".join(tokenize(text))
