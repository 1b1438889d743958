"""RefCOCOg from its two copies on the Hugging Face hub, or from their Parquet files."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from datamodules.readers.coco import Region, read_instances
from datamodules.readers.references import Reference, ReferenceFiles
from deixis.boxes import from_xywh, iou
from deixis.errors import InputError
from deixis.files import Row, reading

HUB_COPIES = ("jxu124/refcocog", "lmms-lab/RefCOCOg")
SPLIT_NAMES = {"train": ("train",), "val": ("val", "validation"), "test": ("test",)}


@dataclass(frozen=True)
class ReferenceTables:
    """Neither copy lists a photo's other objects, so those and the photos are COCO's own."""

    data_dir: Path
    name: str  # on the hub, or a folder under `data_dir`
    cache_dir: Path

    @property
    def photos(self) -> Path:
        return self._coco.photos

    def read(self, split: str) -> tuple[list[Reference], list[str]]:
        scenes, categories = read_instances(self._coco.instances)
        references: list[Reference] = []
        rows = self._rows(split)
        with reading(self.name, "a copy of RefCOCOg"):
            for row in rows:
                scene = scenes.get(_image_id(row))
                if not scene:
                    raise InputError(f"{self._coco.instances} lacks image {_image_id(row)}.")
                x1, y1, third, fourth = row["bbox"]
                xywh = row["bbox"] if "answer" in row else (x1, y1, third - x1, fourth - y1)
                box = from_xywh(xywh, *scene.size)
                key, target = max(scene.annotations.items(), key=lambda pair: iou(pair[1].box, box))
                target = target if iou(target.box, box) > 0.9 else Region(box, "")
                for text in row.get("answer") or [one["raw"] for one in row["sentences"]]:
                    references.append(Reference(len(references), key, text, scene, target, []))
        return references, categories

    @property
    def _coco(self) -> ReferenceFiles:
        return ReferenceFiles(self.data_dir, "refcocog", "umd")

    def _rows(self, split: str) -> Iterator[Row]:
        import datasets

        datasets.disable_progress_bars()
        folder, names = self.data_dir / self.name, SPLIT_NAMES[split]
        options: dict[str, Any] = {"cache_dir": str(self.cache_dir / "datasets")}
        try:
            if folder.is_dir():
                paths = sorted(folder.rglob("*.parquet"))
                files = [str(path) for path in paths if path.name.startswith(names)]
                tables = {split: datasets.Dataset.from_parquet(files, **options)} if files else {}
            else:
                tables = datasets.load_dataset(self.name, **options)
        except Exception as error:  # `datasets` and the hub client have no common base
            raise InputError(f"Cannot load {self.name}: {error.__cause__ or error}") from error
        table = next((tables[name] for name in names if name in tables), None)
        if table is None:
            raise InputError(f"{self.name} has no {split} split. With no train, give a checkpoint.")
        return iter(table.select_columns([name for name in table.column_names if name != "image"]))


def _image_id(row: Row) -> int:
    return int(row["image_id"] if "image_id" in row else re.findall(r"\d{12}", row["file_name"])[0])
