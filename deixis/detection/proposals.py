"""Selective search (Uijlings et al. 2013), merging by size and texture as in Eq. 1."""

from importlib.util import find_spec

import numpy as np
from PIL import Image

from deixis.errors import InputError

SIDE = 256  # of the longer side while segmenting
SCALES = (60, 150)  # of the first, fine segmentations
PROPOSING = f"size and texture, at {SIDE} pixels and scales {SCALES}, largest first"


def require_opencv() -> None:
    if not find_spec("cv2"):
        raise InputError('The R-CNN needs OpenCV: run `pip install ".[rcnn]"` in the checkout.')


def propose(photo: Image.Image, count: int) -> np.ndarray:
    """(at most `count`, 4) boxes in fractions of the photo.

    OpenCV ranks its boxes at random, so the largest are taken, which is repeatable.
    """
    require_opencv()
    import cv2

    small = photo.copy()
    small.thumbnail((SIDE, SIDE))
    segmentation = cv2.ximgproc.segmentation
    search = segmentation.createSelectiveSearchSegmentation()
    pixels = cv2.cvtColor(np.asarray(small), cv2.COLOR_RGB2Lab)
    search.setBaseImage(pixels)
    search.addImage(pixels)
    for scale in SCALES:
        search.addGraphSegmentation(segmentation.createGraphSegmentation(0.8, scale, 40))
    search.addStrategy(
        segmentation.createSelectiveSearchSegmentationStrategyMultiple(
            segmentation.createSelectiveSearchSegmentationStrategySize(),
            segmentation.createSelectiveSearchSegmentationStrategyTexture(),
        )
    )
    found = np.unique(np.array([*search.process(), (0, 0, *small.size)], np.float32), axis=0)
    found = found[np.argsort(-found[:, 2] * found[:, 3], kind="stable")[:count]]
    found[:, 2:] += found[:, :2]
    return found / np.array(small.size * 2, np.float32)
