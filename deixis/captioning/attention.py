"""Additive attention (Bahdanau et al. 2015)."""

from torch import Tensor, nn


class AdditiveAttention(nn.Module):
    def __init__(self, dim: int, hidden: int = 64) -> None:
        super().__init__()
        self.key, self.query = nn.Linear(dim, hidden), nn.Linear(dim, hidden, bias=False)
        self.energy = nn.Linear(hidden, 1, bias=False)

    def forward(self, states: Tensor, keys: Tensor) -> Tensor:
        """(B, T, N) energies of (B, T, D) states against (B, T or 1, N, hidden) from `key`."""
        return self.energy((keys + self.query(states)[:, :, None]).tanh())[..., 0]
