"""A user's own photos and captions, from a manifest."""

from typing import Any

from datamodules.captions import CaptionData
from datamodules.coco_captions import held_back
from datamodules.readers.caption_manifest import read_caption_manifest
from datamodules.readers.descriptions import Corpus
from datamodules.storage import Storage
from deixis.errors import InputError, require_choice


class OwnCaptionData(CaptionData):
    def __init__(self, storage: Storage, manifest: str, split: str = "val", **options: Any) -> None:
        super().__init__(storage, **options)
        self.manifest, self.split = storage.data_dir / manifest, split
        self.label = f"{self.manifest.name} {split}"

    def corpus(self) -> Corpus:
        splits = read_caption_manifest(self.manifest)
        require_choice(f"split of {self.manifest}", self.split, splits.keys() - {"train"})
        train, test = splits.get("train", []), splits[self.split]
        if shared := {image.photo for image in train} & {image.photo for image in test}:
            raise InputError(f"{self.manifest} has {min(shared)} in both train and {self.split}.")
        self.notes.append(f"Training text: the train rows of {self.manifest.name}.")
        return held_back(train)._replace(test=test)
