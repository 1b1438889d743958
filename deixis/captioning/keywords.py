"""The generator's input: the same kind of keywords from a photo's stages and from captions."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from deixis.names.attributes import OBJECT_ATTRIBUTES
from deixis.names.synonyms import PEOPLE
from deixis.text.lexicon import Lexicon, Named

MAX_LABELS = 6
MAX_COUNT = 3  # stands for "several"
_NUMBERS = {"two": 2, "couple": 2, "pair": 2}
_ADJECTIVES = {word: word for word in OBJECT_ATTRIBUTES} | {
    "gray": "grey",
    "purple": "violet",
    "metal": "metallic",
    "wood": "wooden",
}
_OF_PEOPLE = {"old": "senior", "older": "senior", "elderly": "senior", "young": "youth"}


class Seen(NamedTuple):
    label: str
    attributes: Sequence[str] = ()


def as_keywords(objects: Iterable[Seen], scene: str | None) -> list[str]:
    """For each label in alphabetical order, its first object's attributes and then the label once
    for each object. Last, the scene. `objects` come most prominent first."""
    groups: dict[str, list[Seen]] = {}
    for one in objects:
        groups.setdefault(one.label, []).append(one)
    keywords = []
    for label in sorted(list(groups)[:MAX_LABELS]):
        alike = groups[label][:MAX_COUNT]
        keywords += sorted(alike[0].attributes) + [label] * len(alike)
    return keywords + ([scene] if scene else [])


class CaptionReader:
    """Reduces captions' nouns and adjectives to those that the vision stages can say."""

    def __init__(self, labels: Iterable[str]) -> None:
        self.objects, self.scenes = Lexicon.of_objects(labels), Lexicon.of_scenes()

    def read(self, captions: Sequence[Sequence[str]]) -> tuple[list[Seen], str | None]:
        """The objects and the scene that any of one photo's captions names. Earlier ones lead."""
        counts: dict[str, int] = {}
        attributes: dict[str, Sequence[str]] = {}
        for words in captions:
            for name in self.objects.find(words):
                before = words[max(0, name.start - 3) : name.start]
                counts[name.label] = max(counts.get(name.label, 0), _count(name, before))
                attributes[name.label] = attributes.get(name.label) or _attributes(name, before)
        objects = [Seen(label, attributes[label]) for label in counts for _ in range(counts[label])]
        scenes = (name.label for words in captions for name in self.scenes.find(words))
        return objects, next(scenes, None)


def _count(name: Named, before: Sequence[str]) -> int:
    stated = [_NUMBERS[word] for word in before if word in _NUMBERS]
    return stated[-1] if stated else MAX_COUNT if name.plural else 1


def _attributes(name: Named, before: Sequence[str]) -> list[str]:
    if name.label != "person":
        return [_ADJECTIVES[word] for word in before[-1:] if word in _ADJECTIVES]
    implied = list(PEOPLE[name.word])
    ages = [_OF_PEOPLE[word] for word in before[-1:] if word in _OF_PEOPLE]
    return implied + ([] if "child" in implied else ages)
