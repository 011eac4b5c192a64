"""Training the universal background model by expectation maximisation (section 3.2), and k-means for hard VLAD."""

import numpy as np

from writerid.arrays import Array
from writerid.background.gmm import Gmm, Statistics
from writerid.background.statistics import Accumulator, Posteriors
from writerid.parallel import thread_map

SHARDS = 8  # fixed, so that the order of the sums doesn't depend on the number of threads
SEEDING_ITERATIONS = 5


def expectation(gmm: Gmm, x: Array, hard: bool = False, threads: int = 1) -> tuple[Statistics, float]:
    """The statistics of `x`, and its mean log-likelihood."""
    posteriors = Posteriors(gmm, hard)

    def accumulate(shard: Array) -> Accumulator:
        accumulator = Accumulator(posteriors)
        accumulator.add(shard)
        return accumulator

    first, *rest = shards = list(thread_map(accumulate, np.array_split(x, SHARDS), threads))
    statistics = sum((shard.statistics() for shard in rest), first.statistics())
    return statistics, sum(shard.log_likelihood for shard in shards) / len(x)


def maximisation(statistics: Statistics, previous: Gmm, variance_floor: float) -> Gmm:
    """The maximum likelihood estimate. A component that got no descriptor stays where it was."""
    counts = np.maximum(statistics.counts, 1e-6)[:, None]
    used = counts > 1e-6
    means = np.where(used, statistics.sums / counts, previous.means)
    variances = np.where(used, statistics.squares / counts - means**2, previous.variances)
    return Gmm(counts[:, 0] / counts.sum(), means, np.maximum(variances, variance_floor))


def cells(centres: Array) -> Gmm:
    """The mixture whose likeliest component is the nearest centre."""
    return Gmm(np.full(len(centres), 1 / len(centres)), centres, np.ones_like(centres))


def fit_kmeans(x: Array, components: int, seed: int = 0, iterations: int = 30, threads: int = 1) -> Gmm:
    """Lloyd's algorithm from random descriptors."""
    gmm = cells(x[np.random.default_rng(seed).choice(len(x), components, replace=False)].astype(np.float64))
    for _ in range(iterations):
        gmm = cells(maximisation(expectation(gmm, x, True, threads)[0], gmm, 1).means)
    return gmm


def fit_ubm(
    x: Array, components: int = 100, seed: int = 0, iterations: int = 25, variance_floor: float = 1e-3, threads: int = 1
) -> Gmm:
    """EM on projected descriptors of shape (T, D), started from a few rounds of k-means."""
    gmm = fit_kmeans(x, components, seed, SEEDING_ITERATIONS, threads)
    for iteration in range(iterations):
        gmm = maximisation(expectation(gmm, x, iteration == 0, threads)[0], gmm, variance_floor)
    return gmm
