"""A W&B sweep file: its fixed overrides, and the space of its parameters."""

import json
import math
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

import yaml

from deixis.errors import InputError, located, require_choice
from deixis.files import reading

DISTRIBUTIONS = ("uniform", "int_uniform", "log_uniform_values")
DEFAULT_TRIALS = 20


@dataclass(frozen=True)
class Parameter:
    values: list[Any]  # empty for a range
    low: float = 0
    high: float = 0
    distribution: str = "uniform"

    def at(self, position: float) -> Any:
        """The value at a position in [0, 1)."""
        if self.values:
            return self.values[int(position * len(self.values))]
        if self.distribution == "int_uniform":
            return int(self.low + position * (self.high - self.low + 1))
        if self.distribution == "uniform":
            return float(f"{self.low + position * (self.high - self.low):.4g}")
        return float(f"{self.low * math.pow(self.high / self.low, position):.4g}")


@dataclass(frozen=True)
class Sweep:
    method: str
    overrides: list[str]  # that every trial gets
    parameters: dict[str, Parameter]
    trials: int  # of a search

    @classmethod
    def of(cls, content: dict[str, Any]) -> "Sweep":
        require_choice("sweep method", content["method"], ("grid", "random", "bayes"))
        overrides = [str(part) for part in content["command"] if "=" in str(part)]
        parameters = {name: _parameter(name, spec) for name, spec in content["parameters"].items()}
        return cls(
            content["method"], overrides, parameters, int(content.get("run_cap", DEFAULT_TRIALS))
        )

    def grid(self) -> list[dict[str, Any]]:
        if ranges := [name for name, parameter in self.parameters.items() if not parameter.values]:
            raise InputError(f"A grid needs `values` for {ranges[0]}, not a range.")
        points = product(*(parameter.values for parameter in self.parameters.values()))
        return [dict(zip(self.parameters, point, strict=True)) for point in points]


def read_sweep(path: Path) -> Sweep:
    with reading(path, "a W&B sweep file"), located(path):
        try:
            return Sweep.of(yaml.safe_load(path.read_bytes()))
        except yaml.YAMLError as error:
            raise ValueError(" ".join(str(error).split())) from error


def as_overrides(settings: dict[str, Any]) -> list[str]:
    return [f"{name}={v if isinstance(v, str) else json.dumps(v)}" for name, v in settings.items()]


def _parameter(name: str, spec: dict[str, Any]) -> Parameter:
    if "value" in spec or spec.get("values"):
        return Parameter(list(spec.get("values") or [spec["value"]]))
    whole = isinstance(spec["min"], int) and isinstance(spec["max"], int)
    distribution = spec.get("distribution", "int_uniform" if whole else "uniform")
    require_choice(f"distribution of {name}", distribution, DISTRIBUTIONS)
    low, high = float(spec["min"]), float(spec["max"])
    if low > high or (distribution == "log_uniform_values" and low <= 0):
        raise InputError(f"{name} cannot be drawn from {low} to {high} by {distribution}.")
    return Parameter([], low, high, distribution)
