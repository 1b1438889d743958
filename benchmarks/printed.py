"""Ran et al.'s equations as printed, one unpadded example at a time: slow, and obviously right.

The tests use them as an oracle, and the benchmarks as the peer.
"""

from itertools import product
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional as F

from deixis.referring.graph import GraphModel
from deixis.referring.inputs import ReferringBatch


class Single(NamedTuple):
    phrases: list[Tensor]  # word ids
    relations: list[Tensor]  # of each phrase but the subject
    parents: list[int]
    features: Tensor  # (R, F)
    boxes: Tensor  # (R, 5)
    target: int


def singles(batch: ReferringBatch) -> list[Single]:
    found = []
    for row, present in enumerate(batch.present):
        count = 1 + int((batch.parents[row] >= 0).sum())
        bags = [[bag[bag > 0] for bag in batch.mentions[row, :count, part]] for part in (0, 1)]
        regions = batch.features[row, present], batch.boxes[row, present]
        parents = batch.parents[row, :count].tolist()
        found.append(Single(bags[0], bags[1][1:], parents, *regions, int(batch.target[row])))
    return found


def local_table(model: GraphModel, one: Single) -> Tensor:
    """(P, R), Eq. 3 and 5-7."""
    v = model.region_projection(torch.cat([model.visual(one.features), one.boxes], -1))
    w = torch.stack([model.words[words].mean(0) for words in one.phrases])
    return F.normalize(w[:, None] * v[None], dim=-1) @ model.local_theta


def global_scores(model: GraphModel, words: Tensor, parent: Tensor, child: Tensor) -> Tensor:
    """Eq. 4 and 8-10, for (..., 5) boxes that broadcast."""
    s = torch.cat(torch.broadcast_tensors(parent, child), -1)
    projected = F.linear(s, model.pair_projection[:, :10], model.pair_projection[:, 10])
    return F.normalize(projected * model.words[words].mean(0), dim=-1) @ model.global_theta


def global_tables(model: GraphModel, one: Single) -> list[Tensor]:
    """(R, R) for each relation."""
    return [global_scores(model, w, one.boxes[:, None], one.boxes[None]) for w in one.relations]


def all_graphs(model: GraphModel, one: Single) -> dict[tuple[int, ...], Tensor]:
    """Eq. 2 for every alignment."""
    local, pairs = local_table(model, one), global_tables(model, one)
    return {
        picks: sum(local[i, pick] for i, pick in enumerate(picks))
        + sum(pairs[i - 1][picks[one.parents[i]], picks[i]] for i in range(1, len(picks)))
        for picks in product(range(len(one.boxes)), repeat=len(one.phrases))
    }


def best_subject(model: GraphModel, one: Single) -> int:
    """Eq. 1 by max-product, which is kinder to this side than enumeration."""
    scores, pairs = list(local_table(model, one)), global_tables(model, one)
    for child in range(len(scores) - 1, 0, -1):
        parent = one.parents[child]
        scores[parent] = scores[parent] + (pairs[child - 1] + scores[child]).amax(1)
    return int(scores[0].argmax())


def sampled_hinge(model: GraphModel, one: Single) -> Tensor:
    """Eq. 12, with each other phrase's region drawn from the softmax of its local scores."""
    local = local_table(model, one)
    scores = local[0]
    for child, words in enumerate(one.relations, 1):
        if one.parents[child] == 0:
            drawn = int(local[child].detach().softmax(0).multinomial(1))
            scores = scores + global_scores(model, words, one.boxes, one.boxes[drawn])
    margins = model.margin * (torch.arange(len(scores)) != one.target)
    return (scores + margins).max() - scores[one.target]
