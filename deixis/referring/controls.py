"""An answer that ignores the words."""

from torch import Tensor, nn

from deixis.referring.inputs import ReferringBatch, ReferringSpec


class LargestBox(nn.Module):
    def __init__(self, spec: ReferringSpec) -> None:
        super().__init__()

    def forward(self, batch: ReferringBatch) -> Tensor:
        """(B, 1) region."""
        return batch.boxes[..., 4].argmax(1, keepdim=True)
