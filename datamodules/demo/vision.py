"""Stand-ins for the pretrained detector and encoder. They read pixels, but only of demo scenes."""

from collections.abc import Sequence

import numpy as np
import torch
from PIL import Image
from scipy import ndimage
from torch import Tensor
from torch.nn import functional as F

from datamodules.demo.scenes import BACKGROUNDS, CATEGORIES, COLOURS, mask
from deixis.boxes import Box, as_fractions
from deixis.detection.detections import Detection
from deixis.text.tokens import tokenize
from deixis.vision.photos import warp

PALETTE = COLOURS | BACKGROUNDS
CONCEPTS = [*PALETTE, *CATEGORIES]
SIDE, MIN_PIXELS = 24, 40


class DemoDetector:
    def detect(self, photo: Image.Image) -> list[Detection]:
        """Each patch of strong colour, named by the outline that fits it best."""
        patches, _ = ndimage.label(_paints(photo) < len(COLOURS))
        found = []
        for label, (rows, columns) in enumerate(ndimage.find_objects(patches), 1):
            if (patches == label).sum() >= MIN_PIXELS:
                box = as_fractions(
                    (columns.start, rows.start, columns.stop, rows.stop), *photo.size
                )
                fits = _fits(_paints(warp(photo, box, SIDE)))
                found.append(Detection(box, CATEGORIES[fits.argmax()], float(fits.max())))
        return sorted(found, key=lambda detection: -detection.score)


class DemoEncoder:
    """Vectors that say which of the demo's colours, backgrounds and shapes are there."""

    name = "demo"

    def regions(self, regions: Sequence[tuple[Image.Image, Box]]) -> Tensor:
        rows = []
        for photo, box in regions:
            paints = _paints(warp(photo, box, SIDE))
            shares = np.bincount(paints.ravel(), minlength=len(PALETTE)) / paints.size
            fits = _fits(paints)
            rows.append([*(shares > 0.02), *(fits >= max(fits.max(), 0.8)), 1])
        return F.normalize(torch.tensor(np.array(rows, np.float32)))

    def sentences(self, texts: Sequence[str]) -> Tensor:
        rows = [[*(concept in tokenize(text) for concept in CONCEPTS), 1] for text in texts]
        return F.normalize(torch.tensor(rows, dtype=torch.float32))


def _paints(picture: Image.Image) -> np.ndarray:
    """(H, W) nearest entry of the palette."""
    pixels = np.asarray(picture, np.float32)[:, :, None]
    return np.square(pixels - np.array(list(PALETTE.values()), np.float32)).sum(-1).argmin(-1)


def _fits(paints: np.ndarray) -> np.ndarray:
    """The share of pixels that agree with each category's outline."""
    outlines = np.stack([np.asarray(mask(category, SIDE)) > 0 for category in CATEGORIES])
    return (outlines == (paints < len(COLOURS))).mean((1, 2))
