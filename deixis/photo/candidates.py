"""The regions among which an expression is located: detected, or the user's own."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from deixis.boxes import WHOLE_PHOTO, Box, iou
from deixis.detection.detections import Detection
from deixis.errors import InputError
from deixis.names.objects import COCO_OBJECTS
from deixis.photo import networks
from deixis.photo.questions import Question, QuestionReader
from deixis.photo.views import View
from deixis.text.lexicon import Lexicon
from deixis.text.tokens import tokenize

MAX_BOXES = 200
WORTH_A_GUESS = 0.25  # DETR's score for a thing that the expression names, when none is surer
OPEN_SURE = 0.1  # OWL-ViT's scores run low
OPEN_RIVALS = 0.5  # of the best score, for a further thing of the same name


class Candidate(NamedTuple):
    box: Box
    label: str  # as shown
    category: str  # as the model knows it, or empty
    confidence: float = 1.0


@dataclass
class Candidates:
    regions: list[Candidate]
    own: dict[int, list[int]] = field(default_factory=dict)  # the only regions of some phrases
    plausible: bool = True  # false when there is nothing but a guess


def detected(view: View, question: Question | None = None) -> Candidates:
    """DETR's sure objects, and OWL-ViT's for each noun that the model has not learnt."""
    detections = view.detections()
    sure = [one for one in detections if one.score >= networks.USUAL_DETECTOR.min_score]
    wanted = question.categories[0] if question else None
    if wanted and all(one.label != wanted for one in sure):
        unsure = [one for one in detections if one.label == wanted and one.score >= WORTH_A_GUESS]
        sure += [one._replace(score=networks.USUAL_DETECTOR.min_score) for one in unsure[:2]]
    found = Candidates([Candidate(one.box, one.label, one.label, one.score) for one in sure])
    novel = dict(question.novel) if question else {}
    if wanted and wanted not in COCO_OBJECTS:  # a class of the user's own model
        novel[0] = wanted
    for phrase, noun in novel.items():
        things = networks.open_detector().find(view.patches, [noun])
        if things and things[0].score >= OPEN_SURE:
            _add(
                found,
                phrase,
                noun if noun == wanted else "",
                [t for t in things[:8] if t.score >= OPEN_RIVALS * things[0].score],
            )
        elif phrase == 0:
            found.plausible = False
    if not found.regions:
        guess = detections[0] if detections else Detection(WHOLE_PHOTO, "object", 0.01)
        return Candidates(
            [Candidate(guess.box, guess.label, guess.label, guess.score)], plausible=False
        )
    return found


def _add(found: Candidates, phrase: int, category: str, things: Sequence[Detection]) -> None:
    """A thing that DETR has too, under another name, is that same region."""
    for thing in things:
        same = [i for i, region in enumerate(found.regions) if iou(region.box, thing.box) > 0.7]
        if not same:
            found.regions.append(
                Candidate(thing.box, thing.label, category, min(1.0, 0.7 + thing.score))
            )
        found.own.setdefault(phrase, []).append(same[0] if same else len(found.regions) - 1)


def given(
    view: View, boxes: Any, reader: QuestionReader, question: Question | None = None
) -> Candidates:
    """From `[{"box", "label"}]`, or bare boxes. One with no label takes that of DETR's match."""
    if isinstance(boxes, str | Mapping) or not hasattr(boxes, "__len__") or not len(boxes):
        raise InputError(
            'boxes must be a list of one or more {"box": [x1, y1, x2, y2], "label": ...}.'
        )
    if len(boxes) > MAX_BOXES:
        raise InputError(f"The limit is {MAX_BOXES} boxes, and these are {len(boxes):,}.")
    found = Candidates([])
    for entry in boxes:
        fields = entry if isinstance(entry, Mapping) else {"box": entry}
        box = view.fractions(fields.get("box"))
        label = str(fields.get("label") or "").strip() or detected_label(view, box)
        found.regions.append(Candidate(box, label or "object", reader.category_of(label) or ""))
    for phrase, mention in enumerate(question.mentions if question else ()):
        labels = {
            " ".join(tokenize(one.label)): one.label for one in found.regions if not one.category
        }
        said = {name.label for name in Lexicon(labels).find(mention.phrase)}
        if said and question and not question.categories[phrase]:
            found.own[phrase] = [i for i, one in enumerate(found.regions) if one.label in said]
    return found


def detected_label(view: View, box: Box) -> str:
    matches = [one for one in view.detections() if one.score >= WORTH_A_GUESS]
    return best_match(matches, box)


def best_match(detections: Sequence[Detection], box: Box) -> str:
    """The label of the detection that is most surely this box, or nothing."""
    matches = [one for one in detections if iou(one.box, box) > 0.5]
    return max(matches, key=lambda one: one.score * iou(one.box, box)).label if matches else ""
