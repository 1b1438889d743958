"""The local and global scores of Ran et al., factorised so that `z` is never built."""

import torch
from torch import Tensor
from torch.nn import functional as F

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


def global_scores(
    relations: Tensor, parents: Tensor, children: Tensor, projection: Tensor, theta: Tensor
) -> Tensor:
    """(B, E, R, C) score of every relation against every pair of boxes (Eq. 4 and 8-10).

    With `z = (W s) * w`, the product `theta . z` is linear in `s = [s_i, s_j, 1]`, and `|z|^2` is
    the quadratic form `s' W' diag(w^2) W s`. Each splits into a term for either box and one for
    both, so a pair of boxes costs five products.

    Args:
        relations: (B, E, D) mean word vectors.
        parents: (B, 1, R, 5) box features `s_i`.
        children: (B, E or 1, C, 5) box features `s_j`.
        projection: (D, 11) `W` of Eq. 8, with `b` as its last column.
        theta: (D,) global weights.
    """
    outer = (projection[:, :, None] * projection[:, None, :]).flatten(1)  # (D, 121)
    forms = ((relations * relations) @ outer).unflatten(-1, (11, 11))  # (B, E, 11, 11)
    slopes = (relations @ (projection * theta[:, None]))[..., None]  # (B, E, 11, 1)
    own = F.pad(parents, (0, 6))  # [s_i, 0, 0]
    other = F.pad(F.pad(children, (5, 0)), (0, 1), value=1.0)  # [0, s_j, 1]
    own_forms = own @ forms
    squared_norms = (own_forms * own).sum(-1, keepdim=True) + 2 * own_forms @ other.mT
    squared_norms = squared_norms + (other @ forms * other).sum(-1)[:, :, None]
    products = own @ slopes + (other @ slopes).mT
    return products * squared_norms.clamp(min=MIN_SQUARED_NORM).rsqrt()
