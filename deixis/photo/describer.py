"""Describing a photo from its objects, their attributes and its scene."""

import os
from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor

from deixis.boxes import Box
from deixis.captioning.best import ConsensusCaptioner
from deixis.captioning.inputs import CaptionBatch, CaptionSpec, encode_keywords
from deixis.captioning.stages import Observation, Stages, Thing, foreground
from deixis.detection.choice import DetectorChoice
from deixis.detection.detections import Detection
from deixis.errors import InputError
from deixis.names.scenes import spoken
from deixis.padding import pad
from deixis.photo import networks
from deixis.photo.answers import DescribedObject, Description, Mention
from deixis.photo.views import View, exclusive, view_of
from deixis.text.ethnicity import without_ethnicity
from deixis.text.lexicon import Lexicon
from deixis.text.tokens import as_sentence
from deixis.text.vocabulary import Vocabulary
from deixis.vision.photos import Source


class Describer:
    """`model` is a checkpoint or an export of a `best` cell that was trained for pixels."""

    def __init__(self, model: str | Path | None = None) -> None:
        weights = networks.head_weights(model, "describer", ConsensusCaptioner.__name__)
        data = weights.data
        if not data["stages"]:
            raise InputError(f"{model} reads region labels, which a photo does not have.")
        self.keywords = Vocabulary(data["keywords"])
        spec = CaptionSpec(Vocabulary(data["words"]), self.keywords, data["feature_size"])
        self.model = ConsensusCaptioner(spec, **weights.settings).eval()
        weights.load_into(self.model)
        self.encoder = data["stages"]["encoder"]
        networks.encoder(self.encoder)  # refuses a demo model; its weights load only when used
        self.detector = DetectorChoice(**data["stages"]["detector"])
        self.lexicon = Lexicon.of_objects(self.detector.names)
        self.stages = Stages(self._detect, self._embed, self.model.prompts)

    def describe(self, photo: Source) -> Description:
        with exclusive, torch.inference_mode():
            view = view_of(photo)
            seen = self.stages.observe([view])[0]
            words = without_ethnicity(self._words(seen))
        sentence = as_sentence(words)
        objects = [
            DescribedObject(view.pixels(found.box), found.label, attributes, round(found.score, 4))
            for found, attributes in seen.things
        ]
        return Description(
            image=os.fspath(photo) if isinstance(photo, str | os.PathLike) else None,
            caption=f"{sentence[:1].upper()}{sentence[1:]}.",
            scene=spoken(seen.scene),
            objects=objects,
            mentions=self._linked(view, words, seen.things),
        )

    def _words(self, seen: Observation) -> list[str]:
        keywords, nothing = pad([encode_keywords(seen.keywords, self.keywords)]), torch.zeros(1)
        return self.model(CaptionBatch(nothing, keywords, seen.embedding[None, None], nothing))[0]

    def _linked(self, view: View, words: Sequence[str], things: Sequence[Thing]) -> list[Mention]:
        """A noun takes the most prominent free box of its kind, and a plural all of them."""
        mentions, free = [], [thing.detection for thing in foreground(things)]
        for name in self.lexicon.find(words):
            alike = [found for found in free if found.label == name.label]
            for found in alike if name.plural else alike[:1]:
                phrase = " ".join(words[name.start : name.stop])
                mentions.append(Mention(phrase, view.pixels(found.box), found.label))
                free.remove(found)
        return mentions

    def _detect(self, views: list[View]) -> list[list[Detection]]:
        found = (view.detections(self.detector) for view in views)
        return [[one for one in some if one.score >= self.detector.min_score] for some in found]

    def _embed(self, regions: Sequence[tuple[View, Box]]) -> Tensor:
        return regions[0][0].embeddings(self.encoder, [box for _, box in regions])
