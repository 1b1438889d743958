"""Run a W&B sweep file here, with no account.

    python -m experiments.sweep sweeps/rec_table3.yaml [NAME=VALUE]

An override of a swept setting fixes it, so cells=[A,B] or seeds=[0] runs a part of a grid.
"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import Any

from deixis.errors import InputError
from experiments.cells import plan_cells
from experiments.config import load_config, setting_name
from experiments.entry import run_command
from experiments.ranks import is_rank_zero
from experiments.reporting.finished import Finished
from experiments.run import compute_table, output_dir
from experiments.sweeping.definition import Sweep, as_overrides, read_sweep
from experiments.sweeping.search import next_point
from experiments.sweeping.summary import Trial, write_sweep


def main(arguments: Sequence[str]) -> None:
    if not arguments or arguments[0] in ("--help", "-h"):
        print(__doc__)
        return
    sweep, own = read_sweep(Path(arguments[0])), list(arguments[1:])
    fixed = set(map(setting_name, own))
    sweep = replace(
        sweep,
        overrides=[o for o in sweep.overrides if setting_name(o) not in {"logger", *fixed}] + own,
        parameters={name: space for name, space in sweep.parameters.items() if name not in fixed},
    )
    config = load_config(sweep.overrides)
    if not config["table"]["name"]:
        raise InputError(f"The command of {arguments[0]} names no experiment, such as +exp=table3.")
    if sweep.method != "grid" and not config["output_dir"]:  # apart from the table's own files
        config["output_dir"] = str(output_dir(config).with_name(Path(arguments[0]).stem))
    trials = _run(sweep, config, sweep.grid()) if sweep.method == "grid" else _search(sweep, config)
    if is_rank_zero():
        write_sweep(config, trials, sweep.method == "grid", output_dir(config))


def _run(sweep: Sweep, config: dict[str, Any], points: Sequence[dict[str, Any]]) -> list[Trial]:
    """All are planned first, so that a bad setting stops the sweep before any training."""
    planned = [
        (settings, cell)
        for settings in points
        for cell in plan_cells(load_config([*sweep.overrides, *as_overrides(settings)]))
    ]
    compute_table(config, [cell for _, cell in planned])
    return [Trial(settings, Finished.of(cell)) for settings, cell in planned]


def _search(sweep: Sweep, config: dict[str, Any]) -> list[Trial]:
    points: list[Any] = []
    scores: list[float] = []
    trials: dict[Path | None, Trial] = {}  # a small space draws some cells twice
    for _ in range(max(sweep.trials, 1)):
        points.append(next_point(points, scores, len(sweep.parameters), sweep.method == "bayes"))
        spaces = zip(sweep.parameters.items(), points[-1], strict=True)
        found = _run(sweep, config, [{name: space.at(x) for (name, space), x in spaces}])
        held_out = [trial.cell.result["holdout_score"] for trial in found]
        if None in held_out:
            raise InputError("A search needs cells that train, and held-out data to score them on.")
        scores.append(fmean(held_out))
        trials |= {trial.cell.directory: trial for trial in found}
    return list(trials.values())


if __name__ == "__main__":
    run_command(main)
