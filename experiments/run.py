"""Run one table of cells.

    python -m experiments.run +exp=table3 [data_dir=DIR] [cells=[A,B]] [seeds=[0,1,2]] [NAME=VALUE]

With no data_dir it runs on demo scenes. --cfg prints every setting.
"""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import yaml

from deixis.errors import InputError
from experiments.cells import Cell, plan_cells
from experiments.config import experiments, load_config
from experiments.entry import run_command
from experiments.ranks import is_rank_zero
from experiments.reporting.finished import Finished
from experiments.reporting.outputs import write_outputs
from experiments.scheduling import run_cells
from experiments.tracking import Tracker


def main(arguments: Sequence[str]) -> None:
    overrides = [argument for argument in arguments if argument not in ("--cfg", "--help", "-h")]
    config = load_config(overrides)
    if "--cfg" in arguments:
        print(yaml.safe_dump(config, sort_keys=False))
    elif len(overrides) < len(arguments) or not config["table"]["name"]:
        print(__doc__)
        print("\n".join(f"    +exp={name:<19} {title}" for name, title in experiments().items()))
    else:
        cells = plan_cells(config)
        compute_table(config, cells)
        if is_rank_zero():
            write_outputs(config, list(map(Finished.of, cells)), output_dir(config))


def compute_table(config: dict[str, Any], cells: Sequence[Cell]) -> None:
    """Every table, sweep trial and rank comes through here."""
    if "WANDB_SWEEP_ID" in os.environ and len(cells) > 1:
        raise InputError("A sweep trial is one cell: give `cells` and `seeds` one value each.")
    folder = output_dir(config)
    if is_rank_zero():
        folder.mkdir(parents=True, exist_ok=True)  # a bad path shows before any training
    demo = not config["data_dir"]
    run_cells(cells, Tracker(config["table"]["name"], demo, str(folder), config["logger"]["wandb"]))


def output_dir(config: dict[str, Any]) -> Path:
    """Demo results never overwrite real ones, and no sweep trial overwrites another."""
    usual = Path("outputs", "" if config["data_dir"] else "demo", config["table"]["name"])
    folder = Path(str(config["output_dir"] or usual)).expanduser()
    if "WANDB_SWEEP_ID" in os.environ:
        return folder / "trials" / os.environ.get("WANDB_RUN_ID", "")
    return folder


if __name__ == "__main__":
    run_command(main)
