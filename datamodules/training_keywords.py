"""Keywords for training captions, for which there is text and no photo.

They should look like what the vision stages will say, noise and all: that gap decides the score.
"""

from collections.abc import Iterator, Sequence
from random import Random

from datamodules.readers.descriptions import Described
from deixis.captioning.keywords import CaptionReader, Seen, as_keywords
from deixis.captioning.stages import Thing, as_seen, by_prominence
from deixis.names.attributes import OBJECT_GROUPS
from deixis.text.tokens import caption_words

STRAY_OBJECTS = 0.4  # the chance of objects that no caption names, borrowed from a like photo
STRAY_COLOUR = 0.3  # of a colour that no caption gives
LOST_WORD = 0.25  # that the stages are unsure of an attribute or of the scene


class TrainingKeywords:
    """With `use_boxes`, a photo's annotated objects stand in for a detector's, where it has any."""

    def __init__(self, images: Sequence[Described], labels: Sequence[str], use_boxes: bool) -> None:
        reader = CaptionReader(labels)
        self.readings = [reader.read(list(map(caption_words, image.texts))) for image in images]
        self.boxes = [image.objects if use_boxes else None for image in images]
        self.with_label: dict[str, list[int]] = {}
        for index, (objects, _) in enumerate(self.readings):
            for label in dict.fromkeys(one.label for one in objects):
                self.with_label.setdefault(label, []).append(index)

    def draw(self, image: int, random: Random) -> list[str]:
        objects, scene = self.readings[image]
        if boxes := self.boxes[image]:
            attributes = dict(objects)
            things = [
                Thing(box, list(attributes.get(box.label, ()))) for box in by_prominence(boxes)
            ]
            objects = as_seen(things)
        elif objects and random.random() < STRAY_OBJECTS:
            objects = [*objects, *self._strays(objects, random)]
        noisy = [Seen(label, _noisy(label, attributes, random)) for label, attributes in objects]
        return as_keywords(noisy, None if random.random() < LOST_WORD else scene)

    def _strays(self, objects: Sequence[Seen], random: Random) -> Iterator[Seen]:
        labels = dict(objects)
        alike = min((self.with_label[label] for label in labels), key=len)
        return (one for one in self.readings[random.choice(alike)][0] if one.label not in labels)


def _noisy(label: str, attributes: Sequence[str], random: Random) -> list[str]:
    if not attributes and label != "person" and random.random() < STRAY_COLOUR:
        return [random.choice(OBJECT_GROUPS["colour"])]
    return [word for word in attributes if random.random() >= LOST_WORD]
