"""MAP adaptation of the UBM to a page (equations 8 to 11)."""

import numpy as np

from writerid.arrays import Array
from writerid.background.gmm import Gmm, Statistics

TINY = 1e-20


def _mix(sums: Array, prior: Array, counts: Array, relevance: float) -> Array:
    """alpha_k * sums / n_k + (1 - alpha_k) * prior, with alpha_k = n_k / (n_k + r) of equation 8. Safe at n_k = 0."""
    weight = max(relevance, TINY)
    return (sums + (weight * prior).astype(sums.dtype)) / (counts + weight)


def adapted_weights(ubm: Gmm, statistics: Statistics, relevance: float) -> Array:
    """Equation 9."""
    counts = statistics.counts
    shares = counts / np.maximum(counts.sum(axis=-1, keepdims=True), TINY)  # equation 5
    weights = _mix(counts * shares, ubm.weights, counts, relevance)
    return weights / weights.sum(axis=-1, keepdims=True)


def adapted_means(ubm: Gmm, statistics: Statistics, relevance: float) -> Array:
    """Equation 10."""
    return _mix(statistics.sums, ubm.means, statistics.counts[..., None], relevance)


def adapted_variances(ubm: Gmm, statistics: Statistics, relevance: float) -> Array:
    """Equation 11."""
    second_moments = _mix(statistics.squares, ubm.variances + ubm.means**2, statistics.counts[..., None], relevance)
    return second_moments - adapted_means(ubm, statistics, relevance) ** 2
