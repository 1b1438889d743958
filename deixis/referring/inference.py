"""Exact inference on the tree of phrases (Eq. 1). Two phrases may share a region.

Throughout, `local` is (B, P, R). `pairwise` is (B, P - 1, R, R), indexed by phrase less one,
its parent's region and its own region. `parents` is (B, P): every phrase comes after its parent,
and -1 marks the subject and padding.
"""

from collections.abc import Callable

import torch
from torch import Tensor

EXCLUDED = -1e9  # the score of padding: finite, so that a masked product is 0 and not NaN


def subtree_scores(
    local: Tensor,
    pairwise: Tensor,
    parents: Tensor,
    combine: Callable[[Tensor, int], Tensor] = torch.amax,
) -> Tensor:
    """(B, P, R) score of each phrase on each region, with everything below it in the tree.

    `torch.amax` takes the best alignment of those below, and `torch.logsumexp` sums over all.
    """
    phrases = torch.arange(local.shape[1], device=local.device)
    is_parent = (parents[:, :, None] == phrases).to(local.dtype)  # (B, child, parent)
    scores = local + pairwise[:, :0].sum()  # adds 0; DDP wants a gradient even with no relation
    for child in range(local.shape[1] - 1, 0, -1):
        message = combine(pairwise[:, child - 1] + scores[:, child, None, :], -1)  # (B, R)
        scores = scores + is_parent[:, child, :, None] * message[:, None, :]
    return scores


def best_alignment(local: Tensor, pairwise: Tensor, parents: Tensor) -> Tensor:
    """(B, P) region of each phrase in the graph of highest score."""
    scores = subtree_scores(local, pairwise, parents)
    return align_below(scores[:, 0].argmax(-1), scores, pairwise, parents)


def align_below(subjects: Tensor, scores: Tensor, pairwise: Tensor, parents: Tensor) -> Tensor:
    """(B, P) region of each phrase, given the (B,) subjects' and the `subtree_scores`."""
    rows = torch.arange(len(scores), device=scores.device)
    regions = subjects[:, None].repeat(1, scores.shape[1])
    for child in range(1, scores.shape[1]):
        parent_region = regions[rows, parents[:, child]]
        regions[:, child] = (pairwise[rows, child - 1, parent_region] + scores[:, child]).argmax(-1)
    return regions
