"""Any model that picks the region an expression means, such as Mao et al.'s."""

from collections.abc import Mapping, Sequence
from statistics import fmean

from deixis.boxes import hits
from deixis.files import Row
from lightning_modules.base import CellModule


class ReferringModule(CellModule):
    monitor = "accuracy"

    def score(self, parts: Mapping[str, Sequence[Row]]) -> dict[str, float]:
        """Set A is relational training examples, and set B relational test examples (Table 2)."""
        subsets = {
            "accuracy": parts["test"],
            "accuracy_set_a": parts.get("set_a", []),
            "accuracy_set_b": [row for row in parts["test"] if row["relational"]],
        }
        return {
            name: fmean(hits(row["box"], row["target"]) for row in rows)
            for name, rows in subsets.items()
            if rows
        }

    def counts(self, parts: Mapping[str, Sequence[Row]]) -> dict[str, int]:
        set_b = sum(row["relational"] for row in parts["test"])
        return {"accuracy_set_a": len(parts.get("set_a", [])), "accuracy_set_b": set_b}
