"""How many processes a cell has, and who starts them."""

import os
from typing import Any

from deixis.errors import InputError


def launched() -> tuple[int, int] | None:
    """This process's rank and the world size, if torchrun or srun owns the processes."""
    if "TORCHELASTIC_RUN_ID" in os.environ:
        return int(os.environ["RANK"]), int(os.environ["WORLD_SIZE"])
    if int(os.environ.get("SLURM_STEP_NUM_TASKS", 1)) > 1:
        return int(os.environ["SLURM_PROCID"]), int(os.environ["SLURM_STEP_NUM_TASKS"])
    return None


def is_rank_zero() -> bool:
    return (launched() or (0, 1))[0] == 0


def world_size(trainer: dict[str, Any]) -> int:
    if place := launched():
        return place[1]
    if trainer["num_nodes"] != 1:
        raise InputError("Start several nodes with torchrun or srun: docs/scaling.md shows how.")
    devices = trainer["devices"]
    if devices in ("auto", -1):
        import torch

        return max(1, torch.cuda.device_count() if trainer["accelerator"] != "cpu" else 1)
    count = len(devices) if isinstance(devices, list) else devices
    if type(count) is not int or count < 1:
        raise InputError(f"trainer.devices must be a count, a list or auto, not {devices!r}.")
    return count
