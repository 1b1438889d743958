"""COCO: everyday photos, each with five short captions."""

from typing import Any

from datamodules.cache.keys import lot
from datamodules.captions import CaptionData
from datamodules.readers.coco_captions import read_coco_captions, read_karpathy
from datamodules.readers.descriptions import Corpus, Described
from datamodules.storage import Storage
from deixis.errors import require_choice

TRAINING_SPLITS = {"val2017": "train2017", "val2014": "train2014", "karpathy": None}
MAX_HOLDOUT, HOLDOUT_SHARE = 1000, 0.04


class CocoCaptionData(CaptionData):
    def __init__(self, storage: Storage, split: str = "val2017", **options: Any) -> None:
        super().__init__(storage, **options)
        self.split, self.label = split, f"COCO {'Karpathy test' if split == 'karpathy' else split}"

    def corpus(self) -> Corpus:
        corpus = coco_training_text(self, self.split)
        self.notes.append("Training text: COCO's training captions.")
        if self.split == "karpathy":
            return corpus._replace(test=read_karpathy(self.storage.data_dir, ("test",), True))
        return corpus._replace(test=read_coco_captions(self.storage.data_dir, self.split, True))


def coco_training_text(data: CaptionData, split: str) -> Corpus:
    """The training and held-out images that go with the test `split`."""
    require_choice("coco_split", split, TRAINING_SPLITS)
    if data.saved:
        return Corpus([], [], [])
    data_dir, boxes = data.storage.data_dir, data.training_keywords == "boxes"
    if name := TRAINING_SPLITS[split]:
        return held_back(read_coco_captions(data_dir, name, boxes))
    return held_back(read_karpathy(data_dir, ("train", "restval"), boxes))


def held_back(images: list[Described]) -> Corpus:
    ranked = sorted(images, key=lambda image: lot(image.image_id))
    count = min(MAX_HOLDOUT, round(HOLDOUT_SHARE * len(images)))
    return Corpus(ranked[count:], ranked[:count], [])
