"""COCO's instances file: photos, their objects, and the names of the categories."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from deixis.boxes import Box, area, from_xywh
from deixis.files import read_json, reading


class Region(NamedTuple):
    box: Box  # in pixels
    category: str  # empty when unknown
    crowd: bool = False
    score: float = 1.0  # a detector's confidence


@dataclass
class Scene:
    image_id: int
    file_name: str
    width: int
    height: int
    annotations: dict[int, Region] = field(default_factory=dict)

    @property
    def size(self) -> tuple[int, int]:
        return self.width, self.height

    @cached_property
    def objects(self) -> list[Region]:
        """The single objects that have an area, each once."""
        regions = dict.fromkeys(self.annotations.values())
        return [region for region in regions if not region.crowd and area(region.box) > 0]


class Instances(NamedTuple):
    scenes: dict[int, Scene]
    categories: list[str]


def read_instances(path: Path) -> Instances:
    content = read_json(path, without_masks)
    with reading(path, "a COCO instances file"):
        names = {int(entry["id"]): entry["name"].strip() for entry in content["categories"]}
        scenes = {}
        for image in content["images"]:
            size = int(image["width"]), int(image["height"])
            if min(size) < 1:
                raise ValueError(f"image {image['id']} has no area")
            scenes[int(image["id"])] = Scene(int(image["id"]), image["file_name"], *size)
        for entry in content["annotations"]:
            image_id, category_id = int(entry["image_id"]), int(entry["category_id"])
            if image_id not in scenes or category_id not in names:
                raise ValueError(f"the image or category of annotation {entry['id']} is not listed")
            scene = scenes[image_id]
            box = from_xywh(entry["bbox"], scene.width, scene.height)
            region = Region(box, names[category_id], bool(int(entry.get("iscrowd", 0))))
            if scene.annotations.setdefault(int(entry["id"]), region) != region:
                raise ValueError(f"image {image_id} has two annotations of id {entry['id']}")
    return Instances(scenes, [names[key] for key in sorted(names)])


def without_masks(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A JSON hook that frees polygons as they are read: they are most of the file."""
    entry = dict(pairs)
    entry.pop("segmentation", None)
    return entry
