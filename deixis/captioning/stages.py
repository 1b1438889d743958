"""The vision stages of Kinghorn et al.: detect objects, then name attributes and the scene."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Generic, NamedTuple, TypeVar

from torch import Tensor

from deixis.boxes import WHOLE_PHOTO, Box, area
from deixis.captioning.keywords import Seen, as_keywords
from deixis.captioning.zero_shot import classify_scenes, name_attributes
from deixis.detection.detections import Detection
from deixis.names.attributes import PERSON_GROUPS
from deixis.names.scenes import spoken

DESCRIBED_OBJECTS = 4  # how many of the most prominent objects get attributes
MIN_RELATIVE_AREA = 0.1  # beside the largest of its label, below which an object is background
SURE_SCENE = 0.4

Photo = TypeVar("Photo")  # a path where results are cached, else a picture


class Thing(NamedTuple):
    detection: Detection
    attributes: list[str]


class Observation(NamedTuple):
    things: list[Thing]  # most prominent first
    scene: str  # one of Places' names
    scene_probability: float
    embedding: Tensor  # (D,) of the whole photo

    @property
    def keywords(self) -> list[str]:
        """With nothing detected there is only the scene, however unsure."""
        is_said = self.scene_probability >= SURE_SCENE or not self.things
        return as_keywords(as_seen(self.things), spoken(self.scene) if is_said else None)


@dataclass
class Stages(Generic[Photo]):
    """`readers` name the attributes of `person` or `object` regions. The others are zero-shot."""

    detect: Callable[[list[Photo]], list[list[Detection]]]
    embed: Callable[[Sequence[tuple[Photo, Box]]], Tensor]
    prompts: Tensor
    readers: Mapping[str, Callable[[Sequence[tuple[Photo, Box]]], list[list[str]]]] = field(
        default_factory=dict
    )

    def observe(self, photos: list[Photo]) -> list[Observation]:
        things = [[Thing(one, []) for one in by_prominence(found)] for found in self.detect(photos)]
        described = [
            (photo, thing)
            for photo, found in zip(photos, things, strict=True)
            for thing in _first_of_each_label(found)[:DESCRIBED_OBJECTS]
        ]
        for kind, reader in self.readers.items():
            own = [(photo, thing) for photo, thing in described if _kind(thing) == kind]
            said = reader([(photo, _seen_by_lstm(thing)) for photo, thing in own]) if own else []
            for (_, thing), words in zip(own, said, strict=True):
                ethnic = PERSON_GROUPS["ethnicity"] if kind == "person" else ()
                thing.attributes.extend(word for word in words if word not in ethnic)

        others = [(photo, thing) for photo, thing in described if _kind(thing) not in self.readers]
        regions = [(photo, thing.detection.box) for photo, thing in others]
        vectors = self.embed([(photo, WHOLE_PHOTO) for photo in photos] + regions)
        wholes = vectors[: len(photos)]
        for (_, thing), vector in zip(others, vectors[len(photos) :], strict=True):
            thing.attributes.extend(name_attributes(vector, _kind(thing), self.prompts))
        scenes = classify_scenes(wholes, self.prompts)
        rows = zip(things, scenes, wholes, strict=True)
        return [Observation(found, *scene, whole) for found, scene, whole in rows]


def by_prominence(detections: Sequence[Detection]) -> list[Detection]:
    return sorted(detections, key=lambda one: -one.score * area(one.box))


def foreground(things: Sequence[Thing]) -> list[Thing]:
    """Without the small, far copies of an object, which a caption would not count."""
    largest = {t.detection.label: area(t.detection.box) for t in _first_of_each_label(things)}
    return [
        t for t in things if area(t.detection.box) >= MIN_RELATIVE_AREA * largest[t.detection.label]
    ]


def as_seen(things: Sequence[Thing]) -> list[Seen]:
    return [Seen(detection.label, attributes) for detection, attributes in foreground(things)]


def _first_of_each_label(things: Sequence[Thing]) -> list[Thing]:
    firsts: dict[str, Thing] = {}
    for thing in things:
        firsts.setdefault(thing.detection.label, thing)
    return list(firsts.values())


def _kind(thing: Thing) -> str:
    return "person" if thing.detection.is_person else "object"


def _seen_by_lstm(thing: Thing) -> Box:
    """PubFig shows faces, so of a person it is the middle of the top of the box."""
    x1, y1, x2, y2 = thing.detection.box
    if not thing.detection.is_person:
        return x1, y1, x2, y2
    return x1 + 0.2 * (x2 - x1), y1, x2 - 0.2 * (x2 - x1), y1 + 0.3 * (y2 - y1)
