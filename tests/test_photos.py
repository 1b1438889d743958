import io

import numpy as np
import pytest
import torch
from PIL import Image
from torch import nn

from deixis.boxes import iou
from deixis.detection.proposals import propose
from deixis.errors import InputError
from deixis.vision import photos
from deixis.vision.photos import open_photo, open_sized
from deixis.vision.winograd import WinogradConv

PICTURE = Image.new("RGB", (96, 64), "white")
PICTURE.paste((40, 40, 40), (8, 8, 40, 32))


def assert_same(found):
    assert found.mode == "RGB" and found.size == PICTURE.size
    assert np.abs(np.asarray(found, int) - np.asarray(PICTURE)).mean() < 3


@pytest.mark.parametrize(
    ("mode", "name"),
    [
        ("L", "a.png"),
        ("CMYK", "a.jpg"),
        ("P", "a.gif"),
        ("RGB", "写真 é.JPG"),
        ("RGB", "a.webp"),
        ("RGB", "a.heic"),
        ("LA", "a.tiff"),
    ],
)
def test_every_kind_of_file_gives_the_same_picture(mode, name, tmp_path):
    PICTURE.convert(mode, palette=Image.Palette.ADAPTIVE).save(tmp_path / name)
    assert_same(open_photo(tmp_path / name))


def test_sixteen_bits_and_transparency(tmp_path):
    grey = np.asarray(PICTURE.convert("L"))
    Image.fromarray(grey.astype(np.uint16) * 257).save(tmp_path / "deep.png")
    Image.fromarray(np.dstack([np.zeros_like(grey)] * 3 + [255 - grey])).save(
        tmp_path / "clear.png"
    )
    assert_same(open_photo(tmp_path / "deep.png"))
    assert_same(open_photo(tmp_path / "clear.png"))


@pytest.mark.parametrize("name", ["a.jpg", "a.png", "a.webp", "a.tiff"])
def test_exif_rotation_is_applied(name, tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    PICTURE.transpose(Image.Transpose.ROTATE_90).save(tmp_path / name, exif=exif)
    assert_same(open_photo(tmp_path / name))
    assert_same(open_photo(Image.open(tmp_path / name)))
    assert open_sized(tmp_path / name, at_least=8)[1] == PICTURE.size


def test_arrays():
    pixels = np.asarray(PICTURE)
    for array in (pixels, pixels / 255, pixels[..., 0], pixels.astype(int), pixels[..., :1]):
        assert_same(open_photo(array))
    for array in (pixels.T, pixels * 1.0, np.zeros((0, 3, 3))):
        with pytest.raises(InputError, match="array"):
            open_photo(array)


def test_damaged_and_huge_photos_are_refused(monkeypatch):
    whole = io.BytesIO()
    PICTURE.save(whole, "JPEG")
    for content in (b"", b"not a photo", whole.getvalue()[:-100]):
        with pytest.raises(InputError, match="damaged"):
            open_photo(io.BytesIO(content))
    monkeypatch.setattr(photos, "MAX_PIXELS", 1000)
    with pytest.raises(InputError, match="too large"):
        open_photo(io.BytesIO(whole.getvalue()[:-100]))  # before any decoding


@pytest.mark.parametrize("size", [(8, 8), (7, 13)])
def test_winograd_equals_the_convolution(size):
    torch.manual_seed(0)
    conv, maps = nn.Conv2d(5, 6, 3, padding=1).requires_grad_(False), torch.randn(2, 5, *size)
    torch.testing.assert_close(WinogradConv(conv)(maps), conv(maps), atol=1e-4, rtol=1e-4)


def test_selective_search_finds_a_plain_object_repeatably():
    boxes = propose(PICTURE, 50)
    assert max(iou(box, (8 / 96, 8 / 64, 40 / 96, 32 / 64)) for box in boxes) > 0.8
    assert (propose(PICTURE, 50) == boxes).all()
