"""The sentences that describe NYUv2's rooms (Lin et al. 2015)."""

import io
from pathlib import Path

import numpy as np
from PIL import Image

from datamodules.readers.caption_manifest import read_caption_manifest
from datamodules.readers.descriptions import Described
from datamodules.readers.layout import first_existing
from datamodules.readers.matlab import read_mat
from deixis.files import reading, write_bytes

SOURCES = ("nyuv2/descriptions_info", "nyuv2/manifest.jsonl", "nyuv2/manifest.csv")


def read_nyuv2(data_dir: Path, scratch: Path) -> list[Described]:
    """Photos that exist only inside the HDF5 file are written out under `scratch`."""
    source = first_existing(data_dir, SOURCES)
    if source.is_file():
        return [image for images in read_caption_manifest(source).values() for image in images]
    files = {int(path.stem[2:]): path for path in sorted(source.glob("in[0-9][0-9][0-9][0-9].mat"))}
    packed = source.parent / "nyu_depth_v2_labeled.mat"
    photos = {key: source.parent / f"images/{key:04}.jpg" for key in files}
    if packed.exists() and not (source.parent / "images").exists():
        photos = {key: _unpacked(packed, key, scratch / f"{key:04}.png") for key in files}
    return [Described(key, photos[key], _texts(path)) for key, path in files.items()]


def _texts(path: Path) -> list[str]:
    with reading(path, "a NYUv2 description"):
        entries = read_mat(path)["descriptions"]
        entries = [entries] if isinstance(entries, dict) else entries
        return [" ".join(np.atleast_1d(entry["text"])).strip() for entry in entries]


def _unpacked(packed: Path, key: int, path: Path) -> Path:
    import h5py

    if not path.exists():
        with reading(packed, "NYUv2's HDF5 file"), h5py.File(packed) as file:
            picture = Image.fromarray(file["images"][key - 1].T)  # stored as (3, width, height)
        buffer = io.BytesIO()
        picture.save(buffer, "PNG", compress_level=1)
        write_bytes(path, buffer.getbuffer())
    return path
