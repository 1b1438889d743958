"""COCO's captions, by its own splits or by Karpathy's."""

from pathlib import Path

from datamodules.readers.coco import Scene, read_instances
from datamodules.readers.descriptions import Described
from datamodules.readers.layout import first_existing
from deixis.boxes import as_fractions
from deixis.detection.detections import Detection
from deixis.files import read_json, reading

KARPATHY_FILES = (
    "coco/dataset_coco.json",
    "coco/annotations/dataset_coco.json",
    "dataset_coco.json",
)


def read_coco_captions(data_dir: Path, split: str, with_objects: bool) -> list[Described]:
    """`split` is as in the files' names, such as train2017."""
    path = first_existing(data_dir, [f"coco/annotations/captions_{split}.json"])
    content, objects = read_json(path), _objects(data_dir, split) if with_objects else {}
    folder = data_dir / "coco" / split
    with reading(path, "a COCO captions file"):
        photos = {int(image["id"]): folder / image["file_name"] for image in content["images"]}
        texts: dict[int, list[str]] = {}
        for entry in content["annotations"]:
            texts.setdefault(int(entry["image_id"]), []).append(entry["caption"].strip())
        return [
            Described(key, photos[key], texts[key], (), objects.get(key)) for key in sorted(texts)
        ]


def read_karpathy(data_dir: Path, splits: tuple[str, ...], with_objects: bool) -> list[Described]:
    path = first_existing(data_dir, KARPATHY_FILES)
    content = read_json(path)
    objects = {}
    if with_objects:
        objects = _objects(data_dir, "train2014") | _objects(data_dir, "val2014")
    with reading(path, "Karpathy's split"):
        return [
            Described(
                int(image["cocoid"]),
                data_dir / "coco" / image["filepath"] / image["filename"],
                [sentence["raw"].strip() for sentence in image["sentences"]],
                objects=objects.get(int(image["cocoid"])),
            )
            for image in content["images"]
            if image["split"] in splits
        ]


def _objects(data_dir: Path, split: str) -> dict[int, list[Detection]]:
    """Boxes are welcome and never required."""
    path = data_dir / f"coco/annotations/instances_{split}.json"
    scenes = read_instances(path).scenes if path.exists() else {}
    return {key: _as_detections(scene) for key, scene in scenes.items() if scene.objects}


def _as_detections(scene: Scene) -> list[Detection]:
    return [Detection(as_fractions(o.box, *scene.size), o.category, 1.0) for o in scene.objects]
