"""Stacking arrays of different sizes."""

from collections.abc import Sequence
from functools import cache

import numpy as np
import torch
from torch import Tensor


def pad(arrays: Sequence[np.ndarray], fill: float = 0) -> Tensor:
    """(len(arrays), ...) with each further axis as long as the longest array's."""
    shapes = [array.shape for array in arrays]
    distinct = set(shapes)
    if len(distinct) == 1:
        return torch.from_numpy(np.array(arrays))
    longest = map(max, zip(*distinct, strict=True))
    padded = np.full((len(arrays), *longest), fill, arrays[0].dtype)
    for row, array, shape in zip(padded, arrays, shapes, strict=True):
        row[_corner(shape)] = array
    return torch.from_numpy(padded)


@cache
def _corner(shape: tuple[int, ...]) -> tuple[slice, ...]:
    return tuple(map(slice, shape))


def unpadded(ids: Tensor) -> list[list[int]]:
    """The rows of (N, T) word ids, without the zeros that pad them."""
    return [[word for word in row if word] for row in ids.tolist()]
