"""What the captioners read.

B examples, K keywords, T words, C cells of a feature map (1 for a vector), F visual features.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from torch import Tensor

from deixis.text.vocabulary import START, Vocabulary

MAX_WORDS = 50


class Pair(NamedTuple):
    keywords: list[str]
    words: list[str]


@dataclass
class CaptionSpec:
    """What a captioner must know of the data before it is built."""

    vocabulary: Vocabulary
    keywords: Vocabulary = field(default_factory=lambda: Vocabulary([]))
    feature_size: int = 0
    corpus: Sequence[Pair] = ()  # the training text; empty for a model that is loaded
    embeddings: Tensor | None = None  # (N, F) of training captions, by the image-text encoder
    prompts: Tensor | None = None  # the same encoder's vectors of the zero-shot prompts


class CaptionBatch(NamedTuple):
    ids: Tensor  # (B,)
    keywords: Tensor  # (B, K)
    features: Tensor  # (B, C, F)
    words: Tensor  # (B, T), and (B, 0) outside training


def encode_keywords(keywords: Sequence[str], vocabulary: Vocabulary) -> np.ndarray:
    """START, so that there is always something to read, then the keywords that are known."""
    return np.array([START, *(vocabulary.ids[word] for word in keywords if word in vocabulary.ids)])
