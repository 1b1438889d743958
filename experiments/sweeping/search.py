"""Bayesian optimisation on the unit cube."""

import warnings
from collections.abc import Sequence

import numpy as np

RANDOM_TRIALS = 4
CANDIDATES = 2000


def next_point(
    points: Sequence[np.ndarray], scores: Sequence[float], size: int, bayes: bool
) -> np.ndarray:
    """Where the expected improvement under a Gaussian process is highest.

    It depends only on the trials so far, so a search that is run again finds its cells cached.
    """
    candidates = np.random.default_rng(len(points)).random((CANDIDATES, size))
    if not bayes or len(points) < RANDOM_TRIALS or not size:
        return candidates[0]
    from scipy.stats import norm
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.gaussian_process import GaussianProcessRegressor
    from sklearn.gaussian_process.kernels import Matern

    process = GaussianProcessRegressor(Matern(0.5, (0.1, 10), nu=2.5), alpha=0.01, normalize_y=True)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        process.fit(points, scores)
    mean, deviation = process.predict(candidates, return_std=True)
    gain = (mean - max(scores)) / np.maximum(deviation, 1e-12)
    return candidates[(deviation * (gain * norm.cdf(gain) + norm.pdf(gain))).argmax()]
