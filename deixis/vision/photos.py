"""Opening photos as a viewer shows them, and cutting regions out."""

import os
import warnings
from functools import lru_cache
from pathlib import Path
from typing import IO, Any

import numpy as np
from PIL import Image, ImageOps
from pillow_heif import register_heif_opener

from deixis.boxes import Box, scaled
from deixis.errors import InputError
from deixis.files import reading

MAX_PIXELS = 120_000_000
FORMATS = ("JPEG", "PNG", "WEBP", "HEIF", "AVIF", "BMP", "GIF", "TIFF", "PPM")

Source = str | os.PathLike[str] | IO[bytes] | Image.Image | np.ndarray

register_heif_opener()
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)  # ours is checked below


def open_photo(source: Source, at_least: int | None = None) -> Image.Image:
    """Upright RGB, from a file, a PIL image or an array. See `open_sized` for `at_least`."""
    return open_sized(source, at_least)[0]


def open_sized(source: Source, at_least: int | None) -> tuple[Image.Image, tuple[int, int]]:
    """The photo and its full upright size. A JPEG may decode smaller, to sides of `at_least`."""
    if isinstance(source, np.ndarray):
        source = _from_array(source)
    if isinstance(source, Image.Image):
        with reading("The image", "a photo"):
            return _upright(source, "The image", None)
    is_path = isinstance(source, str | os.PathLike)
    if not is_path and not hasattr(source, "read"):
        raise InputError(
            f"A photo is a path, a PIL image or an array, not {type(source).__name__}."
        )
    name = str(source) if is_path else "The upload"
    try:
        with reading(name, "a photo"), Image.open(source, formats=FORMATS) as stored:
            return _upright(stored, name, at_least)
    except Image.DecompressionBombError as error:
        raise _too_large(name) from error
    except (SyntaxError, RuntimeError) as error:  # as some of the decoders say "damaged"
        raise InputError(f"{name} is cut off, damaged or not a photo: {error}") from error


def check_photo(path: Path) -> None:
    """Raise what `open_photo` would. Cells that share a photo decode it once."""
    _check(path, path.stat().st_mtime_ns)


@lru_cache(maxsize=1 << 18)
def _check(path: Path, changed: int) -> None:
    open_photo(path, at_least=1)


def warp(
    photo: Image.Image, box: Box, side: int, method: int = Image.Resampling.BILINEAR
) -> Image.Image:
    """Stretch a region, given in fractions of the photo, to a square."""
    x1, y1, x2, y2 = scaled([min(max(value, 0.0), 1.0) for value in box], *photo.size)
    x1, y1 = min(x1, photo.width - 1), min(y1, photo.height - 1)
    region = (x1, y1, max(x2, x1 + 1), max(y2, y1 + 1))
    return photo.resize((side, side), method, box=region)


def _upright(stored: Any, name: str, at_least: int | None) -> tuple[Image.Image, tuple[int, int]]:
    width, height = stored.size
    if width * height > MAX_PIXELS:
        raise _too_large(name)
    if not width * height:
        raise InputError(f"{name} has no pixels.")
    if at_least:
        stored.draft("RGB", (at_least, at_least))
    photo = ImageOps.exif_transpose(stored)
    if (photo.width - photo.height) * (width - height) < 0:  # it has turned by a quarter
        width, height = height, width
    return _as_rgb(photo), (width, height)


def _as_rgb(photo: Image.Image) -> Image.Image:
    if photo.mode.startswith("I"):  # 16 bits a pixel, which `convert` would clip
        photo = Image.fromarray((np.asarray(photo) >> 8).astype(np.uint8))
    if photo.has_transparency_data:
        white = Image.new("RGBA", photo.size, "white")
        photo = Image.alpha_composite(white, photo.convert("RGBA"))
    return photo if photo.mode == "RGB" else photo.convert("RGB")


def _from_array(array: np.ndarray) -> Image.Image:
    """(H, W) or (H, W, 1, 3 or 4): whole numbers from 0 to 255, uint16, or floats from 0 to 1."""
    if array.ndim not in (2, 3) or array.shape[2:] not in ((), (1,), (3,), (4,)) or not array.size:
        raise InputError(f"A photo's array is (height, width, 1, 3 or 4), not {array.shape}.")
    if array.dtype != np.uint8:
        white = 65535 if array.dtype == np.uint16 else 255 if array.dtype.kind in "iu" else 1
        if array.dtype.kind not in "iufb" or not (array.min() >= 0 and array.max() <= white):
            raise InputError(f"A photo's {array.dtype} array must hold numbers from 0 to {white}.")
        array = np.rint(array * (255 / white)).astype(np.uint8)
    return Image.fromarray(array[..., 0] if array.shape[2:] == (1,) else array)


def _too_large(name: str) -> InputError:
    return InputError(f"{name} is too large: the limit is {MAX_PIXELS // 10**6} megapixels.")
