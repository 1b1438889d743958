"""The attribute LSTMs, the linear classifier and the most-frequent control."""

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any

import torch
from torchmetrics.functional.classification import binary_f1_score

from deixis.files import Row
from deixis.metrics.coco import bleu_1
from lightning_modules.base import CellModule


class AttributeModule(CellModule):
    monitor = "mean_f1"

    def score(self, parts: Mapping[str, Sequence[Row]]) -> dict[str, float]:
        rows = parts["test"]
        said = [_sentence(row["attributes"]) for row in rows]
        return {
            "mean_f1": fmean(_f1_scores(rows).values() or [0.0]),
            "Bleu_1": bleu_1(said, [[_sentence(row["target"])] for row in rows]),
        }

    def findings(self, rows: Sequence[Row], spec: Any) -> dict[str, list[Row]]:
        listing = [
            {"Attribute": name, "F1": score, "Present": sum(name in row["target"] for row in rows)}
            for name, score in _f1_scores(rows).items()
        ]
        return {"f1": listing}


def _f1_scores(rows: Sequence[Row]) -> dict[str, float]:
    """Of each attribute that is ever present. Ambiguous labels do not count."""
    scores = {}
    for name in sorted({name for row in rows for name in row["target"]}):
        clear = [row for row in rows if name not in row["ambiguous"]]
        said, true = (
            torch.tensor([name in row[key] for row in clear]) for key in ("attributes", "target")
        )
        scores[name] = binary_f1_score(said, true).item()
    return scores


def _sentence(attributes: Sequence[str]) -> str:
    """One token an attribute."""
    return " ".join(name.replace(" ", "_") for name in attributes)
