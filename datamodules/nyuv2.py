"""NYUv2: rooms, on which models that have only read COCO are tested."""

from typing import Any

from datamodules.captions import CaptionData
from datamodules.coco_captions import coco_training_text
from datamodules.readers.descriptions import Corpus
from datamodules.readers.nyuv2 import read_nyuv2
from datamodules.storage import Storage


class Nyuv2Data(CaptionData):
    def __init__(self, storage: Storage, coco_text: str = "val2017", **options: Any) -> None:
        super().__init__(storage, **options)
        self.coco_text, self.label = coco_text, "NYUv2"

    def corpus(self) -> Corpus:
        storage = self.storage
        test = read_nyuv2(storage.data_dir, storage.cache_dir / "nyuv2" / storage.fingerprint)
        self.notes.append("Training text: COCO's training captions, and nothing of NYUv2.")
        return coco_training_text(self, self.coco_text)._replace(test=test)
