"""Finding the region that an expression means, and words that single a region out."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from deixis.boxes import hits
from deixis.names.objects import COCO_OBJECTS
from deixis.photo import candidates, networks
from deixis.photo.answers import Location, Mention, Reference
from deixis.photo.candidates import Candidate, Candidates
from deixis.photo.phrasing import expressions_for
from deixis.photo.questions import Question, QuestionReader
from deixis.photo.views import View, exclusive, view_of
from deixis.referring.attentive import AttentiveModel, Graph
from deixis.referring.inference import EXCLUDED
from deixis.referring.inputs import ReferringSpec, collate, encode_expression, encode_scene
from deixis.referring.rescoring import EVIDENCE_SIZE, sentences
from deixis.text.vocabulary import Vocabulary
from deixis.vision.photos import Source
from deixis.vision.siglip import SIGLIP

PLAUSIBLE_KIND = 0.05  # the chance that the words mean this category, as "truck" may mean a car
FAMILIAR_KIND = 0.7
LIKENESS_MARGIN = 0.02  # behind the crop most like a novel noun, within which others compete
CLEAR_ANSWER = 0.6
MAX_TRIES = 16


class Locator:
    """`model` is a checkpoint or an export of a `best_photo` or `best_onehot` cell."""

    def __init__(self, model: str | Path | None = None) -> None:
        weights = networks.head_weights(model, "locator", AttentiveModel.__name__)
        self.vocabulary = Vocabulary(weights.data["words"])
        self.categories = weights.data["categories"]
        spec = ReferringSpec(self.vocabulary, self.categories, len(self.categories), one_hot=True)
        self.model = AttentiveModel(spec, **weights.settings).eval()
        weights.load_into(self.model)
        self.encoder: str | None = weights.data["encoder"]
        self.reader = QuestionReader(self.vocabulary, self.categories)
        self.subjects = set(weights.data["subjects"])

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
            known = self._candidates(view, boxes).regions
            label, expressions = expressions_for(view, target, known, self.encoder or SIGLIP)
            best, best_score = expressions[0], 0.0
            for expression in expressions[:MAX_TRIES]:
                answer = self._locate(view, self.reader.read(expression), boxes)
                if hits(answer.box, view.pixels(target)) and answer.score > best_score:
                    best, best_score = expression, answer.score
                if best_score >= CLEAR_ANSWER:
                    break
            return Reference(best, view.pixels(target), label, verified=best_score > 0)

    def _locate(self, view: View, question: Question, boxes: Any) -> Location:
        wanted = question.categories[0]
        found = self._candidates(view, boxes, wanted)
        if boxes is None:
            self._look_for_novel_nouns(view, question, found)
        else:
            candidates.match_labels(found, question)
            self._narrow_by_likeness(view, question, found)
        graph = self._graph(question, found)
        fits = self._fitting(graph, found, wanted)
        log_probs = graph.subject
        if wanted and 0 not in found.own and (fits & (log_probs[0] > EXCLUDED / 2)).any():
            log_probs = log_probs.masked_fill(~fits, EXCLUDED)  # or size could outvote the noun
        chances = self._rescored(view, question, found, log_probs)
        chosen = [found.regions[i] for i in self.model.align(graph, chances.argmax()[None])[0]]

        subject = chosen[0]
        is_found = 0 in found.own or (found.plausible and bool(fits[chances.argmax()]))
        score = float(chances.max()) * subject.confidence * (1 if is_found else PLAUSIBLE_KIND)
        mentions = [
            Mention(" ".join(question.mentions[phrase].phrase), view.pixels(one.box), one.label)
            for phrase, one in _shown(question, found, chosen).items()
        ]
        return Location(mentions[0].box, subject.label, round(score, 4), is_found, mentions)

    def _candidates(self, view: View, boxes: Any, wanted: str | None = None) -> Candidates:
        if boxes is None:
            return candidates.detected(view, wanted)
        return candidates.given(view, boxes, self.reader)

    def _graph(self, question: Question, found: Candidates) -> Graph:
        expression = encode_expression(question.mentions, question.words, self.vocabulary)
        boxes, _, categories, _ = zip(*found.regions, strict=True)
        batch = collate([0], [expression], [encode_scene(boxes, categories, self.categories)], [0])
        return self.model.graph(batch, _allowed(question, found))

    def _kinds(self, graph: Graph) -> dict[str, float]:
        """How likely the words alone make each category of subject."""
        return dict(zip(self.categories, graph.kinds[0].softmax(-1).tolist(), strict=False))

    def _fitting(self, graph: Graph, found: Candidates, wanted: str | None) -> Tensor:
        """(R,) mask of the regions that may be of the `wanted` category."""
        kinds = self._kinds(graph)
        plausible = {wanted, *(name for name in kinds if kinds[name] >= PLAUSIBLE_KIND)}
        return torch.tensor(
            [
                not wanted or one.category in plausible or one.label == "object"
                for one in found.regions
            ]
        )

    def _is_familiar(self, question: Question, found: Candidates) -> bool:
        """Whether a novel subject is one that the model has learnt to mean something that is
        there, as "the red shirt" means a person."""
        if question.novel[0] not in self.subjects:
            return False
        kinds = self._kinds(self._graph(question, found))
        return max(kinds.get(one.category, 0.0) for one in found.regions) >= FAMILIAR_KIND

    def _look_for_novel_nouns(self, view: View, question: Question, found: Candidates) -> None:
        wanted = question.categories[0]
        if wanted and wanted not in COCO_OBJECTS:  # a class of the user's own model
            candidates.look_for(view, found, 0, wanted, category=wanted)
        for phrase, noun in question.novel.items():
            if phrase == 0 and self._is_familiar(question, found):
                continue
            if not candidates.look_for(view, found, phrase, noun) and phrase == 0:
                found.plausible = False

    def _rescored(
        self, view: View, question: Question, found: Candidates, log_probs: Tensor
    ) -> Tensor:
        """(R,) probabilities. Only a shortlist of two or more costs a look at the pixels."""
        evidence = torch.zeros(1, len(found.regions), EVIDENCE_SIZE)
        evidence[0, :, 0] = torch.tensor([region.confidence for region in found.regions]).log()
        listed = self.model.rescoring.shortlist(log_probs, evidence)[0].nonzero()[:, 0].tolist()
        if self.encoder and len(listed) > 1:
            crops = view.embeddings(self.encoder, [found.regions[index].box for index in listed])
            texts = sentences(question.words, question.mentions)
            evidence[0, listed, 1:] = crops @ networks.sentence_vectors(self.encoder, texts).T
        return self.model.rescoring(log_probs, evidence)[0].softmax(-1)

    def _narrow_by_likeness(self, view: View, question: Question, found: Candidates) -> None:
        """A novel subject that no label of the user's names is among the crops most like it."""
        unlabelled = [index for index, one in enumerate(found.regions) if one.label == "object"]
        if 0 not in question.novel or 0 in found.own or self._is_familiar(question, found):
            return
        found.plausible = bool(unlabelled)
        if unlabelled:
            encoder = self.encoder or SIGLIP
            crops = view.embeddings(encoder, [found.regions[index].box for index in unlabelled])
            prompt = f"a photo of a {question.novel[0]}."
            likeness = crops @ networks.sentence_vectors(encoder, [prompt])[0]
            close = (likeness >= likeness.max() - LIKENESS_MARGIN).tolist()
            found.own[0] = [index for index, kept in zip(unlabelled, close, strict=True) if kept]


def _allowed(question: Question, found: Candidates) -> Tensor:
    """(1, P, R). A landmark keeps to its own kind, where the photo has any. Regions that were
    found for a novel landmark are not the subject's, unless nothing else is."""
    allowed = torch.ones(1, len(question.mentions), len(found.regions), dtype=torch.bool)
    for phrase, category in list(enumerate(question.categories))[1:]:
        if any(alike := [one.category == category for one in found.regions]):
            allowed[0, phrase] = torch.tensor(alike)
    for phrase, own in sorted(found.own.items(), reverse=True):
        allowed[0, phrase] = False
        allowed[0, phrase, own] = True
        novel = [index for index in own if not found.regions[index].category]
        if phrase and allowed[0, 0].sum() > len(novel):
            allowed[0, 0, novel] = False
    return allowed


def _shown(question: Question, found: Candidates, chosen: list[Candidate]) -> dict[int, Candidate]:
    """The region of each phrase. A part, such as "a red shirt", has that of its whole. A place,
    such as "on the left", has none, and nor has a landmark that was not seen."""
    shown = {0: chosen[0]}
    for phrase, mention in list(enumerate(question.mentions))[1:]:
        category = question.categories[phrase]
        is_part = (
            not category and phrase not in question.novel and mention.phrase != mention.relation
        )
        if phrase in found.own or chosen[phrase].category == category:
            shown[phrase] = chosen[phrase]
        elif is_part and mention.parent in shown:
            shown[phrase] = shown[mention.parent]
    return shown
