"""Assemble the table of a finished W&B sweep.

python -m experiments.collect ENTITY/PROJECT/SWEEP_ID [output_dir=OUT]
"""

import json
from collections.abc import Sequence
from typing import Any

from deixis.errors import InputError
from experiments.config import load_config
from experiments.entry import run_command
from experiments.reporting.finished import Finished
from experiments.run import output_dir
from experiments.sweeping.definition import Sweep
from experiments.sweeping.summary import Trial, write_sweep


def main(arguments: Sequence[str]) -> None:
    if not arguments or arguments[0] in ("--help", "-h"):
        print(__doc__)
        return
    sweep, runs = _fetch(arguments[0])
    if not runs:
        raise InputError(f"Sweep {arguments[0]} has no finished trial.")
    if len({run["demo"] for run, _ in runs}) > 1:
        raise InputError("Some of its agents ran on demo scenes. Set DEIXIS_DATA_DIR for them all.")
    config = load_config([*sweep.overrides, *arguments[1:]])
    config["data_dir"] = None if runs[0][0]["demo"] else "the agents' own"

    trials = {}  # a trial that ran twice counts once
    for run, result in runs:
        settings = {name: run[name] for name in sweep.parameters}
        cell = Finished(run["cell"], run["label"], run["seed"], run["recipe"], result)
        trials[json.dumps(settings)] = Trial(settings, cell)
    if sweep.method == "grid":
        wanted = [json.dumps(settings) for settings in sweep.grid()]
        if missing := [key for key in wanted if key not in trials]:
            raise InputError(
                f"{len(missing)} of {len(wanted)} trials have not finished, such as {missing[0]}."
            )
        trials = {key: trials[key] for key in wanted}
    write_sweep(config, list(trials.values()), sweep.method == "grid", output_dir(config))


def _fetch(path: str) -> tuple[Sweep, list[tuple[dict[str, Any], dict[str, Any]]]]:
    """The sweep, and the config and result of each finished run."""
    import wandb

    try:
        remote = wandb.Api().sweep(path)
        runs = [
            (run.config, json.loads(run.summary["result"]))
            for run in remote.runs
            if run.state == "finished" and "result" in run.summary
        ]
        return Sweep.of(remote.config), runs
    except (wandb.Error, ValueError, KeyError) as error:
        raise InputError(f"Cannot read the sweep {path}: {error}") from error


if __name__ == "__main__":
    run_command(main)
