"""Finding the region that an expression means, and words that single a region out."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from deixis.boxes import hits
from deixis.photo import candidates, networks
from deixis.photo.answers import Location, Mention, Reference
from deixis.photo.candidates import Candidates
from deixis.photo.phrasing import expressions_for
from deixis.photo.questions import Question, QuestionReader
from deixis.photo.views import View, exclusive, view_of
from deixis.referring.attentive import AttentiveModel
from deixis.referring.inputs import ReferringSpec, collate, encode_expression, encode_scene
from deixis.referring.rescoring import EVIDENCE_SIZE, sentences
from deixis.text.vocabulary import Vocabulary
from deixis.vision.photos import Source
from deixis.vision.siglip import SIGLIP

PLAUSIBLE_KIND = 0.05  # the chance that the words mean this category, as "truck" may mean a car
LIKENESS_MARGIN = 0.02  # behind the crop most like a novel noun, within which others compete
CLEAR_ANSWER = 0.6
MAX_TRIES = 16


class Locator:
    """`model` is a checkpoint or an export of a `best_photo` or `best_onehot` cell."""

    def __init__(self, model: str | Path | None = None) -> None:
        weights = networks.head_weights(model, "locator", AttentiveModel.__name__)
        self.vocabulary, self.categories = (
            Vocabulary(weights.data["words"]),
            weights.data["categories"],
        )
        spec = ReferringSpec(self.vocabulary, self.categories, len(self.categories), one_hot=True)
        self.model = AttentiveModel(spec, **weights.settings).eval()
        weights.load_into(self.model)
        self.encoder: str | None = weights.data["encoder"]
        self.reader = QuestionReader(self.vocabulary, self.categories, weights.data["subjects"])

    def locate(self, photo: Source, expression: str, boxes: Any = None) -> Location:
        """`boxes`, as `[{"box": ..., "label": ...}]`, replace the detector's."""
        with exclusive, torch.inference_mode():
            question = self.reader.read(expression)
            return self._locate(view_of(photo), question, boxes)

    def refer(self, photo: Source, box: Sequence[float] | str, boxes: Any = None) -> Reference:
        """The plainest true expression that `locate` clearly takes back to `box`."""
        with exclusive, torch.inference_mode():
            view = view_of(photo)
            target = view.fractions(box)
            known = (
                candidates.detected(view)
                if boxes is None
                else candidates.given(view, boxes, self.reader)
            )
            label, expressions = expressions_for(
                view, target, known.regions, self.encoder or SIGLIP
            )
            best, best_score = expressions[0], 0.0
            for expression in expressions[:MAX_TRIES]:
                answer = self._locate(view, self.reader.read(expression), boxes)
                if hits(answer.box, view.pixels(target)) and answer.score > best_score:
                    best, best_score = expression, answer.score
                if best_score >= CLEAR_ANSWER:
                    break
            return Reference(best, view.pixels(target), label, verified=best_score > 0)

    def _locate(self, view: View, question: Question, boxes: Any) -> Location:
        if boxes is None:
            found = candidates.detected(view, question)
        else:
            found = candidates.given(view, boxes, self.reader, question)
            self._narrow_by_likeness(view, question, found)
        regions = found.regions
        expression = encode_expression(question.mentions, question.words, self.vocabulary)
        scene = encode_scene(
            [r.box for r in regions], [r.category for r in regions], self.categories
        )
        graph = self.model.graph(
            collate([0], [expression], [scene], [0]), _allowed(question, found)
        )
        chances = self._rescored(view, question, found, graph.subject)
        chosen = [regions[index] for index in self.model.align(graph, chances.argmax()[None])[0]]

        subject, wanted = chosen[0], question.categories[0]
        kind = float(graph.kinds[0].softmax(-1)[scene.categories[chances.argmax()]])
        fits = not wanted or subject.category in (wanted, "") or kind >= PLAUSIBLE_KIND
        is_found = found.plausible and fits
        score = (
            float(chances.max())
            * subject.confidence
            * (1 if is_found else min(kind, PLAUSIBLE_KIND))
        )
        mentions = [
            Mention(" ".join(mention.phrase), view.pixels(region.box), region.label)
            for mention, region in zip(question.mentions, chosen, strict=True)
            if mention.phrase != mention.relation  # "on the left" is a place, and has no box
        ]
        return Location(
            view.pixels(subject.box), subject.label, round(score, 4), is_found, mentions
        )

    def _rescored(
        self, view: View, question: Question, found: Candidates, log_probs: Tensor
    ) -> Tensor:
        """(R,) probabilities. Only a shortlist of two or more costs a look at the pixels."""
        evidence = torch.zeros(1, len(found.regions), EVIDENCE_SIZE)
        evidence[0, :, 0] = torch.tensor([region.confidence for region in found.regions]).log()
        listed = self.model.rescoring.shortlist(log_probs, evidence)[0].nonzero()[:, 0].tolist()
        if self.encoder and len(listed) > 1:
            crops = view.embeddings(self.encoder, [found.regions[index].box for index in listed])
            texts = [
                networks.sentence_vector(self.encoder, t)
                for t in sentences(question.words, question.mentions)
            ]
            evidence[0, listed, 1:] = crops @ torch.stack(texts).T
        return self.model.rescoring(log_probs, evidence)[0].softmax(-1)

    def _narrow_by_likeness(self, view: View, question: Question, found: Candidates) -> None:
        """A novel subject that no label of the user's names is among the crops most like it."""
        unlabelled = [index for index, one in enumerate(found.regions) if one.label == "object"]
        if 0 not in question.novel or 0 in found.own:
            return
        found.plausible = bool(unlabelled)
        if unlabelled:
            encoder = self.encoder or SIGLIP
            crops = view.embeddings(encoder, [found.regions[index].box for index in unlabelled])
            likeness = crops @ networks.sentence_vector(
                encoder, f"a photo of a {question.novel[0]}."
            )
            close = (likeness >= likeness.max() - LIKENESS_MARGIN).tolist()
            found.own[0] = [index for index, kept in zip(unlabelled, close, strict=True) if kept]


def _allowed(question: Question, found: Candidates) -> Tensor:
    """(1, P, R). A landmark's own regions are not the subject's, unless nothing else is."""
    allowed = torch.ones(1, len(question.mentions), len(found.regions), dtype=torch.bool)
    for phrase, own in sorted(found.own.items(), reverse=True):
        allowed[0, phrase] = False
        allowed[0, phrase, own] = True
        novel = [index for index in own if not found.regions[index].category]
        if phrase and allowed[0, 0].sum() > len(novel):
            allowed[0, 0, novel] = False
    return allowed
