"""What every caption data set does: turn photos into keywords or features, beside their text."""

from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import numpy as np
import torch

from datamodules.base import CellData, consecutive_parts
from datamodules.cache.features import Crop, extract
from datamodules.detectors import CachedDetector
from datamodules.embeddings import CachedEncoder
from datamodules.extractors import CnnFeatures
from datamodules.photo_stages import cached_stages, read_attribute_lstm
from datamodules.readers.descriptions import Corpus, Described
from datamodules.storage import Storage
from datamodules.training_keywords import TrainingKeywords
from deixis.captioning.inputs import MAX_WORDS, CaptionBatch, CaptionSpec, Pair, encode_keywords
from deixis.errors import InputError, require_choice
from deixis.files import Row
from deixis.padding import pad
from deixis.text.ethnicity import without_ethnicity
from deixis.text.tagging import nouns_and_adjectives
from deixis.text.tokens import as_sentence, caption_words
from deixis.text.vocabulary import Vocabulary

INPUTS = ("nothing", "keywords", "keywords+gist", "vector", "grid")
TRAINING_KEYWORDS = ("nouns_and_adjectives", "stages", "boxes")


class Example(NamedTuple):
    image: int  # into `images`
    words: list[str]  # one caption in training; empty elsewhere, so no model can see a reference


class CaptionData(CellData):
    """A subclass reads its `corpus`.

    Args:
        inputs: what the model reads: `nothing`; `keywords`; `keywords+gist`, which adds the
            encoder's vector of the photo; or the backbone's `vector` or `grid`.
        keywords: from `pixels`, or the data set's `region_labels`.
        training_keywords: with pixels, the captions' `nouns_and_adjectives`; those of them that
            the `stages` can say; or the same with annotated `boxes` for the objects.
    """

    def __init__(
        self,
        storage: Storage,
        detector: dict[str, Any],
        encoder: str,
        backbone: str,
        inputs: str = "keywords",
        keywords: str = "pixels",
        training_keywords: str = "stages",
        attribute_checkpoints: dict[str, str | None] | None = None,
        min_count: int = 5,
        skip_missing_images: bool = False,
    ) -> None:
        super().__init__(storage, skip_missing_images)
        require_choice("inputs", inputs, INPUTS)
        require_choice("keywords", keywords, ("pixels", "region_labels"))
        require_choice("training_keywords", training_keywords, TRAINING_KEYWORDS)
        self.detector, self.encoder, self.backbone = CachedDetector(**detector), encoder, backbone
        self.from_labels, self.training_keywords = keywords == "region_labels", training_keywords
        self.reads_features, self.min_count = inputs in ("vector", "grid"), min_count
        self.inputs = "keywords" if self.from_labels and inputs == "keywords+gist" else inputs
        self.observes = inputs.startswith("keywords") and not self.from_labels
        named = (attribute_checkpoints or {}).items() if self.observes else ()
        self.lstms = {kind: read_attribute_lstm(path, kind) for kind, path in named if path}

    def corpus(self) -> Corpus:
        """Also sets `label`, and notes what the training text is."""
        raise NotImplementedError

    def read(self) -> None:
        train, holdout, test = map(_with_text, self.corpus())
        if self.from_labels and not any(image.labels for image in test):
            raise InputError(f"{self.label} has no region labels: only IAPR TC-12 does.")
        test = self._with_photos(test, "test", self.observes or self.reads_features)
        if self.saved:
            train, holdout, test = [], [], self.unseen(test, lambda image: image.image_id)
        elif self.reads_features:
            kept = {id(image) for image in self._with_photos(train + holdout, "training", True)}
            train, holdout = ([one for one in part if id(one) in kept] for part in (train, holdout))
        self.images, scored = [*test, *holdout, *train], len(test) + len(holdout)
        self.examples = [Example(index, []) for index in range(scored)]
        for index, image in enumerate(train, scored):
            captions = (without_ethnicity(caption_words(text))[:MAX_WORDS] for text in image.texts)
            self.examples += [Example(index, words) for words in captions if words]
        self.parts = consecutive_parts(len(test), len(holdout), len(self.examples))
        if not self.saved and not self.parts["train"]:
            raise InputError(f"No training caption of {self.label} has the photo that it needs.")

    def encode(self, device: torch.device) -> None:
        encoder = CachedEncoder(self.encoder, self.storage.cache_dir, device)
        self.keywords: list[list[str]] = [[] for _ in self.examples]
        self.features = [np.zeros((1, 0), np.float32)] * len(self.images)
        self.prompts: torch.Tensor | None = None
        embeddings = None
        if self.reads_features:
            extractor = CnnFeatures(self.backbone, device, self.inputs == "grid")
            found = extract(self.storage.cache_dir, extractor, [Crop(i.photo) for i in self.images])
            self.features = list(map(np.atleast_2d, found))
            self.notes.append(
                f"Holistic baselines train on the generator's corpus, with {self.backbone}."
            )
        elif self.observes:
            self._observe(encoder, device)
            embeddings = self._embed(encoder) if self.inputs == "keywords+gist" else None
        elif self.inputs == "keywords":
            self.keywords = [sorted(self.images[one.image].labels) for one in self.examples]
            self.notes.append("Keywords are the names that people gave the regions (SAIAPR TC-12).")

        corpus = [Pair(self.keywords[i], self.examples[i].words) for i in self.parts["train"]]
        if self.saved:
            words, keywords = Vocabulary(self.saved["words"]), Vocabulary(self.saved["keywords"])
        else:
            words = Vocabulary.of((pair.words for pair in corpus), self.min_count)
            keywords = Vocabulary.of((pair.keywords for pair in corpus), min(2, self.min_count))
        self.spec = CaptionSpec(
            words, keywords, self.features[0].shape[1], corpus, embeddings, self.prompts
        )
        self.encoded_keywords = [encode_keywords(some, keywords) for some in self.keywords]
        self.encoded_words = [np.array(words.encode(one.words), int) for one in self.examples]

    def collate(self, ids: list[int]) -> CaptionBatch:
        return CaptionBatch(
            ids=torch.tensor(ids),
            keywords=pad([self.encoded_keywords[index] for index in ids]),
            features=pad([self.features[self.examples[index].image] for index in ids]).float(),
            words=pad([self.encoded_words[index] for index in ids]),
        )

    def length(self, example: int) -> int:
        return len(self.examples[example].words or self.keywords[example])

    def row(self, example: int, output: Any) -> Row:
        image = self.images[example]
        row: Row = {
            "image_id": image.image_id,
            "caption": as_sentence(without_ethnicity(output)),
            "keywords": self.keywords[example],
            "references": image.texts,
            "photo": self.storage.relative(image.photo),
        }
        if image.objects:
            row["objects"] = sorted({one.label for one in image.objects})
        return row

    def learned(self) -> dict[str, Any]:
        stages = {"detector": vars(self.detector), "encoder": self.encoder}
        return {
            "source": self.source_name,
            "image_ids": sorted(one.image_id for one in self.images[len(self.parts["test"]) :]),
            "words": self.spec.vocabulary.words,
            "keywords": self.spec.keywords.words,
            "feature_size": self.spec.feature_size,
            "stages": stages if self.observes else None,
        }

    def _with_photos(self, images: list[Described], part: str, needed: bool) -> list[Described]:
        return self.with_photos(images, lambda image: image.photo, part, needed)

    def _observe(self, encoder: CachedEncoder, device: torch.device) -> None:
        """Test keywords come from the pixels alone, and all others from the text."""
        count = len(self.parts["test"])
        photos: list[Path] = [image.photo for image in self.images[:count]]
        stages = cached_stages(self.detector, encoder, self.lstms, device)
        self.prompts, self.observations = stages.prompts, stages.observe(photos)
        self.keywords[:count] = [observation.keywords for observation in self.observations]
        origins = [
            f"{kind} attributes {'by the trained LSTM' if kind in self.lstms else 'zero-shot'}"
            for kind in ("person", "object")
        ]
        self.notes.append(
            f"Keywords: objects by {self.detector.model}, {', '.join(origins)}, "
            f"scenes zero-shot ({self.encoder})."
        )
        if self.training_keywords == "nouns_and_adjectives":
            for index, (image, words) in enumerate(self.examples[count:], count):
                self.keywords[index] = nouns_and_adjectives(
                    words or caption_words(self.images[image].texts[0])
                )
            return
        source = TrainingKeywords(
            self.images[count:], self.detector.names, self.training_keywords == "boxes"
        )
        random = Random(0)
        self.keywords[count:] = [
            source.draw(one.image - count, random) for one in self.examples[count:]
        ]

    def _embed(self, encoder: CachedEncoder) -> torch.Tensor | None:
        """A test image's vector is of its photo, and any other's of its first caption."""
        count = len(self.parts["test"])
        vectors = torch.stack([seen.embedding for seen in self.observations])
        if texts := [image.texts[0].lower() for image in self.images[count:]]:
            vectors = torch.cat([vectors, encoder.sentences(texts)])
        self.features = list(vectors[:, None].numpy())
        return vectors[count + len(self.parts["holdout"]) :] if texts else None


def _with_text(images: list[Described]) -> list[Described]:
    """An empty description is dropped, and so is an image that has no other."""
    images = [
        image._replace(texts=[text for text in image.texts if text.strip()]) for image in images
    ]
    return [image for image in images if image.texts]
