"""Initial word vectors for a vocabulary, cached."""

from collections.abc import Sequence

import torch
from torch import Tensor

from datamodules.cache.keys import digest, source_digest, tree_digest
from datamodules.cache.tables import prepared
from datamodules.storage import Storage
from deixis.files import Row
from deixis.text import word_vectors
from deixis.text.vocabulary import Vocabulary

TRAINED_SIZE = 300


def initial_vectors(
    storage: Storage, name: str | None, sentences: Sequence[Sequence[str]], vocabulary: Vocabulary
) -> Tensor:
    """(V, D) from the word2vec file or hub repository `name`, else trained on `sentences`."""
    path = word_vectors.locate_vectors(name) if name else None

    def make_rows() -> list[Row]:
        if path:
            return [{"vector": row} for row in word_vectors.read_vectors(path, vocabulary.words)]
        trained = word_vectors.train_vectors(sentences, vocabulary.words, TRAINED_SIZE)
        return [{"vector": row} for row in trained]

    origin = tree_digest(path) if path else sentences
    key = digest(origin, vocabulary.words, source_digest(word_vectors.__name__), TRAINED_SIZE)
    table = prepared(storage.cache_dir, key, make_rows)
    return torch.tensor(table.with_format("numpy")[:]["vector"])
