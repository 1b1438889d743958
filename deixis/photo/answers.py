"""What the product answers. Boxes are `(x1, y1, x2, y2)` in pixels of the upright photo."""

from dataclasses import dataclass

from deixis.boxes import Box


@dataclass
class Mention:
    phrase: str
    box: Box
    label: str


@dataclass
class Location:
    box: Box  # the best guess, even when nothing is found
    label: str
    score: float  # from 0 to 1
    found: bool
    mentions: list[Mention]  # the subject first


@dataclass
class Reference:
    expression: str
    box: Box
    label: str
    verified: bool  # locating the expression returns to the box


@dataclass
class DescribedObject:
    box: Box
    label: str
    attributes: list[str]
    score: float


@dataclass
class Description:
    image: str | None  # the path, if the photo came from one
    caption: str
    scene: str
    objects: list[DescribedObject]  # most prominent first
    mentions: list[Mention]  # the caption's nouns that have a box
