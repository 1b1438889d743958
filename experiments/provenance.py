"""What computed a result."""

import platform
import subprocess
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

import torch

from datamodules.cache.keys import PROJECT_ROOT
from experiments.cells import library_versions


def provenance(device: torch.device) -> dict[str, Any]:
    processor = f"{torch.cpu.get_capabilities().get('cpu_name')}, {torch.get_num_threads()} threads"
    return {
        "commit": _commit(),
        "versions": {"python": platform.python_version(), **library_versions()},
        "device": torch.cuda.get_device_name(device) if device.type == "cuda" else processor,
        "finished": datetime.now(UTC).isoformat(timespec="seconds"),
    }


def _commit() -> str | None:
    """None for an installed copy, which has no repository of its own."""
    if (PROJECT_ROOT / ".git").exists():
        with suppress(OSError, subprocess.CalledProcessError):
            command = ["git", "describe", "--always", "--dirty", "--abbrev=40"]
            found = subprocess.run(command, cwd=PROJECT_ROOT, capture_output=True, check=True)
            return found.stdout.decode().strip()
    return None
