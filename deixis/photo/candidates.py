"""The regions among which an expression is located: detected, or the user's own."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from deixis.boxes import WHOLE_PHOTO, Box, iou
from deixis.detection.detections import Detection
from deixis.errors import InputError
from deixis.photo import networks
from deixis.photo.questions import Question, QuestionReader
from deixis.photo.views import View
from deixis.text.lexicon import Lexicon
from deixis.text.tokens import tokenize

MAX_BOXES = 200
WORTH_A_GUESS = 0.25  # DETR's score for a thing that the expression names, when none is surer
OPEN_SURE = 0.1  # OWL-ViT's scores run low
MAX_OPEN_THINGS = 8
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


def detected(view: View, wanted: str | None = None) -> Candidates:
    """DETR's sure objects, and unsure ones of the `wanted` category if it has no others."""
    detections, threshold = view.detections(), networks.USUAL_DETECTOR.min_score
    sure = [one for one in detections if one.score >= threshold]
    if wanted and all(one.label != wanted for one in sure):
        unsure = [one for one in detections if one.label == wanted and one.score >= WORTH_A_GUESS]
        sure += [one._replace(score=threshold) for one in unsure[:2]]
    guesses = sure or detections[:1] or [Detection(WHOLE_PHOTO, "object", 0.01)]
    regions = [Candidate(one.box, one.label, one.label, one.score) for one in guesses]
    return Candidates(regions, plausible=bool(sure))


def look_for(view: View, found: Candidates, phrase: int, noun: str, category: str = "") -> bool:
    """Give a phrase OWL-ViT's regions for `noun`, if it sees any."""
    things = networks.open_detector().find(view.patches, [noun])[:MAX_OPEN_THINGS]
    if not things or things[0].score < OPEN_SURE:
        return False
    for thing in (one for one in things if one.score >= OPEN_RIVALS * things[0].score):
        same = [i for i, region in enumerate(found.regions) if iou(region.box, thing.box) > 0.7]
        if not same:  # else DETR has it too, under another name
            confidence = (thing.score / (things[0].score + 0.05)) ** 0.25
            found.regions.append(Candidate(thing.box, noun, category, confidence))
        found.own.setdefault(phrase, []).append(same[0] if same else len(found.regions) - 1)
    return True


def given(view: View, boxes: Any, reader: QuestionReader) -> Candidates:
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
    return found


def match_labels(found: Candidates, question: Question) -> None:
    """Give a phrase that names a label of the user's own the regions with that label."""
    labels = [one.label for one in found.regions if not one.category]
    lexicon = Lexicon({" ".join(words): label for label in labels if (words := tokenize(label))})
    for phrase, mention in enumerate(question.mentions):
        said = {name.label for name in lexicon.find(mention.phrase)}
        if said and not question.categories[phrase]:
            found.own[phrase] = [i for i, one in enumerate(found.regions) if one.label in said]


def detected_label(view: View, box: Box) -> str:
    matches = [one for one in view.detections() if one.score >= WORTH_A_GUESS]
    return best_match(matches, box)


def best_match(detections: Sequence[Detection], box: Box) -> str:
    """The label of the detection that is most surely this box, or nothing."""
    matches = [one for one in detections if iou(one.box, box) > 0.5]
    return max(matches, key=lambda one: one.score * iou(one.box, box)).label if matches else ""
