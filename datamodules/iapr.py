"""IAPR TC-12: holiday photos, each with one long description."""

from typing import Any

from datamodules.captions import CaptionData
from datamodules.coco_captions import coco_training_text
from datamodules.readers.descriptions import Corpus
from datamodules.readers.iapr import read_iapr, split_iapr
from datamodules.storage import Storage


class IaprData(CaptionData):
    """With `coco_text`, the training text is the paper's: COCO's captions and a little of IAPR's.

    COCO has no region labels, so with those the text is always IAPR's.
    """

    def __init__(
        self,
        storage: Storage,
        test_size: int = 2400,
        holdout_size: int = 600,
        coco_text: str | None = None,
        own_share: float = 0.1,
        **options: Any,
    ) -> None:
        super().__init__(storage, **options)
        self.sizes, self.coco_text, self.own_share = (test_size, holdout_size), coco_text, own_share
        self.label = "IAPR TC-12 test"

    def corpus(self) -> Corpus:
        corpus = split_iapr(read_iapr(self.storage.data_dir, self.from_labels), *self.sizes)
        if not self.coco_text or self.from_labels:
            self.notes.append("Training text: IAPR's training descriptions.")
            return corpus
        self.notes.append(f"Training text: COCO's captions, and {self.own_share:.0%} of IAPR's.")
        own = corpus.train[: round(self.own_share * len(corpus.train))]
        return corpus._replace(train=own + coco_training_text(self, self.coco_text).train)
