"""Referring expressions, from Google's release or the `refer` layout."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from datamodules.readers.coco import Instances, Region, Scene, read_instances, without_masks
from datamodules.readers.layout import first_existing
from deixis.boxes import area, from_xywh
from deixis.errors import InputError, require_choice
from deixis.files import read_json, reading
from deixis.pickles import read_pickle

NAMES = {"refcocog": "RefCOCOg", "refcoco": "RefCOCO", "refcoco+": "RefCOCO+"}
SPLITS = {
    "refcocog": {"google": ["val"], "umd": ["val", "test"]},
    "refcoco": {"unc": ["val", "testA", "testB"], "google": ["val", "test"]},
    "refcoco+": {"unc": ["val", "testA", "testB"]},
}
PHOTO_FOLDERS = ("coco/train2014", "train2014", "images/mscoco/images/train2014")


class Reference(NamedTuple):
    sentence_id: int
    annotation_id: int
    text: str
    scene: Scene
    target: Region
    proposals: list[Region]  # Multibox's, which only Google's release has


@dataclass(frozen=True)
class ReferenceFiles:
    """Where a data set lies under `data_dir`. Google's release is preferred for its own split."""

    data_dir: Path
    dataset: str
    scheme: str

    def __post_init__(self) -> None:
        require_choice(f"{self.dataset} scheme", self.scheme, SPLITS[self.dataset])

    @property
    def name(self) -> str:
        return f"{NAMES[self.dataset]} {self.scheme}"

    @property
    def is_google_release(self) -> bool:
        if (self.dataset, self.scheme) != ("refcocog", "google"):
            return False
        return any((self.data_dir / "google_refexp").glob("*.json"))

    @property
    def instances(self) -> Path:
        names = [f"{self.dataset}/instances.json", "coco/annotations/instances_train2014.json"]
        return first_existing(self.data_dir, names[::-1] if self.is_google_release else names)

    @property
    def photos(self) -> Path:
        folders = [self.data_dir / name for name in PHOTO_FOLDERS]
        return next(filter(Path.is_dir, folders), folders[0])

    def expressions(self, split: str) -> Path:
        if self.is_google_release:
            stem = f"google_refexp/google_refexp_{split}_201511"
            return first_existing(self.data_dir, [f"{stem}.json", f"{stem}_coco_aligned.json"])
        return first_existing(self.data_dir, [f"{self.dataset}/refs({self.scheme}).p"])

    def read(self, split: str) -> tuple[list[Reference], list[str]]:
        """The references of a split in the order of their ids, and the names of the categories."""
        path, instances = self.expressions(split), read_instances(self.instances)
        entries = _google_entries(path) if self.is_google_release else _refer_entries(path, split)
        with reading(path, "a file of referring expressions"):
            found = [self._reference(path, instances, *entry) for entry in entries]
        references = {(ref.sentence_id, ref.annotation_id): ref for ref in found}
        if not references and split == "train":
            raise InputError(f"{path} has no training expression.")
        return [references[key] for key in sorted(references)], instances.categories

    def _reference(
        self,
        path: Path,
        instances: Instances,
        image_id: int,
        annotation_id: int,
        sentence_id: int,
        text: str,
        candidates: list[dict[str, Any]],
    ) -> Reference:
        scene = instances.scenes.get(int(image_id))
        if not scene or int(annotation_id) not in scene.annotations:
            raise InputError(
                f"{path} refers to object {annotation_id} of image {image_id}, "
                f"which {self.instances} does not hold."
            )
        if not isinstance(text, str):
            raise TypeError(f"expression {sentence_id} is not text")
        size = scene.size
        proposals = [
            Region(
                from_xywh(entry["bounding_box"], *size), entry.get("predicted_object_name") or ""
            )
            for entry in candidates
        ]
        proposals = [region for region in proposals if area(region.box) > 0]
        target = scene.annotations[int(annotation_id)]
        return Reference(int(sentence_id), int(annotation_id), text, scene, target, proposals)


Entry = tuple[int, int, int, str, list[dict[str, Any]]]  # the arguments of `_reference`


def _google_entries(path: Path) -> Iterator[Entry]:
    content = read_json(path, without_masks)
    annotations, refexps = content["annotations"], content["refexps"]
    aligned = isinstance(annotations, dict)
    if aligned:
        annotations, refexps = annotations.values(), refexps.values()
    texts = {entry["refexp_id"]: entry["raw"] for entry in refexps}
    for entry in annotations:
        holder = content["images"][str(entry["image_id"])] if aligned else entry
        candidates = holder.get("region_candidates", [])
        for key in entry["refexp_ids"]:
            yield entry["image_id"], entry["annotation_id"], key, texts[key], candidates


def _refer_entries(path: Path, split: str) -> Iterator[Entry]:
    for entry in read_pickle(path):
        if entry["split"] == split:
            for sentence in entry["sentences"]:
                yield entry["image_id"], entry["ann_id"], sentence["sent_id"], sentence["raw"], []
