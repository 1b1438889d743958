"""COCO's caption metrics as a torchmetrics Metric."""

import json
from collections.abc import Sequence

import torch
from torch import Tensor
from torchmetrics import Metric
from torchmetrics.utilities import dim_zero_cat

from deixis.metrics.coco import caption_scores


class CaptionMetrics(Metric):
    """BLEU-1..4, METEOR, ROUGE-L and CIDEr over everything given to `update`, on any rank.

    An id counts once, so a sampler's repeats change nothing. Text is kept as bytes, which
    torchmetrics can gather.
    """

    is_differentiable, higher_is_better, full_state_update = False, True, False
    lines: list[Tensor]

    def __init__(self, sync_on_compute: bool = True) -> None:
        super().__init__(sync_on_compute=sync_on_compute)
        self.add_state("lines", [], dist_reduce_fx="cat")

    def update(
        self, ids: Sequence[int | str], captions: Sequence[str], references: Sequence[Sequence[str]]
    ) -> None:
        text = "".join(
            json.dumps(row) + "\n" for row in zip(ids, captions, references, strict=True)
        )
        self.lines.append(
            torch.tensor(bytearray(text.encode()), dtype=torch.uint8, device=self.device)
        )

    def compute(self) -> dict[str, Tensor]:
        lines = dim_zero_cat(self.lines).cpu().numpy().tobytes().splitlines()
        rows = {key: texts for key, *texts in map(json.loads, lines)}
        scores = caption_scores(*zip(*rows.values(), strict=True))
        return {name: torch.tensor(value, dtype=torch.float64) for name, value in scores.items()}
