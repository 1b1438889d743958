"""The test photos of a caption data set, as the scene classifier reads them."""

from collections.abc import Sequence
from typing import Any

import torch

from datamodules.base import CellData
from datamodules.corpora import caption_data
from datamodules.storage import Storage
from deixis.captioning.inputs import CaptionBatch
from deixis.captioning.vocabularies import stage_frequencies
from deixis.files import Row


class SceneData(CellData):
    def __init__(self, storage: Storage, **options: Any) -> None:
        super().__init__(storage)
        self.captions = caption_data(storage, **options | {"keywords": "pixels"})

    def read(self) -> None:
        self.captions.read()
        self.label, self.parts = self.captions.label, {"test": self.captions.parts["test"]}

    def encode(self, device: torch.device) -> None:
        self.captions.encode(device)
        self.spec = self.captions.spec
        self.notes = [note for note in self.captions.notes if not note.startswith("Training")]

    def collate(self, ids: list[int]) -> CaptionBatch:
        photos = torch.stack([self.captions.observations[index].embedding for index in ids])
        return self.captions.collate(ids)._replace(features=photos[:, None])

    def row(self, example: int, output: Any) -> Row:
        image, (scene, probability) = self.captions.images[example], output
        return {"image_id": image.image_id, "label": scene, "probability": probability}

    def findings(self, rows: Sequence[Row]) -> dict[str, list[Row]]:
        return {
            "stages": stage_frequencies(self.captions.observations, self.captions.detector.names)
        }
