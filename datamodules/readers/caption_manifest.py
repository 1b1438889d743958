"""A user's own captions: rows of `image`, `caption` and, optionally, `split`."""

from pathlib import Path

from datamodules.readers.descriptions import Described
from datamodules.readers.manifest_rows import image_id, split_of
from deixis.errors import InputError, located
from deixis.manifests import photo_of, read_manifest


def read_caption_manifest(path: Path) -> dict[str, list[Described]]:
    """The images of each split. Several rows may describe one image."""
    splits: dict[str, dict[Path, Described]] = {}
    for place, row in read_manifest(path, ["image"]):
        with located(place):
            photo, text = photo_of(row, path), row.get("caption", row.get("description"))
            texts: list = text if isinstance(text, list) else [text]
            if not all(isinstance(one, str) for one in texts):
                raise InputError("The row has no 'caption' text.")
            key = image_id(photo, path)
            images = splits.setdefault(split_of(row, key), {})
        images.setdefault(photo, Described(key, photo, [])).texts.extend(texts)
    return {name: list(images.values()) for name, images in splits.items()}
