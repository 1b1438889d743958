"""Time deixis beside what a user would run instead. Use a quiet machine.

python -m benchmarks.run [NAME...] [data_dir=DIR]
"""

import os
import subprocess
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from benchmarks.timing import Race, measured, run_alone, run_race
from deixis.errors import InputError, require_choice
from experiments.entry import run_command

MODULES = {
    "photo_races": "locate locate_again locate_novel locate_command describe score vgg",
    "model_races": "graph_training graph_evaluation lightning mao_ranking "
    "captioner_training beam_search",
    "processes": "starts growth server",
}
JOBS = {job: module for module, jobs in MODULES.items() for job in jobs.split()}


def main(arguments: Sequence[str]) -> None:
    """Each job has a process of its own, and so has each side of a race for its memory."""
    settings = dict(argument.split("=", 1) for argument in arguments if "=" in argument)
    folder = settings.get("data_dir", os.environ.get("DEIXIS_DATA_DIR"))
    names = [argument for argument in arguments if "=" not in argument] or list(JOBS)
    for name in names:
        require_choice("benchmark", name, JOBS)
    if not folder:
        raise InputError("The benchmarks run on real data: give data_dir=DIR.")
    if "side" in settings:
        return _run(names[0], Path(folder).expanduser().absolute(), settings["side"])
    for name in names:
        command = "benchmarks.run", name, f"data_dir={folder}"
        subprocess.run([sys.executable, "-m", *command, "side=both"], check=True)
        if JOBS[name] != "processes":
            ours, peer = (measured(*command, f"side={side}")[1] for side in ("ours", "peer"))
            print(f"  peak memory: ours {ours:.2f} GB, peer {peer:.2f} GB", flush=True)


def _run(name: str, data_dir: Path, side: str) -> None:
    job = getattr(import_module(f"benchmarks.{JOBS[name]}"), name)
    print(f"{name}: {job.__doc__}", flush=True)
    outcome = job(data_dir)
    if side != "both":
        return run_alone(outcome, side)
    for line in [run_race(outcome)] if isinstance(outcome, Race) else outcome:
        print(f"  {line}", flush=True)


if __name__ == "__main__":
    run_command(main)
