"""What the referring models read.

B examples, R candidate regions, P phrases, T words of an expression, L words of a phrase,
F visual features.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from deixis.boxes import Box
from deixis.padding import pad
from deixis.text.parsing import Mention
from deixis.text.vocabulary import PAD, UNKNOWN, Vocabulary


@dataclass
class ReferringSpec:
    """What a model must know of the data before it is built."""

    vocabulary: Vocabulary
    categories: list[str]
    feature_size: int
    one_hot: bool
    word_vectors: Tensor | None = None  # (V, D); zeros for a word that has none
    classifier: nn.Linear | None = None  # the backbone's last layer, fc8


class EncodedExpression(NamedTuple):
    words: np.ndarray  # (T,)
    mentions: np.ndarray  # (P, 2, L): each phrase, and its relation to its parent
    parents: np.ndarray  # (P,)


class EncodedScene(NamedTuple):
    features: Sequence[np.ndarray] | np.ndarray  # (R, F)
    context: np.ndarray  # (F,) of the whole photo
    boxes: np.ndarray  # (R, 5)
    categories: np.ndarray  # (R,)


class ReferringBatch(NamedTuple):
    ids: Tensor  # (B,)
    words: Tensor  # (B, T)
    mentions: Tensor  # (B, P, 2, L)
    parents: Tensor  # (B, P), -1 for the subject and for padding
    features: Tensor  # (B, R, F)
    context: Tensor  # (B, F)
    boxes: Tensor  # (B, R, 5)
    categories: Tensor  # (B, R), -1 for padding, and one past the last for an unknown one
    target: Tensor  # (B,)
    evidence: Tensor = torch.empty(0)  # (B, R, EVIDENCE_SIZE), for a model that rescores

    @property
    def present(self) -> Tensor:
        """(B, R), false for padding."""
        return self.categories >= 0


def encode_scene(
    boxes: Sequence[Box], labels: Sequence[str], categories: Sequence[str]
) -> EncodedScene:
    """With one-hot features, from boxes in fractions of the photo.

    A box becomes its corners and its area: `s` in section 3.1. The whole photo is the set of
    categories in it.
    """
    unknown = len(categories)
    ids = np.array([categories.index(name) if name in categories else unknown for name in labels])
    one_hot = (ids[:, None] == np.arange(unknown)).astype(np.float32)
    rows = [(x1, y1, x2, y2, (x2 - x1) * (y2 - y1)) for x1, y1, x2, y2 in boxes]
    return EncodedScene(one_hot, one_hot.max(0), np.array(rows, np.float32), ids)


def encode_expression(
    mentions: Sequence[Mention], words: Sequence[str], vocabulary: Vocabulary
) -> EncodedExpression:
    parts = [part for mention in mentions for part in (mention.phrase, mention.relation)]
    longest = max(1, *map(len, parts))
    padded = [vocabulary.encode(part) + [PAD] * (longest - len(part)) for part in parts]
    return EncodedExpression(
        np.array(vocabulary.encode(words) or [UNKNOWN], np.int64),
        np.array(padded, np.int64).reshape(len(mentions), 2, longest),
        np.array([mention.parent for mention in mentions], np.int64),
    )


def collate(
    ids: Sequence[int],
    expressions: Sequence[EncodedExpression],
    scenes: Sequence[EncodedScene],
    targets: Sequence[int],
) -> ReferringBatch:
    words, mentions, parents = zip(*expressions, strict=True)
    features, context, boxes, categories = zip(*scenes, strict=True)
    return ReferringBatch(
        ids=torch.tensor(ids),
        words=pad(words),
        mentions=pad(mentions),
        parents=pad(parents, -1),
        features=pad([np.asarray(rows, np.float32) for rows in features]),
        context=pad(context).float(),
        boxes=pad(boxes),
        categories=pad(categories, -1),
        target=torch.tensor(targets),
    )
