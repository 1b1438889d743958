"""Finding the names of objects in a sentence."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from deixis.names import synonyms
from deixis.names.attributes import OBJECT_GROUPS
from deixis.names.scenes import SCENES, spoken

_MODIFIERS = {*OBJECT_GROUPS["colour"], "baby", "adult", "passenger", "male", "female", "mother"}


class Named(NamedTuple):
    label: str
    start: int
    stop: int
    word: str  # as said, in the singular
    plural: bool


class Lexicon:
    """Maps each way to say a label, in the singular or the plural, to the label."""

    def __init__(self, sayings: Mapping[str, str]) -> None:
        self.forms: dict[tuple[str, ...], tuple[str, str, bool]] = {}
        for word, label in sayings.items():
            for plural in _plurals(word):
                self.forms[tuple(plural.split())] = label, word, True
        self.forms |= {tuple(word.split()): (label, word, False) for word, label in sayings.items()}
        self.first_words = {form[0] for form in self.forms}

    @classmethod
    def of_objects(cls, labels: Iterable[str]) -> "Lexicon":
        labels = list(labels)
        sayings = {word: label for label in labels for word in synonyms.OBJECTS.get(label, ())}
        sayings |= {word: label for label in labels for word in label.lower().split(" or ")}
        return cls(sayings | dict.fromkeys(synonyms.PEOPLE if "person" in labels else (), "person"))

    @classmethod
    def of_scenes(cls) -> "Lexicon":
        sayings = {
            word: spoken(scene) for scene, words in synonyms.SCENES.items() for word in words
        }
        return cls(sayings | {spoken(scene): spoken(scene) for scene in SCENES})

    def find(self, words: Sequence[str]) -> list[Named]:
        """The longest names, left to right. In "orange cat" and "baby zebra", only the last."""
        found: list[Named] = []
        for start, word in enumerate(words):
            if word not in self.first_words or (found and start < found[-1].stop):
                continue
            for stop in range(min(start + 4, len(words)), start, -1):
                if entry := self.forms.get(tuple(words[start:stop])):
                    if found and found[-1].stop == start and found[-1].word in _MODIFIERS:
                        found.pop()
                    found.append(Named(entry[0], start, stop, *entry[1:]))
                    break
        return found


def _plurals(word: str) -> Iterator[str]:
    yield from (plural for plural, one in synonyms.IRREGULAR_PLURALS.items() if one == word)
    yield from (f"{word}s", f"{word}es", f"{word.removesuffix('y')}ies")
