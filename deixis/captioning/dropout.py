"""Dropout that draws a quarter as many random numbers."""

import torch
from torch import Tensor, nn


class Dropout(nn.Dropout):
    """On a CPU, torch's own takes a tenth of a captioner's step. Here each 64-bit draw decides
    four entries, so the rate is rounded to one in 65,536."""

    def forward(self, values: Tensor) -> Tensor:
        if not self.training or not 0 < self.p < 1 or values.device.type != "cpu":
            return super().forward(values)
        words = torch.empty(-(-values.numel() // 4), dtype=torch.int64).random_(-(2**63), None)
        draws = words.view(torch.int16)[: values.numel()].view(values.shape)
        kept = draws >= int(self.p * 2**16) - 2**15
        return values * kept.to(values.dtype).mul_(1 / (1 - self.p))
