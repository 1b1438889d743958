"""Predicting a region's attributes from its CNN features (section 3.3). A attributes."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from deixis.captioning.holistic import Nic
from deixis.captioning.inputs import CaptionSpec
from deixis.text.vocabulary import SPECIAL_WORDS


class AttributeBatch(NamedTuple):
    ids: Tensor  # (B,)
    features: Tensor  # (B, 1, F)
    words: Tensor  # (B, T) attributes that are present, in the vocabulary's order
    labels: Tensor  # (B, A): 1 present, -1 absent, 0 ambiguous


class AttributeLstm(Nic):
    """Reads the features, then says attribute words in a fixed order until STOP."""

    min_words = 0

    def forward(self, batch: Any) -> list[list[str]]:
        said = self.search(*self.start(batch))
        return [self.vocabulary.decode(sorted(set(ids))) for ids in said]


class LinearAttributes(nn.Module):
    """One logistic classifier for each attribute. Ambiguous labels cost nothing."""

    def __init__(self, spec: CaptionSpec, dropout: float = 0.5) -> None:
        super().__init__()
        self.names = spec.vocabulary.words[len(SPECIAL_WORDS) :]
        self.layers = nn.Sequential(
            nn.Flatten(),
            nn.LayerNorm(spec.feature_size, elementwise_affine=False),
            nn.Dropout(dropout),
            nn.Linear(spec.feature_size, len(self.names)),
        )

    def loss(self, batch: AttributeBatch) -> Tensor:
        surprise = F.softplus(-batch.labels * self.layers(batch.features))
        return (surprise * batch.labels.abs()).sum(1).mean()

    def forward(self, batch: AttributeBatch) -> list[list[str]]:
        rows: Sequence[Tensor] = self.layers(batch.features) > 0
        return [[self.names[index] for index in torch.where(row)[0].tolist()] for row in rows]


class FrequentAttributes(nn.Module):
    """The control: the commonest sequence of the training data that is not empty."""

    def __init__(self, spec: CaptionSpec) -> None:
        super().__init__()
        counts = Counter(tuple(pair.words) for pair in spec.corpus if pair.words)
        self.words = list(counts.most_common(1)[0][0]) if counts else []

    def forward(self, batch: AttributeBatch) -> list[list[str]]:
        return [self.words] * len(batch.ids)
