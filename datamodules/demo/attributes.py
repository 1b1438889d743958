"""Demo attributes, as ImageNet's attrann.mat and LFW's table of scores store them."""

from pathlib import Path
from random import Random

import numpy as np
from PIL import Image, ImageDraw
from scipy.io import savemat

from datamodules.demo.scenes import CATEGORIES, HEIGHT, WIDTH, random_scene, save
from deixis.files import write_text
from deixis.names.attributes import IMAGENET_SPELLINGS, OBJECT_ATTRIBUTES, PUBFIG_COLUMNS

OBJECTS, PEOPLE, PHOTOS_EACH = 300, 120, 2
SHAPES = {"frisbee": "round", "book": "square"}
HAIR = {"Black Hair": "#111", "Blond Hair": "#ec5", "Brown Hair": "#742", "Gray Hair": "#999"}
WORN = {  # a box on a 48 x 48 face, and its colour
    "Sunglasses": ((10, 18, 38, 25), "#000"),
    "Wearing Lipstick": ((18, 33, 30, 37), "#d03"),
    "Wearing Necktie": ((20, 42, 28, 48), "#03c"),
}


def write(root: Path) -> None:
    _write_objects(root / "imagenet_attributes", Random(2))
    _write_people(root / "pubfig", Random(3))


def _write_objects(root: Path, random: Random) -> None:
    names, labels = [], []
    boxes = np.zeros((OBJECTS, 1), [(corner, "O") for corner in ("x1", "x2", "y1", "y2")])
    for index in range(OBJECTS):
        scene = random_scene(random, index, [random.choice(CATEGORIES)], (50, 80))
        category, colour, x, y, side = scene.things[0]
        synset = f"n{CATEGORIES.index(category):08}"
        names.append(f"{synset}_{index}")
        save(scene.picture(), root / f"images/{synset}/{names[-1]}.JPEG")
        labels.append([1 if a in (colour, SHAPES.get(category)) else -1 for a in OBJECT_ATTRIBUTES])
        boxes[index, 0] = x / WIDTH, (x + side) / WIDTH, y / HEIGHT, (y + side) / HEIGHT
    words = [IMAGENET_SPELLINGS.get(word, word) for word in OBJECT_ATTRIBUTES]
    content = {
        "images": np.array(names, object)[:, None],
        "attributes": np.array(words, object),
        "labels": np.array(labels),
        "bboxes": boxes,
    }
    savemat(root / "attrann.mat", {"attrann": content})


def _write_people(root: Path, random: Random) -> None:
    columns = sorted(set(PUBFIG_COLUMNS.values()))
    lines = ["# Demo attribute values", "\t".join(["#", "person", "imagenum", *columns])]
    for person in range(PEOPLE):
        hair = random.choice(list(HAIR))
        for number in range(1, PHOTOS_EACH + 1):
            worn = [name for name in WORN if random.random() < 0.35]
            save(_face(hair, worn), root / f"lfw/Face_{person}/Face_{person}_{number:04}.jpg")
            present = {hair, *worn, *([] if "Wearing Lipstick" in worn else ["Male"])}
            scores = [(1 if name in present else -1) * random.uniform(0.1, 2) for name in columns]
            lines.append("\t".join([f"Face {person}", str(number), *(f"{s:.3f}" for s in scores)]))
    write_text(root / "lfw_attributes.txt", "\n".join(lines) + "\n")


def _face(hair: str, worn: list[str]) -> Image.Image:
    face = Image.new("RGB", (48, 48), "white")
    pen = ImageDraw.Draw(face)
    pen.ellipse((4, 0, 44, 30), HAIR[hair])
    pen.ellipse((10, 11, 38, 43), "#fc9")
    for name in worn:
        pen.rectangle(*WORN[name])
    return face
