"""Picking the sentence that agrees best with others, by a fast likeness of CIDEr."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

BUCKETS = 1 << 18  # n-grams are hashed into these to count them
ORDERS = 4
LENGTH_DEVIATION = 6.0  # CIDEr-D's
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)

Sentences = Sequence[Sequence[int]]


def rarities(corpus: Sentences) -> np.ndarray:
    """(BUCKETS,) inverse document frequency of each n-gram."""
    rows, _, codes = _ngrams(corpus)
    present = np.unique(rows * BUCKETS + _bucket(codes)) % BUCKETS
    counts = np.bincount(present, minlength=BUCKETS)
    return np.log(max(len(corpus), 2) / np.maximum(counts, 1)).astype(np.float32)


def agreement(sentences: Sentences, rarity: np.ndarray) -> np.ndarray:
    """(N, N) TF-IDF cosine, summed over n-gram orders and damped by the difference in length."""
    rows, orders, codes = _ngrams(sentences)
    distinct, columns = np.unique(codes, return_inverse=True)
    cells, firsts, counts = np.unique(
        rows * len(distinct) + columns, return_index=True, return_counts=True
    )
    rows, orders, weights = rows[firsts], orders[firsts], rarity[_bucket(codes[firsts])]
    # A repeated n-gram lengthens the vector and gains nothing, much as CIDEr-D clips it.
    groups = rows * ORDERS + orders
    norms = np.sqrt(np.bincount(groups, (weights * counts) ** 2))[groups]
    values = weights * np.sqrt(counts) / np.maximum(norms, 1e-9)
    shape = len(sentences), max(len(distinct), 1)
    vectors = sparse.csr_array((values, (rows, cells % shape[1])), shape)
    lengths = np.array([len(sentence) for sentence in sentences])
    damping = np.exp(-((lengths[:, None] - lengths) ** 2) / (2 * LENGTH_DEVIATION**2))
    return (vectors @ vectors.T).toarray() * damping


def most_typical(sentences: Sentences, rarity: np.ndarray, trust: np.ndarray | float = 1.0) -> int:
    """The index of the sentence whose agreement with the others, times its `trust`, is highest."""
    scores = agreement(sentences, rarity)
    return int(((scores.sum(1) - scores.diagonal()) * trust).argmax())


def _ngrams(sentences: Sentences) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The sentence, the order less one, and a 64-bit code of every n-gram."""
    rows = np.repeat(np.arange(len(sentences)), [len(sentence) for sentence in sentences])
    words = np.fromiter((word for sentence in sentences for word in sentence), np.uint64)
    found, codes = [], np.zeros_like(words)
    for order in range(ORDERS):
        count = max(len(words) - order, 0)
        codes = (codes[:count] + words[order:] + np.uint64(1)) * _MULTIPLIER
        whole = rows[:count] == rows[order:]
        found.append((rows[:count][whole], np.full(whole.sum(), order), codes[whole]))
    rows, orders, codes = map(np.concatenate, zip(*found, strict=True))
    return rows, orders, codes


def _bucket(codes: np.ndarray) -> np.ndarray:
    return (codes >> np.uint64(64 - BUCKETS.bit_length() + 1)).astype(np.int64)
