"""The output files of a finished sweep, whoever ran its trials."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from experiments.reporting.finished import Finished, by_name
from experiments.reporting.outputs import write_outputs
from experiments.sweeping.definition import as_overrides


class Trial(NamedTuple):
    settings: dict[str, Any]
    cell: Finished


def write_sweep(
    config: dict[str, Any], trials: Sequence[Trial], is_grid: bool, folder: Path
) -> None:
    """A search shows only held-out scores, so that nobody picks a trial by the test."""
    cells = _named(trials)
    if not is_grid:
        best = max(
            by_name(cells), key=lambda group: fmean(c.result["holdout_score"] for c in group)
        )
        table = config["table"] | {
            "title": f"A search for {config['table']['name']}",
            "columns": {"holdout": "Held-out score"},
            "quoted": {},
            "notes": [f"Best on held-out training data: {best[0].label}."],
        }
        config = config | {"table": table}
    write_outputs(config, cells, folder)


def _named(trials: Sequence[Trial]) -> list[Finished]:
    """Trials that differ in more than cell and seed are rows of their own, named by how."""
    varied = [
        name
        for name in trials[0].settings
        if name not in ("cells", "seeds") and len({repr(t.settings.get(name)) for t in trials}) > 1
    ]
    if not varied:
        return [trial.cell for trial in trials]
    variants = [" ".join(as_overrides({n: trial.settings[n] for n in varied})) for trial in trials]
    numbers = {variant: number for number, variant in enumerate(dict.fromkeys(variants), 1)}
    return [
        replace(cell, name=f"{cell.name}-{numbers[variant]}", label=f"{cell.label} ({variant})")
        for (_, cell), variant in zip(trials, variants, strict=True)
    ]
