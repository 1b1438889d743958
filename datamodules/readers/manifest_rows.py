"""What the rows of users' manifests have in common."""

import os
from pathlib import Path

from datamodules.cache.keys import digest, lot
from deixis.errors import require_choice
from deixis.files import Row

SPLIT_NAMES = {"train": "train", "val": "val", "validation": "val", "dev": "val", "test": "test"}
UNSPLIT_VAL = 0.2


def image_id(photo: Path, manifest: Path) -> int:
    """A number that depends only on the photo's path from the manifest."""
    return int(digest(Path(os.path.relpath(photo, manifest.parent)).as_posix())[:12], 16)


def split_of(row: Row, image: int) -> str:
    """With no `split` column, a fifth of the images are `val` and the rest `train`."""
    if "split" not in row:
        return "val" if lot(("split", image)) < UNSPLIT_VAL else "train"
    name = str(row["split"]).strip().lower()
    require_choice("split", name, SPLIT_NAMES)
    return SPLIT_NAMES[name]
