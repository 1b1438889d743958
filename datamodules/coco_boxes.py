"""Photos with boxes in COCO's format, for the detectors."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch

from datamodules.base import CellData, consecutive_parts
from datamodules.cache.features import Crop, extract
from datamodules.cache.keys import lot
from datamodules.extractors import CnnFeatures, Regions
from datamodules.readers.coco import Scene, read_instances
from datamodules.readers.layout import first_existing
from datamodules.storage import Storage
from deixis.boxes import as_fractions, scaled
from deixis.detection.inputs import DetectionBatch, DetectionSpec
from deixis.detection.proposals import PROPOSING, propose, require_opencv
from deixis.errors import InputError
from deixis.files import Row
from deixis.padding import pad

HOLDOUT_SHARE = 0.1


@dataclass
class Proposals:
    """(N, 4) boxes from selective search, for each photo."""

    count: int
    batch_size = 2

    @property
    def identity(self) -> Sequence[object]:
        return "proposals", self.count, PROPOSING

    def __call__(self, regions: Regions) -> list[np.ndarray]:
        return [propose(photo, self.count) for photo, _ in regions]


class CocoBoxData(CellData):
    """Each of `test` and `train` has `boxes`, `photos` and an optional `limit` on their number.

    With `train`, each photo also gets `proposals` boxes with their CNN features, for the R-CNN.
    """

    evaluation_batch_size = 4

    def __init__(
        self,
        storage: Storage,
        test: dict[str, Any],
        train: dict[str, Any] | None = None,
        backbone: str = "",
        proposals: int = 0,
        skip_missing_images: bool = False,
    ) -> None:
        super().__init__(storage, skip_missing_images)
        self.test, self.train, self.backbone, self.proposals = test, train, backbone, proposals
        self.label = Path(test["boxes"]).stem

    def read(self) -> None:
        test, self.categories = self._scenes("test", **self.test)
        train: list[tuple[Scene, Path]] = []
        if self.train:
            require_opencv()
        if self.saved:
            self.categories = self.saved["categories"]
            test = self.unseen(test, lambda pair: pair[0].image_id)
        elif self.train:
            train, self.categories = self._scenes("training", **self.train)
            if {photo for _, photo in train} & {photo for _, photo in test}:
                raise InputError("The detector's training and test photos overlap.")
            self.notes.append(
                f"The R-CNN trains on {len(train):,} photos, with {self.proposals} proposals each "
                f"and {self.backbone}."
            )
        self.scenes, held = test + train, round(HOLDOUT_SHARE * len(train))
        self.parts = consecutive_parts(len(test), held, len(self.scenes))

    def encode(self, device: torch.device) -> None:
        self.spec = DetectionSpec(self.categories)
        if not self.train:
            return
        cache_dir = self.storage.cache_dir
        wholes = [Crop(photo) for _, photo in self.scenes]
        self.boxes = extract(cache_dir, Proposals(self.proposals), wholes)
        for index in self.parts["train"]:  # the true boxes are the surest positives
            self.boxes[index] = np.concatenate([self.boxes[index], self._truth(index)[:, :4]])
        crops = [
            Crop(photo, tuple(box))
            for (_, photo), boxes in zip(self.scenes, self.boxes, strict=True)
            for box in boxes.tolist()
        ]
        vectors = iter(extract(cache_dir, CnnFeatures(self.backbone, device), crops))
        self.vectors = [[next(vectors) for _ in boxes] for boxes in self.boxes]
        self.spec.feature_size = len(self.vectors[0][0])

    def collate(self, ids: list[int]) -> DetectionBatch:
        batch = DetectionBatch(torch.tensor(ids), [str(self.scenes[index][1]) for index in ids])
        if not self.train:
            return batch
        return batch._replace(
            proposals=pad([self.boxes[index] for index in ids]),
            features=pad([np.array(self.vectors[index], np.float32) for index in ids]),
            truth=pad([self._truth(index) for index in ids]),
        )

    def row(self, example: int, output: Any) -> Row:
        scene, photo = self.scenes[example]
        return {
            "image_id": scene.image_id,
            "detections": [
                {
                    "box": scaled(d.box, *scene.size),
                    "label": d.label,
                    "score": d.score,
                    "person": d.is_person,
                }
                for d in output
            ],
            "objects": [
                {"box": region.box, "label": region.category, "crowd": region.crowd}
                for region in scene.annotations.values()
            ],
            "photo": self.storage.relative(photo),
        }

    def learned(self) -> dict[str, Any]:
        return {
            "source": self.source_name,
            "image_ids": sorted(s.image_id for s, _ in self.scenes[len(self.parts["test"]) :]),
            "backbone": self.backbone,
            "proposals": self.proposals,
            **vars(self.spec),
        }

    def _truth(self, example: int) -> np.ndarray:
        """(objects, 5) boxes in fractions, and categories."""
        scene = self.scenes[example][0]
        rows = [
            (*as_fractions(region.box, *scene.size), self.categories.index(region.category))
            for region in scene.objects
            if region.category in self.categories
        ]
        return np.array(rows, np.float32).reshape(-1, 5)

    def _scenes(
        self, part: str, boxes: str, photos: str, limit: int | None = None
    ) -> tuple[list[tuple[Scene, Path]], list[str]]:
        """With a `limit`, the photos are drawn by lot from those that are there."""
        instances = read_instances(first_existing(self.storage.data_dir, [boxes]))
        ranked = sorted(instances.scenes.values(), key=lambda scene: lot(scene.image_id))
        scenes = [(scene, self.storage.data_dir / photos / scene.file_name) for scene in ranked]
        if limit:
            scenes = [pair for pair in scenes if pair[1].is_file()][:limit] or scenes
        return self.with_photos(scenes, lambda pair: pair[1], part), instances.categories
