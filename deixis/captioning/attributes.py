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
    labels: Tensor = torch.empty(0)  # (B, A): 1 present, -1 absent, 0 ambiguous
    words: Tensor = torch.empty(0)  # (B, T) the LSTM's targets, which it makes of the labels


class AttributeLstm(Nic):
    """Reads the features, then says attribute words in a fixed order until STOP.

    A sequence cannot leave a label open, so an ambiguous one is said at `ambiguous_rate`.
    """

    min_words = 0

    def __init__(self, spec: CaptionSpec, ambiguous_rate: float = 0.0, **options: Any) -> None:
        super().__init__(spec, **options)
        self.ambiguous_rate = ambiguous_rate

    def loss(self, batch: AttributeBatch) -> Tensor:
        labels = batch.labels
        drawn = torch.rand(labels.shape, device=labels.device) < self.ambiguous_rate
        said = (labels > 0) | (drawn & (labels == 0))
        ranked, order = said.sort(dim=1, descending=True, stable=True)
        words = ((order + len(SPECIAL_WORDS)) * ranked)[:, : int(said.sum(1).max())]
        return super().loss(batch._replace(words=words))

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
