"""The local and global scores of Ran et al., factorised so that `z` is never built."""

import torch
from torch import Tensor

MIN_SQUARED_NORM = 1e-12


def local_scores(phrases: Tensor, regions: Tensor, theta: Tensor) -> Tensor:
    """(B, P, R) score of every phrase against every region (Eq. 3, 6 and 7).

    Two matrix products stand in for the (B, P, R, D) element-wise product.

    Args:
        phrases: (B, P, D) mean word vectors.
        regions: (B, R, D) projected region features (Eq. 5).
        theta: (D,) local weights.
    """
    squared_norms = torch.bmm(phrases * phrases, (regions * regions).mT)
    products = torch.bmm(phrases * theta, regions.mT)
    return products * squared_norms.clamp(min=MIN_SQUARED_NORM).rsqrt()


def global_scores(relations: Tensor, pairs: Tensor, projection: Tensor, theta: Tensor) -> Tensor:
    """(B, E, N) score of every relation against N pairs of boxes (Eq. 4 and 8-10).

    With `z = (W s) * w`, the product `theta . z` is linear in `s` and `|z|^2` is the quadratic
    form `s' W' diag(w^2) W s`, so nothing D wide is computed for a pair.

    Args:
        relations: (B, E, D) mean word vectors.
        pairs: (B, E or 1, N, 11) from `box_pairs`.
        projection: (D, 11) `W` of Eq. 8, with `b` as its last column.
        theta: (D,) global weights.
    """
    size = projection.shape[1]
    outer = (projection[:, :, None] * projection[:, None, :]).flatten(1)  # (D, 121)
    forms = ((relations * relations) @ outer).unflatten(-1, (size, size))  # (B, E, 11, 11)
    slopes = (relations * theta) @ projection  # (B, E, 11)
    squared_norms = (pairs @ forms * pairs).sum(-1)
    products = (pairs @ slopes[..., None]).squeeze(-1)
    return products * squared_norms.clamp(min=MIN_SQUARED_NORM).rsqrt()


def box_pairs(parents: Tensor, children: Tensor) -> Tensor:
    """(..., 11) vectors `s = [s_i, s_j, 1]`, from (..., 5) box features that broadcast."""
    parents, children = torch.broadcast_tensors(parents, children)
    return torch.cat([parents, children, parents.new_ones(*parents.shape[:-1], 1)], -1)
