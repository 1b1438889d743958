"""What both attribute data sets do: CNN features of a region, beside its attributes."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch

from datamodules.base import CellData
from datamodules.cache.features import Crop, extract
from datamodules.cache.keys import lot
from datamodules.extractors import CnnFeatures
from datamodules.readers.attributes import Attributed
from datamodules.storage import Storage
from deixis.captioning.attributes import AttributeBatch
from deixis.captioning.inputs import CaptionSpec, Pair
from deixis.captioning.vocabularies import frequencies
from deixis.files import Row
from deixis.names.attributes import GROUPS
from deixis.padding import pad
from deixis.text.vocabulary import Vocabulary


class AttributeData(CellData):
    """With no `backbone`, no photo is read."""

    kind: str  # person or object
    test_share: float  # and as much again is held out

    def __init__(
        self, storage: Storage, backbone: str | None = None, skip_missing_images: bool = False
    ) -> None:
        super().__init__(storage, skip_missing_images)
        self.backbone = backbone
        self.names = [word for words in GROUPS[self.kind].values() for word in words]

    def records(self) -> list[Attributed]:
        raise NotImplementedError

    def read(self) -> None:
        needed = bool(self.backbone)
        self.regions = self.with_photos(self.records(), lambda one: one.photo, self.kind, needed)
        self.notes.append(f"{self.label}: {len(self.regions):,} regions in all splits.")
        self.parts = {"test": [], "holdout": [], "train": []}
        for index, region in enumerate(self.regions):
            place = min(int(lot(region.group) / self.test_share), 2)
            self.parts[("test", "holdout", "train")[place]].append(index)

    def encode(self, device: torch.device) -> None:
        self.vectors = [np.zeros(0)] * len(self.regions)
        if self.backbone:
            crops = [Crop(region.photo, region.box) for region in self.regions]
            extractor = CnnFeatures(self.backbone, device)
            self.vectors = extract(self.storage.cache_dir, extractor, crops)
            self.notes.append(f"CNN features: {self.backbone}.")
        corpus = [Pair([], self._words(index)) for index in self.parts["train"]]
        self.spec = CaptionSpec(
            Vocabulary(self.names), feature_size=len(self.vectors[0]), corpus=corpus
        )

    def collate(self, ids: list[int]) -> AttributeBatch:
        return AttributeBatch(
            ids=torch.tensor(ids),
            features=pad([self.vectors[index] for index in ids]).float()[:, None],
            labels=torch.tensor([self.regions[index].labels for index in ids]),
        )

    def row(self, example: int, output: Any) -> Row:
        return {
            "image_id": self.regions[example].name,
            "attributes": output,
            "target": self._words(example),
            "ambiguous": self._words(example, label=0),
            "photo": self.storage.relative(self.regions[example].photo),
        }

    def learned(self) -> dict[str, Any]:
        return {"kind": self.kind, "backbone": self.backbone, "words": self.names}

    def findings(self, rows: Sequence[Row]) -> dict[str, list[Row]]:
        present = [self._words(index) for index in range(len(self.regions))]
        return {"vocabulary": frequencies(GROUPS[self.kind], present)}

    def _words(self, example: int, label: int = 1) -> list[str]:
        pairs = zip(self.names, self.regions[example].labels, strict=True)
        return [name for name, value in pairs if value == label]
