"""Referring expressions for the strongest models: more training text, and evidence from pixels."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch

from datamodules.cache.keys import lot
from datamodules.embeddings import CachedEncoder
from datamodules.readers.reference_sources import open_references
from datamodules.referring import ReferringData
from datamodules.referring_examples import Example, load_examples
from datamodules.storage import Storage
from deixis.padding import pad
from deixis.referring.inputs import ReferringBatch
from deixis.referring.rescoring import EVIDENCE_SIZE, sentences
from deixis.text.parsing import head_noun

MIN_SUBJECT_COUNT = 4


class GroundingData(ReferringData):
    """Training needs no photos, so `skip_missing_images` thins only the test.

    Args:
        encoder: the image-text encoder whose evidence is wanted, if any.
        further: more data sets whose `train` split is added, less the images of the test.
        never_see: `dataset/scheme/split` names whose images are dropped from all training.
        pixel_examples: the most training examples, among those with a photo, that get evidence.
    """

    def __init__(
        self,
        storage: Storage,
        encoder: str | None = None,
        further: Sequence[str] = (),
        never_see: Sequence[str] = (),
        pixel_examples: int = 2000,
        **options: Any,
    ) -> None:
        super().__init__(storage, **options)
        self.encoder, self.pixel_examples = encoder, pixel_examples
        self.further = [name for name in further if name != options.get("dataset", "refcocog")]
        self.never_see = never_see

    @property
    def tests_on_pixels(self) -> bool:
        return bool(self.encoder) or super().tests_on_pixels

    def read(self) -> None:
        super().read()
        del self.parts["set_a"]
        self.pictured: list[int] = []
        if self.encoder:
            train = sorted(self.parts["train"], key=lambda i: -lot(self.examples[i].scene.image_id))
            there = [i for i in train if self.examples[i].photo.is_file()]
            chosen = there[: min(self.pixel_examples, len(train) // 5)]
            self.with_photos(chosen, lambda index: self.examples[index].photo, "training")
            held = [i for i in self.parts["holdout"] if self.examples[i].photo.is_file()]
            self.pictured = self.parts["test"] + chosen + held[: self.pixel_examples // 10]
            if train:
                self.notes.append(
                    f"{len(chosen):,} training examples weigh the evidence of {self.encoder}."
                )

    def encode(self, device: torch.device) -> None:
        super().encode(device)
        self.evidence = [np.zeros((len(some), EVIDENCE_SIZE), np.float32) for some in self.regions]
        for index in self.parts["test"]:
            self.evidence[index][:, 0] = np.log([region.score for region in self.regions[index]])
        if not self.encoder:
            return
        encoder = CachedEncoder(self.encoder, self.storage.cache_dir, device)
        crops = [self.crops(index) for index in self.pictured]
        vectors = encoder.regions([crop for some in crops for crop in some])
        regions = vectors.split(list(map(len, crops)))
        texts = [
            sentences(self.examples[i].words, self.examples[i].mentions) for i in self.pictured
        ]
        said = encoder.sentences([text for some in texts for text in some]).split(EVIDENCE_SIZE - 1)
        for index, own_regions, own_texts in zip(self.pictured, regions, said, strict=True):
            self.evidence[index][:, 1:] = (own_regions @ own_texts.T).numpy()

    def collate(self, ids: list[int]) -> ReferringBatch:
        return super().collate(ids)._replace(evidence=pad([self.evidence[index] for index in ids]))

    def learned(self) -> dict[str, Any]:
        heads = Counter(head_noun(self.examples[i].mentions[0].phrase) for i in self.parts["train"])
        subjects = sorted(word for word, count in heads.items() if count >= MIN_SUBJECT_COUNT)
        return super().learned() | {"encoder": self.encoder, "subjects": subjects}

    def _training_examples(self, test: list[Example]) -> list[Example]:
        tested = {example.scene.image_id for example in test}
        train = load_examples(self.storage, self.source, "train")[0]
        for name in self.further:
            train += [e for e in self._load(name, None, "train") if e.scene.image_id not in tested]
        barred = {e.scene.image_id for name in self.never_see for e in self._load(*name.split("/"))}
        train = [example for example in train if example.scene.image_id not in barred]
        sources = " and ".join([self.source.name, *self.further])
        self.notes.append(
            f"Cells beyond the paper learn from {len(train):,} expressions of {sources}, "
            "with or without a photo."
        )
        return train

    def _load(self, dataset: str, scheme: str | None, split: str) -> list[Example]:
        source = open_references(self.storage, dataset, scheme)
        return load_examples(self.storage, source, split)[0]
