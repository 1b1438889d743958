"""A store of arrays computed from regions of photos, shared by every cell, rank and agent.

An array's key is the extractor's identity, the photo's content and the box. Photos fall into
buckets by their digest. A process fills a bucket under its lock, and passes over locked buckets
until only those are left, so processes share the work out with no need to know of each other.
"""

import itertools
import uuid
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np
import pyarrow as pa
from filelock import FileLock, Timeout
from PIL import Image

from datamodules.cache.keys import digest, file_digest
from datamodules.cache.tables import read_table, write_table
from deixis.boxes import WHOLE_PHOTO, Box, rounded
from deixis.environment import precision_key
from deixis.progress import console, progress_bar
from deixis.vision.photos import open_photo

SHARD_ROWS = 256  # the most work that an interruption can lose


class Crop(NamedTuple):
    photo: Path
    box: Box = WHOLE_PHOTO  # in fractions of the photo


class Extractor(Protocol):
    @property
    def identity(self) -> Sequence[object]:
        """A label, then everything else that decides the arrays."""

    @property
    def batch_size(self) -> int: ...

    def __call__(self, regions: Sequence[tuple[Image.Image, Box]]) -> Sequence[np.ndarray]: ...


def extract(cache_dir: Path, extractor: Extractor, crops: Sequence[Crop]) -> list[np.ndarray]:
    """One read-only, memory-mapped array for each crop. Computes only those not yet stored."""
    root = cache_dir / "features" / digest(extractor.identity, *precision_key())
    photos = {photo: file_digest(photo) for photo in {crop.photo for crop in crops}}
    # Boxes that share a key must give the same array, whichever of them is asked for first.
    crops = [Crop(photo, rounded(box, 6)) for photo, box in crops]
    keys = [f"{photos[photo]} {' '.join(f'{x:.6f}' for x in box)}" for photo, box in crops]
    buckets: dict[Path, dict[str, Crop]] = defaultdict(dict)
    for key, crop in sorted(zip(keys, crops, strict=True), key=lambda pair: pair[0]):
        buckets[root / key[0]][key] = crop

    arrays = {key: array for bucket in buckets for key, array in _stored(bucket)}
    missing = len(set(keys) - arrays.keys())
    if missing:
        console.print(f"Extracting {extractor.identity[0]} from {missing:,} regions")
    with progress_bar() as bar:
        task = bar.add_task("Extracting", total=missing)
        for wait in (False, True):
            for bucket, wanted in buckets.items():
                if wanted.keys() <= arrays.keys():
                    continue
                with suppress(Timeout), FileLock(bucket / "lock", blocking=wait):
                    _fill(bucket, wanted, extractor, lambda count: bar.advance(task, count))
                    arrays.update(_stored(bucket))
    return [arrays[key] for key in keys]


def _stored(bucket: Path) -> Iterator[tuple[str, np.ndarray]]:
    for shard in sorted(bucket.glob("*.arrow")):
        table = read_table(shard).data
        rows = table["key"].to_pylist(), table["shape"].to_pylist(), table["values"]
        for key, shape, values in zip(*rows, strict=True):
            yield key, values.values.to_numpy().reshape(shape)


def _fill(
    bucket: Path, wanted: dict[str, Crop], extractor: Extractor, advance: Callable[[int], None]
) -> None:
    stored = dict(_stored(bucket))
    keys = [key for key in wanted if key not in stored]
    for shard in _chunks(keys, min(SHARD_ROWS, 16 * extractor.batch_size)):
        arrays: list[np.ndarray] = []
        for batch in _chunks(shard, extractor.batch_size):
            regions = []
            for path, crops in itertools.groupby(map(wanted.__getitem__, batch), lambda c: c.photo):
                photo = open_photo(path)
                regions += [(photo, crop.box) for crop in crops]
            arrays += extractor(regions)
            advance(len(batch))
        columns = {
            "key": shard,
            "shape": [array.shape for array in arrays],
            "values": [array.ravel() for array in arrays],
        }
        write_table(bucket / f"{uuid.uuid4().hex}.arrow", pa.table(columns))


def _chunks(keys: list[str], size: int) -> Iterator[list[str]]:
    return (keys[start : start + size] for start in range(0, len(keys), size))
