"""A finished cell, as tables and reports read it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from deixis.files import Row, read_jsonl
from experiments.cells import Cell


@dataclass
class Finished:
    name: str
    label: str
    seed: int
    recipe: dict[str, Any]
    result: dict[str, Any]
    directory: Path | None = None  # None for a cell that is known only from W&B
    data_dir: Path | None = None

    @classmethod
    def of(cls, cell: Cell) -> "Finished":
        place = cell.directory, cell.storage.data_dir
        return cls(cell.name, cell.label, cell.seed, cell.recipe, cell.result(), *place)

    @cached_property
    def rows(self) -> list[Row]:
        return read_jsonl(self.directory / "predictions.jsonl") if self.directory else []

    def predicts(self, key: str) -> bool:
        return bool(self.rows) and key in self.rows[0]

    def photo(self, row: Row) -> Path | None:
        path = self.data_dir / row["photo"] if self.data_dir and row.get("photo") else None
        return path if path and path.is_file() else None


def by_name(cells: Sequence[Finished]) -> list[list[Finished]]:
    """The seeds of each cell."""
    groups: dict[str, list[Finished]] = {}
    for cell in cells:
        groups.setdefault(cell.name, []).append(cell)
    return list(groups.values())
