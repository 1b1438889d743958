"""RefCOCOg, RefCOCO and RefCOCO+: an expression, a photo's candidate boxes, and the one meant."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch

from datamodules.base import CellData, parts_by_lot
from datamodules.cache.features import Crop, extract
from datamodules.cache.keys import lot
from datamodules.detectors import CachedDetector
from datamodules.extractors import CnnFeatures
from datamodules.readers.coco import Region
from datamodules.readers.reference_sources import open_references
from datamodules.referring_examples import Example, load_examples
from datamodules.storage import Storage
from datamodules.word_vectors import initial_vectors
from deixis.boxes import area, as_fractions, scaled
from deixis.errors import InputError, require_choice
from deixis.files import Row, read_lines, reading
from deixis.referring.inputs import (
    EncodedScene,
    ReferringBatch,
    ReferringSpec,
    collate,
    encode_expression,
    encode_scene,
)
from deixis.text.vocabulary import Vocabulary

SET_A_SIZE = 1000


class ReferringData(CellData):
    """Models always train among the annotated boxes; `candidates` are those of the test.

    Args:
        features: `onehot` categories, `cnn` features, or `shuffled`: a control with the CNN
            features dealt out at random among all objects.
        pad_by: `boxes` or `words`, whichever costs the model more.
        relational_ids: a file of sentence ids that replaces the rule for sets A and B.
    """

    def __init__(
        self,
        storage: Storage,
        dataset: str = "refcocog",
        scheme: str | None = None,
        split: str = "val",
        features: str = "onehot",
        backbone: str | None = None,
        candidates: str = "annotated",
        detector: dict[str, Any] | None = None,
        word_vectors: str | None = None,
        min_count: int = 2,
        holdout: float = 0.05,
        pad_by: str = "boxes",
        relational_ids: str | None = None,
        skip_missing_images: bool = False,
    ) -> None:
        super().__init__(storage, skip_missing_images)
        require_choice("features", features, ("onehot", "cnn", "shuffled"))
        require_choice("candidates", candidates, ("annotated", "multibox", "detected"))
        self.source = open_references(storage, dataset, scheme, split)
        self.split, self.label = split, f"{self.source.name} {split}"
        self.features, self.backbone, self.candidates = features, backbone or "", candidates
        detects = candidates == "detected"
        self.detector = CachedDetector(**detector) if detector and detects else None
        self.word_vectors, self.min_count = word_vectors, min_count
        self.holdout, self.pad_by = holdout, pad_by
        self.evaluation_batch_size = 16 if pad_by == "words" else 48
        self.relational = _read_ids(Path(relational_ids).expanduser()) if relational_ids else None

    def read(self) -> None:
        test, self.categories = load_examples(self.storage, self.source, self.split)
        test = self._with_photos(self.unseen(test, lambda one: one.scene.image_id), "test")
        train = [] if self.saved else self._training_examples(test)
        if self.candidates == "multibox":
            self._check_proposals(test)
        self.examples = test + [one for one in train if one.target in one.scene.objects]
        image_ids = [example.scene.image_id for example in self.examples]
        self.parts = parts_by_lot(len(test), image_ids, self.holdout)
        relational = (i for i in self.parts["train"] if self._is_relational(self.examples[i]))
        self.parts["set_a"] = sorted(relational, key=lot)[:SET_A_SIZE]
        kind = self.candidates
        self.notes.append(f"Candidates: {kind} boxes and, for one-hot, {kind} categories.")

    def encode(self, device: torch.device) -> None:
        sentences = [self.examples[index].words for index in self.parts["train"]]
        if self.saved:
            vocabulary, vectors = Vocabulary(self.saved["words"]), None
            self.categories = self.saved["categories"]
        else:
            vocabulary = Vocabulary.of(sentences, self.min_count)
            vectors = initial_vectors(self.storage, self.word_vectors, sentences, vocabulary)
            self.notes.append(f"Word vectors: {self.word_vectors or 'from the training text'}.")
        self.expressions = [
            encode_expression(e.mentions, e.words, vocabulary) for e in self.examples
        ]
        self.regions = self._candidates(device)
        self.targets = [
            regions.index(example.target) if example.target in regions else 0
            for example, regions in zip(self.examples, self.regions, strict=True)
        ]
        self.spec = ReferringSpec(vocabulary, self.categories, len(self.categories), True, vectors)
        self.scenes = self._scenes(device)

    def collate(self, ids: list[int]) -> ReferringBatch:
        columns: Any = self.expressions, self.scenes, self.targets
        return collate(ids, *([column[index] for index in ids] for column in columns))

    def length(self, example: int) -> float:
        if self.pad_by == "words":
            return len(self.examples[example].words)
        return len(self.regions[example]) + len(self.examples[example].mentions) / 100

    def row(self, example: int, output: Sequence[int]) -> Row:
        """`output` has a region for the subject and, from some models, for each other phrase."""
        one, regions = self.examples[example], self.regions[example]
        aligned = zip(one.mentions, output, strict=False)
        return {
            "image_id": one.scene.image_id,
            "expression": one.text,
            "box": regions[output[0]].box,
            "label": regions[output[0]].category,
            "target": one.target.box,
            "sentence_id": one.sentence_id,
            "annotation_id": one.annotation_id,
            "relational": self._is_relational(one),
            "mentions": [{"phrase": " ".join(m.phrase), "box": regions[r].box} for m, r in aligned],
            "photo": self.storage.relative(one.photo),
            "size": one.scene.size,
        }

    def learned(self) -> dict[str, Any]:
        seen = self.parts["train"] + self.parts["holdout"]
        return {
            "source": self.source_name,
            "words": self.spec.vocabulary.words,
            "categories": self.categories,
            "image_ids": sorted({self.examples[index].scene.image_id for index in seen}),
        }

    @property
    def source_name(self) -> str:
        return self.source.name

    @property
    def tests_on_pixels(self) -> bool:
        return self.detector is not None

    def _training_examples(self, test: list[Example]) -> list[Example]:
        return self._with_photos(load_examples(self.storage, self.source, "train")[0], "training")

    def _with_photos(self, examples: list[Example], part: str) -> list[Example]:
        needed = self.features != "onehot" or (part == "test" and self.tests_on_pixels)
        return self.with_photos(examples, lambda example: example.photo, part, needed)

    def _is_relational(self, example: Example) -> bool:
        if self.relational is None:
            return example.is_relational
        return example.sentence_id in self.relational

    def _check_proposals(self, test: list[Example]) -> None:
        proposals = [region for example in test for region in example.proposals]
        if not proposals:
            raise InputError(f"{self.label} has no Multibox proposals: only Google's release does.")
        if self.features == "onehot" and not any(region.category for region in proposals):
            raise InputError(
                "These Multibox proposals have no predicted_object_name, which one-hot cells need."
            )

    def _candidates(self, device: torch.device) -> list[list[Region]]:
        """Each example's regions. With none at all, the answer is the whole photo."""
        test = self.examples[: len(self.parts["test"])]
        found = [example.scene.objects for example in self.examples]
        if self.candidates == "multibox":
            found[: len(test)] = [example.proposals for example in test]
        elif self.detector:
            detected = self.detector.of(self.storage.cache_dir, [e.photo for e in test], device)
            found[: len(test)] = [
                [Region(scaled(d.box, *e.scene.size), d.label, score=d.score) for d in detections]
                for e, detections in zip(test, detected, strict=True)
            ]
        return [
            [region for region in regions if area(region.box) > 0]
            or [Region((0.0, 0.0, *example.scene.size), "")]
            for example, regions in zip(self.examples, found, strict=True)
        ]

    def crops(self, example: int) -> tuple[Crop, ...]:
        one = self.examples[example]
        boxes = [as_fractions(region.box, *one.scene.size) for region in self.regions[example]]
        return tuple(Crop(one.photo, box) for box in boxes)

    def _scenes(self, device: torch.device) -> list[EncodedScene]:
        """Each example's scene. Examples with the same candidates share one."""
        keys = [(e.photo, *regions) for e, regions in zip(self.examples, self.regions, strict=True)]
        firsts = {key: index for index, key in enumerate(keys)}
        crops = {key: self.crops(index) for key, index in firsts.items()}
        scenes = {
            key: encode_scene(
                [crop.box for crop in crops[key]],
                [region.category for region in self.regions[index]],
                self.categories,
            )
            for key, index in firsts.items()
        }
        if self.features != "onehot":
            vectors = self._cnn_features([crop for row in crops.values() for crop in row], device)
            for key, row in crops.items():
                features, context = [vectors[crop] for crop in row], vectors[Crop(row[0].photo)]
                scenes[key] = scenes[key]._replace(features=features, context=context)
        return [scenes[key] for key in keys]

    def _cnn_features(self, objects: list[Crop], device: torch.device) -> dict[Crop, np.ndarray]:
        """Of the objects and of their whole photos."""
        extractor = CnnFeatures(self.backbone, device)
        crops = objects + list(dict.fromkeys(Crop(crop.photo) for crop in objects))
        vectors = extract(self.storage.cache_dir, extractor, crops)
        if self.features == "shuffled":
            order = np.random.default_rng(0).permutation(len(objects))
            vectors[: len(objects)] = [vectors[index] for index in order]
        self.spec.feature_size, self.spec.one_hot = len(vectors[0]), False
        self.spec.classifier = extractor.network.classifier
        self.notes.append(f"CNN features: {self.backbone}.")
        return dict(zip(crops, vectors, strict=True))


def _read_ids(path: Path) -> set[int]:
    with reading(path, "a list of sentence ids"):
        ids = {int(word) for line in read_lines(path) for word in line.replace(",", " ").split()}
    if not ids:
        raise InputError(f"{path} holds no sentence id.")
    return ids
