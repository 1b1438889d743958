"""Captioners that learn nothing, which any real one should beat."""

from torch import nn

from deixis.captioning.consensus import most_typical, rarities
from deixis.captioning.inputs import CaptionBatch, CaptionSpec
from deixis.captioning.neighbours import Neighbours, corpus_keywords

CANDIDATES = 2000


class ConstantCaption(nn.Module):
    """The most typical training caption, among some at even intervals, for every photo."""

    def __init__(self, spec: CaptionSpec) -> None:
        super().__init__()
        encoded = [spec.vocabulary.encode(pair.words) for pair in spec.corpus]
        interval = -(-len(encoded) // CANDIDATES)
        typical = most_typical(encoded[::interval], rarities(encoded))
        self.words = spec.corpus[interval * typical].words

    def forward(self, batch: CaptionBatch) -> list[list[str]]:
        return [self.words] * len(batch.ids)


class NearestCaption(nn.Module):
    """The training caption whose keywords are most like the photo's."""

    def __init__(self, spec: CaptionSpec) -> None:
        super().__init__()
        self.corpus = spec.corpus
        self.neighbours = Neighbours(corpus_keywords(spec), len(spec.keywords))

    def forward(self, batch: CaptionBatch) -> list[list[str]]:
        nearest = self.neighbours.nearest(batch.keywords, 1)[:, 0]
        return [self.corpus[index].words for index in nearest]
