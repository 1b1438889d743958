"""A finished cell, as tables and reports read it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from deixis.files import Row, read_json, read_jsonl
from experiments.cells import Cell


@dataclass
class Finished:
    name: str
    label: str
    seed: int
    recipe: dict[str, Any]
    directory: Path
    data_dir: Path | None  # where its photos are

    @classmethod
    def of(cls, cell: Cell) -> "Finished":
        place = cell.directory, cell.storage.data_dir
        return cls(cell.name, cell.label, cell.seed, cell.recipe, *place)

    @cached_property
    def result(self) -> dict[str, Any]:
        return read_json(self.directory / "result.json")

    @cached_property
    def rows(self) -> list[Row]:
        return read_jsonl(self.directory / "predictions.jsonl")

    def photo(self, row: Row) -> Path | None:
        path = self.data_dir / row["photo"] if self.data_dir and row.get("photo") else None
        return path if path and path.is_file() else None


def by_name(cells: Sequence[Finished]) -> list[list[Finished]]:
    """The seeds of each cell."""
    groups: dict[str, list[Finished]] = {}
    for cell in cells:
        groups.setdefault(cell.name, []).append(cell)
    return list(groups.values())
