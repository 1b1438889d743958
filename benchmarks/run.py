"""Time deixis beside what a user would run instead. Use a quiet machine.

python -m benchmarks.run [NAME...] [data_dir=DIR]
"""

import os
import subprocess
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from benchmarks.timing import Race, run_race
from deixis.errors import InputError, require_choice
from experiments.entry import run_command

JOBS = {
    **dict.fromkeys(
        ["locate", "locate_again", "locate_novel", "describe", "score", "vgg"], "photo_races"
    ),
    **dict.fromkeys(
        ["graph_training", "graph_evaluation", "lightning", "mao_ranking"], "model_races"
    ),
    **dict.fromkeys(["captioner_training", "beam_search"], "model_races"),
    **dict.fromkeys(["starts", "growth", "server"], "processes"),
}


def main(arguments: Sequence[str]) -> None:
    settings = [argument for argument in arguments if argument.startswith("data_dir=")]
    folder = settings[-1].partition("=")[2] if settings else os.environ.get("DEIXIS_DATA_DIR")
    names = [argument for argument in arguments if argument not in settings] or list(JOBS)
    for name in names:
        require_choice("benchmark", name, JOBS)
    if not folder:
        raise InputError("The benchmarks run on real data: give data_dir=DIR.")
    if len(names) > 1:  # each in its own process, so that its memory is its own
        for name in names:
            subprocess.run([sys.executable, "-m", "benchmarks.run", name, *settings], check=True)
        return
    job = getattr(import_module(f"benchmarks.{JOBS[names[0]]}"), names[0])
    print(f"{names[0]}: {job.__doc__}", flush=True)
    outcome = job(Path(folder).expanduser().absolute())
    for line in [run_race(outcome)] if isinstance(outcome, Race) else outcome:
        print(f"  {line}", flush=True)


if __name__ == "__main__":
    run_command(main)
