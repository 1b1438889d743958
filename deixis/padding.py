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
    padded = np.full((len(arrays), *map(max, *shapes)), fill, arrays[0].dtype)
    for index, array in enumerate(arrays):
        padded[index][tuple(map(slice, array.shape))] = array
    return torch.from_numpy(padded)


def unpadded(ids: Tensor) -> list[list[int]]:
    """The rows of (N, T) word ids, without the zeros that pad them."""
    return [[word for word in row if word] for row in ids.tolist()]
