"""Running a part of a pretrained network: through OpenVINO on a CPU, else through torch."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from deixis.environment import float32_only


class Part(nn.Module):
    """Built as `Part(hub_name)`. It takes one tensor and returns a tuple of them."""

    example: Tensor  # an input
    free_axes: Sequence[int] = (0,)  # on which other inputs may differ from it
    int8 = True  # whether its linear layers stand 8 bits
    facts: dict[str, Any]  # plain values from its config, which callers need


class Frozen(NamedTuple):
    run: Callable[[Tensor], list[Tensor]]  # its outputs are float32, on the CPU
    facts: dict[str, Any]


def load_frozen(kind: type[Part], name: str, device: torch.device) -> Frozen:
    if device.type == "cpu" and not float32_only():
        from deixis.vision.compiling import compiled

        return compiled(kind, name)
    part = kind(name).to(device).eval()

    @torch.no_grad()
    @torch.autocast(device.type, enabled=False)  # a trainer's half precision would round the boxes
    def run(inputs: Tensor) -> list[Tensor]:
        return [output.cpu() for output in part(inputs.to(device))]

    return Frozen(run, part.facts)
