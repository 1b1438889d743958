"""Where frozen, pretrained networks run, and in which number format."""

import torch

from deixis.environment import float32_only


def has_bfloat16() -> bool:
    """Whether the processor computes in it, which is then over twice as fast as float32."""
    capabilities = torch.cpu.get_capabilities()
    return bool(capabilities.get("avx512_bf16") or capabilities.get("amx_bf16"))


def frozen_dtype(device: torch.device) -> torch.dtype:
    is_fast = device.type == "cpu" and has_bfloat16() and not float32_only()
    return torch.bfloat16 if is_fast else torch.float32


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")
