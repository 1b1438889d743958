"""Demo expressions. Each scene has two things of one category, which mostly a relation parts."""

import pickle
from collections.abc import Callable
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from datamodules.demo.scenes import (
    CATEGORIES,
    DrawnScene,
    Thing,
    coco_instances,
    random_scene,
    save,
)
from datamodules.readers.references import SPLITS
from deixis.files import write_bytes, write_json

SCENES, TRAINING_SCENES = 700, 560
GAP = 8
RELATIONS: dict[str, Callable[[complex], float]] = {  # of a thing's offset from the landmark
    "to the left of": lambda offset: -offset.real,
    "to the right of": lambda offset: offset.real,
    "above": lambda offset: -offset.imag,
    "below": lambda offset: offset.imag,
}


class Said(NamedTuple):
    scene: DrawnScene
    target: Thing
    text: str

    @property
    def key(self) -> int:
        return self.scene.annotation_id(self.target)

    def split(self, tests: list[str]) -> str:
        image_id = self.scene.image_id
        return "train" if image_id <= TRAINING_SCENES else tests[image_id % len(tests)]


def write(root: Path) -> None:
    random = Random(0)
    said = [one for image_id in range(1, SCENES + 1) for one in _scene(random, image_id)]
    scenes = [one.scene for one in said[::2]]
    for scene in scenes:
        save(scene.picture(), root / "coco/train2014" / scene.file_name)
    write_json(root / "coco/annotations/instances_train2014.json", coco_instances(scenes))
    for split in ("train", "val"):
        part = [one for one in said if one.split(["val"]) == split]
        write_json(root / f"google_refexp/google_refexp_{split}_201511.json", _google(part))
    for dataset, schemes in SPLITS.items():
        write_json(root / dataset / "instances.json", coco_instances(scenes))
        for scheme, tests in schemes.items():
            refs = [_refer(one, one.split(tests)) for one in said]
            write_bytes(root / dataset / f"refs({scheme}).p", pickle.dumps(refs, protocol=2))


def _scene(random: Random, image_id: int) -> list[Said]:
    """An expression for each of a new scene's twins."""
    while True:
        twin, *others = random.sample(CATEGORIES, random.randint(2, 3))
        scene = random_scene(random, image_id, [twin, twin, *others])
        a, b = (thing for thing in scene.things if thing.category == twin)
        texts = _expression(random, scene, a, b), _expression(random, scene, b, a)
        if all(texts):
            return [Said(scene, a, texts[0]), Said(scene, b, texts[1])]


def _expression(random: Random, scene: DrawnScene, target: Thing, twin: Thing) -> str:
    if target.colour != twin.colour and random.random() < 0.25:
        return f"The {target.colour} {target.category}."
    true = [
        f"The {target.category} {relation} the {other.category}."
        for other in scene.things
        for relation, extent in RELATIONS.items()
        if other.category != target.category
        and min(extent(target.centre - other.centre), extent(other.centre - twin.centre)) > GAP
    ]
    return random.choice(true) if true else ""


def _google(said: list[Said]) -> dict[str, Any]:
    def proposals(scene: DrawnScene) -> list[dict[str, Any]]:
        return [
            {
                "bounding_box": [t.x + 1, t.y - 1, t.side, t.side],
                "predicted_object_name": t.category,
            }
            for t in scene.things
        ]

    return {
        "annotations": [
            {
                "annotation_id": one.key,
                "image_id": one.scene.image_id,
                "refexp_ids": [one.key],
                "region_candidates": proposals(one.scene),
            }
            for one in said
        ],
        "refexps": [{"refexp_id": s.key, "raw": s.text, "tokens": s.text.split()} for s in said],
    }


def _refer(said: Said, split: str) -> dict[str, Any]:
    plain = said.text.lower().rstrip(".")
    return {
        "ref_id": said.key,
        "ann_id": said.key,
        "image_id": said.scene.image_id,
        "category_id": CATEGORIES.index(said.target.category) + 1,
        "split": split,
        "file_name": said.scene.file_name.replace(".", f"_{said.key}."),
        "sentences": [
            {"sent_id": said.key, "raw": said.text, "sent": plain, "tokens": plain.split()}
        ],
    }
