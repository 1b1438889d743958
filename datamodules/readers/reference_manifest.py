"""A user's own expressions: rows of `image`, `box`, `expression`, and maybe `label` and `split`."""

from dataclasses import dataclass
from pathlib import Path

from datamodules.readers.coco import Region, Scene
from datamodules.readers.manifest_rows import image_id, split_of
from datamodules.readers.references import Reference
from deixis.boxes import area, from_xywh
from deixis.errors import InputError, located
from deixis.files import Row
from deixis.manifests import box_of, photo_of, read_manifest
from deixis.names.objects import COCO_OBJECTS
from deixis.text.lexicon import Lexicon
from deixis.text.tokens import tokenize
from deixis.vision.photos import open_sized

_COCO = Lexicon.of_objects(COCO_OBJECTS)


@dataclass(frozen=True)
class ReferenceManifest:
    """All the boxes of an image are its candidates. A row with no expression only adds one."""

    path: Path

    @property
    def name(self) -> str:
        return self.path.name

    @property
    def photos(self) -> Path:
        return self.path.parent

    def read(self, split: str) -> tuple[list[Reference], list[str]]:
        scenes: dict[Path, Scene] = {}
        references, categories = [], set()
        rows = read_manifest(self.path, ["image"])
        if not any("expression" in row for _, row in rows):
            raise InputError(f"{self.path} has no 'expression' column.")
        for number, (place, row) in enumerate(rows):
            with located(place):
                photo = photo_of(row, self.path)
                scene = scenes[photo] = scenes.get(photo) or self._scene(photo)
                target = scene.annotations[number] = _region(row, scene)
                categories.add(target.category)
                text = str(row.get("expression") or "").strip()
                if text and split_of(row, scene.image_id) == split:
                    references.append(Reference(number, number, text, scene, target, []))
        return references, sorted(categories - {""})

    def _scene(self, photo: Path) -> Scene:
        name = photo.relative_to(self.photos) if photo.is_relative_to(self.photos) else photo
        return Scene(image_id(photo, self.path), str(name), *open_sized(photo, at_least=1)[1])


def _region(row: Row, scene: Scene) -> Region:
    """A label that means one of COCO's classes takes its name, which the detector uses."""
    x1, y1, x2, y2 = box_of(row)
    box = from_xywh((x1, y1, x2 - x1, y2 - y1), *scene.size)
    if not area(box):
        raise InputError(f"The box is outside the {scene.width} x {scene.height} photo.")
    words = tuple(tokenize(str(row.get("label") or "")))
    return Region(box, _COCO.forms[words][0] if words in _COCO.forms else " ".join(words))
