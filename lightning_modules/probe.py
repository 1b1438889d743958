"""The category probe of Table 5."""

from collections.abc import Mapping, Sequence
from statistics import fmean

from deixis.files import Row
from lightning_modules.base import CellModule

METRICS = {"test": "accuracy", "fitted": "accuracy_train"}


class ProbeModule(CellModule):
    monitor = "accuracy"

    def score(self, parts: Mapping[str, Sequence[Row]]) -> dict[str, float]:
        return {
            METRICS[name]: fmean(row["label"] == row["target"] for row in rows)
            for name, rows in parts.items()
            if rows
        }

    def counts(self, parts: Mapping[str, Sequence[Row]]) -> dict[str, int]:
        return {"accuracy_train": len(parts["fitted"])}
