"""Where boxes lie, in the terms that people use: beside others of their kind, and of any kind.

Throughout, `boxes` is (B, R, 5) corners and area, and `categories` is (B, R) with -1 for padding.
"""

import torch
from torch import Tensor

PLACE_SIZE, PAIR_SIZE = 42, 18
TINY, FAR = 1e-4, 9  # in fractions of the photo


def mirrored(boxes: Tensor) -> Tensor:
    x1, y1, x2, y2, area = boxes.unbind(-1)
    return torch.stack([1 - x2, y1, 1 - x1, y2, area], -1)


def place_features(boxes: Tensor, categories: Tensor) -> Tensor:
    """(B, R, PLACE_SIZE): position and size, and rank and offset within the category."""
    centres, sizes = _centres(boxes), boxes[..., 2:4] - boxes[..., :2]
    extent = boxes[..., 4:].sqrt()
    alike = _alike(categories)[..., None].to(boxes.dtype)  # (B, R, R, 1), itself included
    count = alike.sum(2).clamp(min=1)
    measures = torch.cat([centres, boxes[..., 3:4], extent], -1)  # across, down, base and size
    gaps = measures[:, :, None] - measures[:, None, :]  # (B, R, R, 4)
    # Far, small look-alikes hardly count when people say "the left one".
    rivals = alike * (extent[:, None] > 0.4 * extent[:, :, None])
    before, after = ((gaps > 0) * rivals).sum(2), ((gaps < 0) * rivals).sum(2)
    ranks = [before == 0, before == 1, after == 0, after == 1, before == after]
    largest = (extent[:, None] * alike).amax(2).clamp(min=TINY)
    features = [
        4 * boxes[..., :4] - 2,
        4 * centres - 2,
        4 * (centres - 0.5).abs(),
        2 * sizes,
        2 * extent,
        0.5 * (extent + TINY).log(),
        extent / largest,
        1 / count,
        4 * (gaps * rivals).sum(2) / rivals.sum(2).clamp(min=1),
        (before - after) / (before + after + 1),
        *ranks,
    ]
    return torch.cat(features, -1)


def pair_features(boxes: Tensor, categories: Tensor) -> Tensor:
    """(B, R, R, PAIR_SIZE) of each box, on axis 1, against each landmark, on axis 2."""
    own, other = boxes[:, :, None], boxes[:, None, :]
    offsets = _centres(own) - _centres(other)
    overlap = own[..., 2:4].minimum(other[..., 2:4]) - own[..., :2].maximum(other[..., :2])
    shared = overlap.clamp(min=0).prod(-1, keepdim=True)
    own_area, other_area = own[..., 4:] + TINY, other[..., 4:] + TINY
    distance = offsets.norm(dim=-1)
    alike = _alike(categories)
    same = torch.eye(boxes.shape[1], device=boxes.device).expand_as(alike)
    # (B, own, rival, landmark) distances between a look-alike and the landmark
    rivals = (distance + FAR * same)[:, None].masked_fill(~alike[..., None], FAR)
    features = [
        3 * offsets,
        (10 * offsets).tanh(),
        3 * offsets.abs(),
        3 * (own[..., 1:4:2] - other[..., 1:4:2]),
        3 * overlap,
        shared / own_area,
        shared / other_area,
        0.3 * (own_area / other_area).log(),
        2 * other_area.sqrt().expand_as(shared),
        torch.stack([3 * distance, alike, same, distance <= rivals.amin(2)], -1),
    ]
    return torch.cat(features, -1)


def _centres(boxes: Tensor) -> Tensor:
    return (boxes[..., :2] + boxes[..., 2:4]) / 2


def _alike(categories: Tensor) -> Tensor:
    return (categories[:, :, None] == categories[:, None, :]) & (categories[:, None, :] >= 0)
