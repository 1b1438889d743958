"""Objects' CNN features with their categories, for the probe of Table 5."""

from typing import Any

import numpy as np
import torch

from datamodules.base import CellData, parts_by_lot
from datamodules.cache.features import Crop, extract
from datamodules.extractors import CnnFeatures
from datamodules.readers.reference_sources import open_references
from datamodules.referring_examples import Example, load_examples
from datamodules.storage import Storage
from deixis.boxes import as_fractions
from deixis.files import Row
from deixis.referring.inputs import ReferringSpec
from deixis.referring.probe import ProbeBatch
from deixis.text.vocabulary import Vocabulary


class ProbeData(CellData):
    """Each object that an expression refers to is one example."""

    def __init__(
        self,
        storage: Storage,
        backbone: str,
        dataset: str = "refcocog",
        scheme: str | None = None,
        split: str = "val",
        holdout: float = 0.05,
        skip_missing_images: bool = False,
    ) -> None:
        super().__init__(storage, skip_missing_images)
        self.source = open_references(storage, dataset, scheme, split)
        self.backbone, self.split, self.holdout = backbone, split, holdout
        self.label = f"{self.source.name} {split} objects"

    def read(self) -> None:
        test = self.unseen(self._objects(self.split, "test"), lambda one: one.scene.image_id)
        self.objects = test + self._objects("train", "training")
        image_ids = [one.scene.image_id for one in self.objects]
        self.parts = parts_by_lot(len(test), image_ids, self.holdout)
        self.parts["fitted"] = self.parts["train"]
        self.notes.append(f"CNN features: {self.backbone}.")

    def encode(self, device: torch.device) -> None:
        extractor = CnnFeatures(self.backbone, device)
        crops = [Crop(e.photo, as_fractions(e.target.box, *e.scene.size)) for e in self.objects]
        self.vectors = extract(self.storage.cache_dir, extractor, crops)
        self.spec = ReferringSpec(Vocabulary([]), self.categories, len(self.vectors[0]), False)
        self.spec.classifier = extractor.network.classifier

    def collate(self, ids: list[int]) -> ProbeBatch:
        features = np.array([self.vectors[index] for index in ids], np.float32)
        labels = [self.categories.index(self.objects[index].target.category) for index in ids]
        return ProbeBatch(torch.tensor(ids), torch.from_numpy(features), torch.tensor(labels))

    def row(self, example: int, output: Any) -> Row:
        one = self.objects[example]
        return {
            "image_id": one.scene.image_id,
            "box": one.target.box,
            "label": self.categories[output],
            "target": one.target.category,
        }

    def learned(self) -> dict[str, Any]:
        seen = self.objects[len(self.parts["test"]) :]
        return {"source": self.source_name, "image_ids": sorted({e.scene.image_id for e in seen})}

    @property
    def source_name(self) -> str:
        return self.source.name

    def _objects(self, split: str, part: str) -> list[Example]:
        examples, self.categories = load_examples(self.storage, self.source, split)
        objects = {(e.scene.image_id, e.target): e for e in examples}.values()
        return self.with_photos(list(objects), lambda example: example.photo, part)
