"""Finding the training captions whose keywords are most like a photo's."""

import numpy as np
from scipy import sparse
from torch import Tensor

from deixis.captioning.inputs import CaptionSpec, encode_keywords
from deixis.padding import pad
from deixis.text.vocabulary import PAD


class Neighbours:
    """By the cosine of TF-IDF vectors. Ties go to the earlier caption."""

    def __init__(self, corpus: Tensor, size: int) -> None:
        """`corpus` is the (N, K) keywords of the captions, from a vocabulary of `size`."""
        self.size = size
        counts = self._counts(corpus)
        rarity = np.log((1 + counts.shape[0]) / (1 + (counts > 0).sum(0))) + 1
        vectors = counts * rarity
        vectors = vectors / np.sqrt(vectors.power(2).sum(1))[:, None]
        self.index = (vectors * rarity).T.tocsr()  # (keywords, captions)

    def nearest(self, keywords: Tensor, count: int) -> np.ndarray:
        """(B, count) indices into the corpus, for (B, K) keywords."""
        scores = (self._counts(keywords) @ self.index).toarray()
        if count == 1:
            return scores.argmax(1)[:, None]
        return np.argsort(-scores, axis=1, kind="stable")[:, :count]

    def _counts(self, keywords: Tensor) -> sparse.csr_array:
        ids = keywords.cpu().numpy()
        rows, columns = np.nonzero(ids != PAD)
        entries = np.ones(len(rows)), (rows, ids[rows, columns])
        return sparse.csr_array(entries, (len(ids), self.size))


def corpus_keywords(spec: CaptionSpec) -> Tensor:
    """(N, K)."""
    return pad([encode_keywords(pair.keywords, spec.keywords) for pair in spec.corpus])
