"""Laying finished cells out as a table."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean, stdev
from typing import Any, NamedTuple

from deixis.files import Row
from experiments.reporting.finished import Finished, by_name
from experiments.reporting.galleries import caption_gallery

MAX_QUOTED_COLUMNS = 3  # with more metrics, the paper's figures are rows


class Figure(NamedTuple):
    mean: float
    digits: int = 0
    deviation: float | None = None

    def __str__(self) -> str:
        spread = "" if self.deviation is None else f" ± {self.deviation:.{self.digits}f}"
        return f"{self.mean:,.{self.digits}f}{spread}"


@dataclass
class Table:
    title: str
    rows: list[dict[str, str | Figure]]  # a row may lack a column
    notes: list[str]

    @property
    def columns(self) -> list[str]:
        widest_first = sorted(self.rows, key=len, reverse=True)
        return list(dict.fromkeys(column for row in widest_first for column in row))

    def is_numeric(self, column: str) -> bool:
        return any(isinstance(row.get(column), Figure) for row in self.rows)


def build_table(spec: dict[str, Any], cells: Sequence[Finished], demo: bool) -> Table:
    """`spec` is the `table` section of an experiment's config."""
    groups = by_name(cells)
    notes = [note for cell in cells for note in cell.result["notes"]] + spec["notes"]
    if spec["shows"] == "metrics":
        quoted = {} if demo else spec["quoted"]
        rows = _metric_rows(spec, groups, quoted)
        notes += _seed_notes(groups) + ([spec["quoted_note"]] if quoted else [])
    elif spec["shows"] == "gallery":
        rows = [
            {"Image": str(item.image_id), "System": system, "Description": text}
            for item in caption_gallery(groups)
            for system, text in item.sentences
        ]
    else:
        rows = listing([group[0] for group in groups], spec["shows"])
    sources = ", ".join(dict.fromkeys(cell.result["data"] for cell in cells))
    if demo:
        notes.insert(0, "Drawn demo scenes and small models: set data_dir for real figures.")
    title = f"{spec['title']} ({f'demo data in the format of {sources}' if demo else sources})"
    return Table(title, rows, list(dict.fromkeys(notes)))


def listing(cells: Sequence[Finished], name: str) -> list[Row]:
    """The findings called `name`, with their system if several cells have them."""
    found = [(cell, cell.result["findings"].get(name, [])) for cell in cells]
    firsts = [tuple(rows[0].values())[:1] for _, rows in found if rows]
    several = len(set(firsts)) < len(firsts)
    return [
        ({"System": cell.label} if several else {}) | {k: _entry(v) for k, v in row.items()}
        for cell, rows in found
        for row in rows
    ]


def _entry(value: object) -> str | Figure:
    if isinstance(value, int | float):
        return Figure(value, 3 if isinstance(value, float) else 0)
    return str(value)


def _metric_rows(
    spec: dict[str, Any], groups: list[list[Finished]], quoted: dict[str, dict[str, float]]
) -> list[Row]:
    scale, digits = (100, 2) if spec["percent"] else (1, 3)
    beside = len(spec["columns"]) <= MAX_QUOTED_COLUMNS
    rows: list[Row] = []
    for group in groups:
        first = group[0]
        row: Row = {"System": first.label}
        for metric, title in spec["columns"].items():
            scored = [{"holdout": c.result["holdout_score"], **c.result["metrics"]} for c in group]
            values = [scale * one[metric] for one in scored if one.get(metric) is not None]
            if values:
                row[title] = Figure(fmean(values), digits, stdev(values) if values[1:] else None)
            if beside and metric in quoted.get(first.name, {}):
                row[f"{title}, paper"] = Figure(quoted[first.name][metric], digits)
            if metric in first.result["counts"]:
                row[f"{title}, n"] = Figure(first.result["counts"][metric])
        rows.append(row | {"n": Figure(first.result["n"])})
    for name, figures in quoted.items():
        if "label" in figures and not (beside and any(g[0].name == name for g in groups)):
            suffix = ", paper" if beside else ""
            entries = {
                f"{title}{suffix}": Figure(figures[metric], digits)
                for metric, title in spec["columns"].items()
                if metric in figures
            }
            rows.append({"System": f"{figures['label']} (quoted)", **entries})
    return rows


def _seed_notes(groups: list[list[Finished]]) -> list[str]:
    counts = sorted({len(group) for group in groups})
    if counts == [1]:
        return ["One seed."]
    return [f"Mean ± standard deviation over {' or '.join(map(str, counts))} seeds."]
