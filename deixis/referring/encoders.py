"""The input layers that the referring models share."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from deixis.referring.inputs import ReferringSpec
from deixis.text.vocabulary import PAD, UNKNOWN

FC8_SIZE = 1000


class VisualEncoder(nn.Module):
    """One-hot categories as they are, or CNN features through a tunable fc8 (section 4.3)."""

    def __init__(self, spec: ReferringSpec, dropout: float = 0.0, length: float = 1.0) -> None:
        super().__init__()
        self.size, self.dropout, self.length = spec.feature_size, dropout, length
        self.fc8: nn.Linear | None = None
        if not spec.one_hot:
            self.size = spec.classifier.out_features if spec.classifier else FC8_SIZE
            self.fc8 = nn.Linear(spec.feature_size, self.size)
            if spec.classifier:
                self.fc8.load_state_dict(spec.classifier.state_dict())

    def forward(self, features: Tensor) -> Tensor:
        """(..., F) to (..., size), at a fixed `length` so that fc8 does not drown the box."""
        if self.fc8 is None:
            return features
        activations = self.fc8(F.dropout(features, self.dropout, self.training))
        return self.length * F.normalize(activations, dim=-1)


def word_table(spec: ReferringSpec, dim: int, scale: float) -> Tensor:
    """(V, dim) initial embeddings whose entries deviate by `scale`: word vectors, else noise."""
    table = torch.randn(len(spec.vocabulary), dim)
    if spec.word_vectors is not None and (known := spec.word_vectors.any(1)).sum() > 1:
        vectors = spec.word_vectors[known]
        vectors = vectors - vectors.mean(0)
        if vectors.shape[1] != dim:  # a random projection keeps the angles between words
            vectors = vectors @ torch.randn(vectors.shape[1], dim)
        table[known] = F.normalize(vectors) * dim**0.5
    table[PAD] = 0
    return table * scale


def drop_words(words: Tensor, rate: float) -> Tensor:
    """Make a random share of the words unknown, so that no rare word decides alone."""
    dropped = torch.rand(words.shape, device=words.device) < rate
    return words.masked_fill(dropped & (words != PAD), UNKNOWN)
