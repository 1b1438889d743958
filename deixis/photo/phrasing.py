"""True things to say of a region, from the plainest to the most detailed."""

from collections.abc import Iterator, Sequence
from itertools import product

from deixis.boxes import Box, area, iou
from deixis.names.lists import listed
from deixis.photo import networks
from deixis.photo.candidates import Candidate, best_match, detected_label
from deixis.photo.views import View

COLOURS = listed("black, white, grey, brown, red, blue, green, yellow, orange, pink, purple")
PEOPLE = ("man", "woman", "boy", "girl")
SPOKEN = {"dining table": "table", "sports ball": "ball", "potted plant": "plant"}
ORDINALS = ("second", "third", "fourth", "fifth")
NEAR = 0.4  # of the photo, between the centres of a thing and its landmark


def expressions_for(
    view: View, target: Box, regions: Sequence[Candidate], encoder: str
) -> tuple[str, list[str]]:
    """The target's label, and expressions to try."""
    own = max(regions, key=lambda region: iou(region.box, target))
    label = own.label if iou(own.box, target) > 0.5 else detected_label(view, target)
    if label in ("", "object"):
        label = best_match(networks.open_detector().find(view.patches), target) or "object"
    others = [region for region in regions if iou(region.box, target) <= 0.5]
    rivals = [
        one.box for one in others if one.label == label and area(one.box) > 0.15 * area(target)
    ]
    landmarks = [one for one in others if one.label != label]

    described, plain = _noun_phrases(view, target, label, encoder)
    places = list(_places(target, rivals))
    relations = list(_relations(target, landmarks))
    endings = [*places[:1], "", *places[1:], *relations] if rivals else ["", *relations, *places]
    endings += [f"{place}, {relation}" for place, relation in product(places[:1], relations)]
    options = [
        f"the {noun} {ending}".strip() for ending, noun in product(endings, (described, plain))
    ]
    return label, list(dict.fromkeys(options))


def _noun_phrases(view: View, target: Box, label: str, encoder: str) -> tuple[str, str]:
    """With its colour, and without."""
    crop = view.embeddings(encoder, [target])[0]

    def likeliest(phrases: Sequence[str]) -> str:
        prompts = [f"a photo of a {phrase}." for phrase in phrases]
        return phrases[int((networks.sentence_vectors(encoder, prompts) @ crop).argmax())]

    if label == "person":
        noun = likeliest(PEOPLE)
        dressed = likeliest([f"person in {colour}" for colour in COLOURS])
        return dressed.replace("person", noun), noun
    noun = SPOKEN.get(label, label.split(" or ")[0])
    return likeliest([f"{colour} object" for colour in COLOURS]).replace("object", noun), noun


def _places(target: Box, rivals: Sequence[Box]) -> Iterator[str]:
    """Among the look-alikes, along the axis on which they spread most first."""
    centre = _centre(target)
    offsets = [_centre(rival) - centre for rival in rivals] or [0.5 + 0.5j - centre]
    left, above = sum(o.real < 0 for o in offsets), sum(o.imag < 0 for o in offsets)
    across = list(_ranks(left, len(offsets) - left, "left", "right", "on"))
    down = list(_ranks(above, len(offsets) - above, "top", "bottom", "at"))
    wide = sum(abs(o.real) - abs(o.imag) for o in offsets) >= 0
    yield from across[:1] if wide else down[:1]
    if rivals and all(area(target) > area(rival) and target[3] >= rival[3] for rival in rivals):
        yield "in the foreground"
    if rivals and all(area(target) < area(rival) and target[3] <= rival[3] for rival in rivals):
        yield "in the background"
    yield from across + down


def _ranks(before: int, after: int, start: str, end: str, preposition: str) -> Iterator[str]:
    if not before or not after:
        yield f"{preposition} the {end if before else start}"
        return
    if abs(before - after) <= 1:
        yield "in the middle"
    if min(before, after) <= len(ORDINALS):
        yield f"{ORDINALS[min(before, after) - 1]} from the {start if before <= after else end}"


def _relations(target: Box, landmarks: Sequence[Candidate]) -> Iterator[str]:
    """To the two nearest things of other kinds."""
    centre = _centre(target)
    for landmark in sorted(landmarks, key=lambda one: abs(_centre(one.box) - centre))[:2]:
        offset, name = centre - _centre(landmark.box), SPOKEN.get(landmark.label, landmark.label)
        if abs(offset) < NEAR:
            yield f"near the {name}"
        elif abs(offset.real) > abs(offset.imag):
            yield f"to the {'left' if offset.real < 0 else 'right'} of the {name}"


def _centre(box: Box) -> complex:
    return complex(box[0] + box[2], box[1] + box[3]) / 2
