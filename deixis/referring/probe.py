"""How much of an object's category its CNN features hold (Table 5)."""

from typing import NamedTuple

from torch import Tensor, nn
from torch.nn import functional as F

from deixis.referring.encoders import VisualEncoder
from deixis.referring.inputs import ReferringSpec


class ProbeBatch(NamedTuple):
    ids: Tensor  # (B,)
    features: Tensor  # (B, F)
    categories: Tensor  # (B,)


class Probe(nn.Module):
    """Two layers on the fc8 vectors, as the referring models first see them."""

    def __init__(self, spec: ReferringSpec, hidden: int = 512, dropout: float = 0.5) -> None:
        super().__init__()
        self.visual = VisualEncoder(spec).requires_grad_(False)
        self.layers = nn.Sequential(
            nn.LayerNorm(self.visual.size, elementwise_affine=False),
            nn.Linear(self.visual.size, hidden),
            nn.ReLU(),
            nn.Dropout(dropout),
            nn.Linear(hidden, len(spec.categories)),
        )

    def forward(self, batch: ProbeBatch) -> Tensor:
        """(B,) categories."""
        return self.layers(self.visual(batch.features)).argmax(-1)

    def loss(self, batch: ProbeBatch) -> Tensor:
        return F.cross_entropy(self.layers(self.visual(batch.features)), batch.categories)
