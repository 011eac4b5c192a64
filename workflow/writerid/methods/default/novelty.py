"""How unlike the training pages some writing is, from how often it calls on each of the UBMs' components."""

from dataclasses import dataclass

import numpy as np

from writerid.arrays import Array

RIDGE = 0.3


@dataclass(frozen=True)
class Novelty:
    """A Mahalanobis distance between square roots of component frequencies."""

    mean: Array  # (C,)
    whiten: Array  # (C, C)

    def __call__(self, counts: Array) -> Array:
        """`counts` is (N, 2, C). The product of the two halves' offsets doesn't grow with their sampling noise."""
        offsets = (_roots(counts) - self.mean) @ self.whiten
        return np.einsum("nc,nc->n", offsets[:, 0], offsets[:, 1])

    def scaled(self, usual: float) -> Novelty:
        return Novelty(self.mean, self.whiten / np.sqrt(usual))


def fit_novelty(counts: Array) -> Novelty:
    roots = _roots(counts.sum(axis=1))
    variances, axes = np.linalg.eigh(np.cov(roots.T))
    return Novelty(roots.mean(axis=0), axes / np.sqrt(variances + RIDGE * variances.mean() + 1e-12))


def _roots(counts: Array) -> Array:
    return np.sqrt(counts / np.maximum(counts.sum(axis=-1, keepdims=True), 1e-6))
