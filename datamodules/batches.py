"""Which examples go into which batch, on which rank."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

POOL = 50  # batches whose examples are sorted by length together


def share(batch_size: int, world_size: int) -> int:
    """One rank's part of a global batch, rounded up."""
    return -(-batch_size // world_size)


def training_plan(
    ids: Sequence[int], lengths: np.ndarray, batch_size: int, world_size: int, seed: Sequence[int]
) -> list[np.ndarray]:
    """One epoch's global batches, in random order. Each holds examples of about one length, so
    that little is padded, and divides evenly among the ranks: the last may repeat examples."""
    random, size = np.random.default_rng(seed), share(batch_size, world_size) * world_size
    pools = _split(random.permutation(ids), POOL * size)
    batches = [batch for pool in pools for batch in _split(_by_length(pool, lengths), size)]
    batches[-1] = np.resize(batches[-1], share(len(batches[-1]), world_size) * world_size)
    return [batches[index] for index in random.permutation(len(batches))]


def evaluation_plan(
    ids: Sequence[int], lengths: np.ndarray, batch_size: int, world_size: int, rank: int
) -> list[np.ndarray]:
    """One rank's batches. They are the same batches on any number of ranks, so the same numbers
    come out. A rank left with none repeats the first, and the repeats are dropped by id."""
    batches = _split(_by_length(np.asarray(ids, int), lengths), batch_size)
    return batches[rank::world_size] or batches[:1]


def _by_length(ids: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    return ids[lengths[ids].argsort(kind="stable")]


def _split(ids: np.ndarray, size: int) -> list[np.ndarray]:
    return [ids[start : start + size] for start in range(0, len(ids), size)]


class Batches:
    """Collates a plan as it is iterated. Examples are in memory, so workers would only cost."""

    def __init__(
        self, plan: Callable[[], list[np.ndarray]], collate: Callable[[list[int]], Any]
    ) -> None:
        self.plan, self.collate, self.length = plan, collate, len(plan())

    def __len__(self) -> int:
        return self.length

    def __iter__(self) -> Iterator[Any]:
        for ids in self.plan():
            yield self.collate(ids.tolist())
