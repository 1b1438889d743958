"""Timing two ways to do a job, in turns."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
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
    """The median ratio with its quartiles, then each side's time, memory and quality."""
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
    lines = [f"{median(ratios):.2f}x (quartiles {low:.2f} to {high:.2f}, {len(ratios)} turns)"]
    lines += [f"  {n}: {median(seconds[n][1:]):.4f} s, {race.quality(outputs[n])}" for n in sides]
    total = sum(seconds["peer"][1:]) / sum(seconds["ours"][1:])
    return "\n".join([*lines, f"  in total time {total:.2f}x; peak memory of both {peak_memory()}"])


def peak_memory(process: int | str = "self", field: str = "VmHWM") -> str:
    with suppress(OSError):
        status = Path(f"/proc/{process}/status").read_text()
        return f"{int(status.split(f'{field}:')[1].split()[0]) / 2**20:.2f} GB"
    return "unknown"
