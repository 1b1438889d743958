"""From pictures to the tensors that networks read."""

from collections.abc import Sequence

import numpy as np
import torch
from PIL import Image
from torch import Tensor

IMAGENET_MEAN = (0.485, 0.456, 0.406)
IMAGENET_DEVIATION = (0.229, 0.224, 0.225)


def as_pixels(
    pictures: Sequence[Image.Image], mean: Sequence[float], deviation: Sequence[float]
) -> Tensor:
    """(N, 3, H, W) standardised pixels, channels last, from RGB pictures of one size."""
    pixels = torch.from_numpy(np.stack([np.asarray(picture) for picture in pictures])).float()
    pixels.sub_(255 * torch.tensor(mean)).div_(255 * torch.tensor(deviation))
    return pixels.permute(0, 3, 1, 2)
