"""A Gaussian mixture with diagonal covariances (equations 1 to 3)."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from writerid.arrays import Array


@dataclass(frozen=True)
class Gmm:
    """K components in D dimensions. Adapted mixtures of several pages have a leading axis of pages."""

    weights: Array  # (K,)
    means: Array  # (K, D)
    variances: Array  # (K, D), the journal paper's sigma

    @cached_property
    def log_density_terms(self) -> tuple[Array, Array, Array]:
        """log(w_k g_k(x)) is x @ linear + x**2 @ quadratic + constant. Shapes (D, K), (D, K) and (K,)."""
        precisions = 1 / self.variances.astype(np.float64)
        normaliser = (self.means**2 * precisions - np.log(precisions) + math.log(2 * math.pi)).sum(axis=1)
        return (self.means * precisions).T, -precisions.T / 2, np.log(self.weights) - normaliser / 2

    def posteriors(self, x: Array) -> Array:
        """Equation 3, shape (T, K). `statistics.accumulate` is much quicker where only their sums are needed."""
        linear, quadratic, constant = self.log_density_terms
        log_densities = x @ linear + x**2 @ quadratic + constant
        densities = np.exp(log_densities - log_densities.max(axis=1, keepdims=True))
        return densities / densities.sum(axis=1, keepdims=True)
