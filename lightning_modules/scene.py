"""The scene classifier over the 205 Places names."""

from collections.abc import Mapping, Sequence
from statistics import fmean

from deixis.files import Row
from lightning_modules.base import CellModule


class SceneModule(CellModule):
    monitor = "confidence"

    def score(self, parts: Mapping[str, Sequence[Row]]) -> dict[str, float]:
        """No caption data set has scene labels, so there is no accuracy to report."""
        return {"confidence": fmean(row["probability"] for row in parts["test"])}
