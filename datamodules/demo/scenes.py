"""Random scenes of coloured shapes on a plain background, and their pictures."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from PIL import Image, ImageDraw

WIDTH, HEIGHT = 160, 120
COLOURS = {
    "red": (215, 40, 40),
    "green": (30, 150, 60),
    "blue": (40, 80, 220),
    "yellow": (225, 180, 0),
}
BACKGROUNDS = {
    "sky": (160, 210, 255),
    "pasture": (175, 245, 160),
    "desert": (255, 205, 165),
    "snowfield": (252, 252, 252),
}
OUTLINES = {  # on a 10 x 10 grid
    "person": [(3, 0), (7, 0), (7, 3), (10, 3), (10, 5), (7, 5), (7, 10),
               (3, 10), (3, 5), (0, 5), (0, 3), (3, 3)],
    "frisbee": [(3, 0), (7, 0), (10, 3), (10, 7), (7, 10), (3, 10), (0, 7), (0, 3)],
    "book": [(0, 0), (10, 0), (10, 10), (0, 10)],
    "kite": [(5, 0), (10, 5), (5, 10), (0, 5)],
    "boat": [(0, 6), (4, 6), (4, 0), (8, 6), (10, 6), (8, 10), (2, 10)],
}  # fmt: skip
CATEGORIES = list(OUTLINES)


class Thing(NamedTuple):
    category: str
    colour: str
    x: int
    y: int
    side: int

    @property
    def xywh(self) -> list[int]:
        return [self.x, self.y, self.side, self.side]

    @property
    def centre(self) -> complex:
        return complex(self.x + self.side / 2, self.y + self.side / 2)


class DrawnScene(NamedTuple):
    image_id: int
    background: str
    things: list[Thing]

    @property
    def file_name(self) -> str:
        return f"{self.image_id:012}.jpg"

    def annotation_id(self, thing: Thing) -> int:
        return 10 * self.image_id + self.things.index(thing)

    def picture(self) -> Image.Image:
        picture = Image.new("RGB", (WIDTH, HEIGHT), BACKGROUNDS[self.background])
        for thing in self.things:
            picture.paste(
                COLOURS[thing.colour], (thing.x, thing.y), mask(thing.category, thing.side)
            )
        return picture


@cache
def mask(category: str, side: int) -> Image.Image:
    shape = Image.new("L", (side, side))
    corners = [(x * (side - 1) / 10, y * (side - 1) / 10) for x, y in OUTLINES[category]]
    ImageDraw.Draw(shape).polygon(corners, fill=255)
    return shape


def random_scene(
    random: Random, image_id: int, categories: Sequence[str], sides: tuple[int, int] = (20, 30)
) -> DrawnScene:
    """One thing of each of `categories`, none touching another, in random order."""
    things: list[Thing] = []
    while len(things) < len(categories):
        side = random.randint(*sides)
        place = random.randint(2, WIDTH - side - 2), random.randint(2, HEIGHT - side - 2)
        thing = Thing(categories[len(things)], random.choice(list(COLOURS)), *place, side)
        things = [*things, thing] if all(_apart(thing, other) for other in things) else []
    random.shuffle(things)
    return DrawnScene(image_id, random.choice(list(BACKGROUNDS)), things)


def _apart(a: Thing, b: Thing) -> bool:
    offset = a.centre - b.centre
    return max(abs(offset.real), abs(offset.imag)) > (a.side + b.side) / 2 + 4


def save(picture: Image.Image, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    picture.save(path, quality=92, subsampling=0)


def coco_instances(scenes: Sequence[DrawnScene]) -> dict[str, Any]:
    return {
        "images": [
            {"id": s.image_id, "file_name": s.file_name, "width": WIDTH, "height": HEIGHT}
            for s in scenes
        ],
        "annotations": [
            {
                "id": scene.annotation_id(thing),
                "image_id": scene.image_id,
                "category_id": CATEGORIES.index(thing.category) + 1,
                "bbox": thing.xywh,
                "iscrowd": 0,
            }
            for scene in scenes
            for thing in scene.things
        ],
        "categories": [{"id": key, "name": name} for key, name in enumerate(CATEGORIES, 1)],
    }
