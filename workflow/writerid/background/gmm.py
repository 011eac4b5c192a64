"""A Gaussian mixture with diagonal covariances (equations 1 to 3), and the statistics of descriptors under it."""

import math
from collections.abc import Sequence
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


@dataclass(frozen=True)
class Statistics:
    """The sums in equations 4, 6 and 7, before the division by n_k. Stacked pages have a leading axis."""

    counts: Array  # (K,): n_k
    sums: Array  # (K, D)
    squares: Array  # (K, D)

    def __add__(self, other: Statistics) -> Statistics:
        return Statistics(self.counts + other.counts, self.sums + other.sums, self.squares + other.squares)

    def __getitem__(self, pages: int | slice | Array) -> Statistics:
        return Statistics(self.counts[pages], self.sums[pages], self.squares[pages])

    @staticmethod
    def stack(pages: Sequence[Statistics]) -> Statistics:
        """In float32, which is exact enough once the sums are complete."""
        return Statistics(*(np.array([vars(page)[name] for page in pages], np.float32) for name in vars(pages[0])))
