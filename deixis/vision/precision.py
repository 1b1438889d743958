"""The number format in which frozen, pretrained networks run."""

import os

import torch


def frozen_dtype(device: torch.device) -> torch.dtype:
    """bfloat16 on a processor that computes in it, where it is over twice as fast, else float32.

    `DEIXIS_FLOAT32=1` gives float32 everywhere.
    """
    if device.type != "cpu" or os.environ.get("DEIXIS_FLOAT32") == "1":
        return torch.float32
    capabilities = torch.cpu.get_capabilities()
    native = capabilities.get("avx512_bf16") or capabilities.get("amx_bf16")
    return torch.bfloat16 if native else torch.float32


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")
