"""Running experiments as a user does, here or in a process of their own."""

import itertools
import os
import subprocess
import sys
from pathlib import Path

from deixis.files import read_json, read_jsonl

ROOT = Path(__file__).parents[2]
SMALL = ["backbone=thumbnail", "encoder=demo", "detector=demo", "trainer.max_epochs=1", "seeds=0"]


def environment(**extra):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    return {**os.environ, "PYTHONPATH": str(ROOT), "PATH": path, **extra}


def python(*arguments, cwd=None, check=True, **extra):
    command = [sys.executable, *map(str, arguments)]
    done = subprocess.run(
        command, capture_output=True, text=True, cwd=cwd, env=environment(**extra), timeout=600
    )
    assert not check or done.returncode == 0, done.stderr[-3000:]
    return done


class Output:
    def __init__(self, folder):
        self.folder, self.results = folder, read_json(folder / "results.json")
        self.cells = {cell["name"]: cell for cell in self.results["cells"]}

    def metric(self, cell, name="accuracy"):
        return self.cells[cell]["metrics"][name]

    def predictions(self, cell):
        return read_jsonl(self.folder / self.cells[cell]["predictions"])

    def checkpoint(self, cell):
        return self.folder / self.cells[cell]["checkpoint"]

    def text(self, name="table.md"):
        return (self.folder / name).read_text()


class Runner:
    def __init__(self, cache_dir, scratch):
        self.cache_dir, self.scratch, self.numbers = cache_dir, scratch, itertools.count()

    def places(self):
        self.folder = self.scratch / f"out{next(self.numbers)}"
        return [f"cache_dir={self.cache_dir}", f"output_dir={self.folder}"]

    def __call__(self, *arguments, main=None):
        from experiments import run

        (main or run.main)([*map(str, arguments), *self.places()])
        return Output(self.folder)

    def in_process_of_its_own(self, *arguments, launcher=(), **extra):
        python(*launcher, "-m", "experiments.run", *arguments, *self.places(), **extra)
        return Output(self.folder)
