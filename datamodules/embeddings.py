"""The image-text encoder, with its vectors cached."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from datamodules.cache.features import Crop, extract
from datamodules.cache.keys import digest
from datamodules.cache.tables import prepared
from datamodules.demo.vision import DemoEncoder
from datamodules.extractors import RegionEmbeddings
from deixis.boxes import Box
from deixis.environment import precision_key
from deixis.files import Row
from deixis.progress import tracked
from deixis.vision.siglip import ENCODING, Encoder, Siglip

BUCKETS = 16  # processes that want the same sentences take turns at these


class CachedEncoder:
    def __init__(self, name: str, cache_dir: Path, device: torch.device) -> None:
        self.encoder: Encoder = DemoEncoder() if name == "demo" else Siglip(name, device)
        self.cache_dir = cache_dir

    def regions(self, regions: Sequence[tuple[Path, Box]]) -> Tensor:
        """(N, D) unit vectors."""
        crops = [Crop(*region) for region in regions]
        vectors = extract(self.cache_dir, RegionEmbeddings(self.encoder), crops)
        return torch.from_numpy(np.array(vectors, np.float32))

    def sentences(self, texts: Sequence[str]) -> Tensor:
        """(N, D) unit vectors."""
        buckets: dict[int, list[str]] = {}
        for text in sorted(set(texts)):
            buckets.setdefault(int(digest(text), 16) % BUCKETS, []).append(text)
        vectors: dict[str, np.ndarray] = {}
        for bucket in tracked(buckets.values(), "Encoding sentences"):
            vectors.update(zip(bucket, self._stored(bucket), strict=True))
        return torch.from_numpy(np.array([vectors[text] for text in texts], np.float32))

    def _stored(self, texts: list[str]) -> np.ndarray:
        def make_rows() -> list[Row]:
            return [{"vector": vector} for vector in self.encoder.sentences(texts).numpy()]

        key = digest(self.encoder.name, ENCODING, precision_key(), texts)
        return prepared(self.cache_dir, key, make_rows).with_format("numpy")[:]["vector"]
