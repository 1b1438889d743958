"""Finding the training captions whose keywords are most like a photo's."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from torch import Tensor

from deixis.captioning.inputs import CaptionSpec, encode_keywords
from deixis.text.vocabulary import PAD


class Neighbours:
    """By the cosine of TF-IDF vectors. Ties go to the earlier caption."""

    def __init__(self, spec: CaptionSpec) -> None:
        self.size = len(spec.keywords)
        counts = self._counts([encode_keywords(p.keywords, spec.keywords) for p in spec.corpus])
        rarity = np.log((1 + counts.shape[0]) / (1 + (counts > 0).sum(0))) + 1
        vectors = counts * rarity
        vectors = vectors / np.sqrt(vectors.power(2).sum(1))[:, None]
        self.index = (vectors * rarity).T.tocsr()  # (keywords, captions)

    def nearest(self, keywords: Tensor, count: int) -> np.ndarray:
        """(B, count) indices into the corpus, for (B, K) keywords."""
        rows = [row[row != PAD] for row in keywords.cpu().numpy()]
        scores = (self._counts(rows) @ self.index).toarray()
        if count == 1:
            return scores.argmax(1)[:, None]
        return np.argsort(-scores, axis=1, kind="stable")[:, :count]

    def _counts(self, rows: Sequence[np.ndarray]) -> sparse.csr_array:
        owners = np.repeat(np.arange(len(rows)), [len(row) for row in rows])
        entries = np.ones(len(owners)), (owners, np.concatenate(rows))
        return sparse.csr_array(entries, (len(rows), self.size))
