"""Timing two ways to do a job, in turns."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from statistics import median, quantiles
from typing import Any


@dataclass
class Race:
    """Each side is called once with each of `inputs`. The first input only warms them up."""

    ours: Callable[[Any], Any]
    peer: Callable[[Any], Any]
    inputs: Sequence[Any]
    quality: Callable[[list[Any]], str]  # of one side's outputs
    before: Callable[[Any], object] = lambda _: None  # untimed, ahead of each of our turns


def run_race(race: Race) -> str:
    """The median ratio with its quartiles, then each side's time and quality."""
    sides = {"ours": race.ours, "peer": race.peer}
    seconds: dict[str, list[float]] = {name: [] for name in sides}
    outputs: dict[str, list[Any]] = {name: [] for name in sides}
    for turn, given in enumerate(race.inputs):
        race.before(given)
        for name in sorted(sides, reverse=turn % 2 == 1):
            started = time.perf_counter()
            outputs[name].append(sides[name](given))
            seconds[name].append(time.perf_counter() - started)
    ratios = [
        peer / ours for ours, peer in zip(seconds["ours"][1:], seconds["peer"][1:], strict=True)
    ]
    low, _, high = quantiles(ratios, method="inclusive")
    total = sum(seconds["peer"][1:]) / sum(seconds["ours"][1:])
    spread = f"quartiles {low:.2f} to {high:.2f}, {len(ratios)} turns"
    lines = [f"{median(ratios):.2f}x ({spread}), and {total:.2f}x in total time"]
    lines += [f"  {n}: {median(seconds[n][1:]):.4f} s, {race.quality(outputs[n])}" for n in sides]
    return "\n".join(lines)


def run_alone(race: Race, side: str) -> None:
    """One side's first few turns, so that the memory of this process is that side's."""
    for given in race.inputs[: max(1, len(race.inputs) // 4)]:
        getattr(race, side)(given)


def on_first_use(make: Callable[[], Callable[..., Any]]) -> Callable[..., Any]:
    """The function that `make` returns. The other side, run alone, never loads its model."""
    made = cache(make)
    return lambda *arguments: made()(*arguments)


def measured(*arguments: object) -> tuple[float, float]:
    """The wall seconds and the peak gigabytes of `python -m ARGUMENTS`."""
    started, quiet = time.perf_counter(), subprocess.DEVNULL
    command = [sys.executable, "-m", *map(str, arguments)]
    process = subprocess.Popen(command, stdout=quiet, stderr=quiet)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"{arguments} failed")
    return time.perf_counter() - started, usage.ru_maxrss / 2**20
