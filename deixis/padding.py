"""Stacking arrays of different sizes."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor


def pad(arrays: Sequence[np.ndarray], fill: float = 0) -> Tensor:
    """(len(arrays), ...) with each further axis as long as the longest array's."""
    shapes = [array.shape for array in arrays]
    if len(set(shapes)) == 1:
        return torch.from_numpy(np.array(arrays))
    sizes: np.ndarray = np.array(shapes)
    longest = sizes.max(0)
    ragged = 1 + np.flatnonzero(sizes.min(0) < longest)[-1]  # later axes are copied as blocks
    filled = np.ones(len(arrays), bool)
    for axis in range(ragged):
        within = np.arange(longest[axis]) < sizes[:, axis, None]
        filled = filled[..., None] & within.reshape(len(arrays), *[1] * axis, -1)
    padded = np.full((len(arrays), *longest), fill, arrays[0].dtype)
    padded[filled] = np.concatenate(arrays, axis=None).reshape(filled.sum(), *longest[ragged:])
    return torch.from_numpy(padded)


def unpadded(ids: Tensor) -> list[list[int]]:
    """The rows of (N, T) word ids, without the zeros that pad them."""
    return [[word for word in row if word] for row in ids.tolist()]
