"""The kernel that turns descriptors into their statistics under a mixture (equations 3 to 7)."""

import numpy as np

from writerid.arrays import Array
from writerid.background.gmm import Gmm, Statistics
from writerid.kernels import affine, simd
from writerid.kernels.compiled import inlined, kernel
from writerid.kernels.simd import LANES, load, multiply_add, store

BATCH = 48  # rows that stay in the first-level cache between the steps
FLUSH = 22 * BATCH  # rows between moves of the float32 sums into float64
# A component this far below the likeliest has a posterior under 1e-5, and is skipped.
NEGLIGIBLE = -11.5


class Posteriors:
    """A mixture, laid out for the kernel. With `hard`, each descriptor goes wholly to its likeliest component."""

    def __init__(self, gmm: Gmm, hard: bool = False) -> None:
        self.components, self.dimensions = gmm.means.shape
        self.hard = hard
        linear, quadratic, constant = gmm.log_density_terms
        spare = np.zeros((-self.dimensions % LANES, self.components))
        self.panels = affine.pack(np.vstack([linear, spare, quadratic, spare]), constant, padding=-1e30)


class Accumulator:
    """Adds up the statistics of blocks of descriptors, in float64."""

    def __init__(self, posteriors: Posteriors) -> None:
        self._posteriors = posteriors
        components, width = len(posteriors.panels) * LANES, 2 * simd.round_up(posteriors.dimensions)
        self._scratch = (
            simd.aligned_zeros(BATCH, width),
            simd.aligned_empty(BATCH, components),
            simd.aligned_zeros(components, width),
            np.empty((BATCH * components, 2), np.int32),
            simd.aligned_zeros(BATCH * components),
        )
        self._counts, self._moments = np.zeros(components), np.zeros((components, width))
        self.log_likelihood = 0.0

    def add(self, x: Array) -> None:
        if x.shape[1] != self._posteriors.dimensions:
            raise ValueError(f"Expected {self._posteriors.dimensions} dimensions, got {x.shape[1]}")
        mixture = self._posteriors.panels, self._posteriors.hard
        self.log_likelihood += _accumulate(affine.pad_columns(x), *mixture, *self._scratch, self._counts, self._moments)

    def statistics(self) -> Statistics:
        components, dimensions = self._posteriors.components, self._posteriors.dimensions
        moments = self._moments.reshape(len(self._moments), 2, -1)[:components, :, :dimensions]
        return Statistics(self._counts[:components].copy(), moments[:, 0].copy(), moments[:, 1].copy())


def accumulate_runs(posteriors: Posteriors, x: Array, ends: Array) -> tuple[Array, Array]:
    """The counts (R, K) and the sums (R, K, D) of each run of consecutive rows, in float32."""
    spare, shape = Accumulator(posteriors), (len(ends), posteriors.components)
    counts, sums = np.empty(shape, np.float32), np.empty((*shape, posteriors.dimensions), np.float32)
    mixture, scratch = (posteriors.panels, posteriors.hard), (*spare._scratch, spare._counts, spare._moments)
    _accumulate_runs(affine.pad_columns(x), ends, *mixture, scratch, counts, sums)
    return counts, sums


def accumulate(gmm: Gmm, x: Array, hard: bool = False) -> Statistics:
    accumulator = Accumulator(Posteriors(gmm, hard))
    accumulator.add(x)
    return accumulator.statistics()


@inlined
def _list_likely(densities: Array, rows: int, hard: bool, likely: Array, shares: Array) -> tuple[int, float]:
    """List the pairs of a descriptor and a component that matter, with their log densities less the descriptor's best.

    Returns the number of pairs, and the sum of the best log densities.
    """
    components = densities.shape[1]
    pairs, peaks = 0, np.float64(0)
    for row in range(rows):
        peak = load(densities, row * components)
        for k in range(LANES, components, LANES):
            peak = simd.maximum(peak, load(densities, row * components + k))
        best, start = simd.lane_maximum(peak), pairs
        threshold = simd.splat(np.nextafter(best, np.float32(-np.inf)) if hard else best + np.float32(NEGLIGIBLE))
        for first in range(0, components, 64):
            bits = 0
            for k in range(first, min(first + 64, components), LANES):
                bits |= simd.lanes_above(load(densities, row * components + k), threshold) << (k - first)
            while bits:
                k = first + simd.lowest_bit(bits)
                likely[pairs, 0], likely[pairs, 1], shares[pairs] = row, k, densities[row, k] - best
                bits &= bits - 1
                pairs += 1
        pairs = min(pairs, start + 1) if hard else pairs
        peaks += best
    return pairs, peaks


@inlined
def _exponentiate(values: Array, count: int) -> None:
    """In place, for NEGLIGIBLE to 0: Taylor's series of exp(x / 16), squared four times."""
    for i in range(0, count, LANES):
        x, power = simd.maximum(load(values, i), NEGLIGIBLE) * (1 / 16), simd.splat(1)
        for order in range(8, 0, -1):
            power = multiply_add(power, x * (1 / order), 1)
        for _ in range(4):
            power = power * power
        store(values, i, power)


@kernel
def _accumulate(
    x: Array,
    panels: Array,
    hard: bool,
    powers: Array,
    densities: Array,
    recent: Array,
    likely: Array,
    shares: Array,
    counts: Array,
    moments: Array,
) -> float:
    size, width = x.shape[1], powers.shape[1]
    log_likelihood = np.float64(0)
    totals = np.empty(BATCH, np.float32)
    for start in range(0, len(x), BATCH):
        rows = min(BATCH, len(x) - start)
        for row in range(rows):
            totals[row] = 0
            for i in range(0, size, LANES):
                values = load(x, (start + row) * size + i)
                store(powers, row * width + i, values)
                store(powers, row * width + size + i, values * values)
        affine.apply(powers, rows, panels, densities)
        pairs, peaks = _list_likely(densities, rows, hard, likely, shares)
        _exponentiate(shares, pairs)
        for pair in range(pairs):
            totals[likely[pair, 0]] += shares[pair]
        evidence = np.float64(1)
        for row in range(rows):
            evidence *= totals[row]
        log_likelihood += peaks + np.log(evidence)
        for pair in range(pairs):
            owner, k = likely[pair, 0], likely[pair, 1]
            posterior = shares[pair] / totals[owner]  # equation 3
            counts[k] += posterior
            for i in range(0, width, LANES):
                at = k * width + i
                store(recent, at, multiply_add(posterior, load(powers, owner * width + i), load(recent, at)))
        if (start + BATCH) % FLUSH == 0 or start + rows == len(x):
            for k in range(len(recent)):
                source, target = recent[k], moments[k]
                for i in range(width):
                    target[i] += source[i]
            recent.fill(0)
    return log_likelihood


@kernel
def _accumulate_runs(
    x: Array, ends: Array, panels: Array, hard: bool, scratch: tuple[Array, ...], counts: Array, sums: Array
) -> None:
    powers, densities, recent, likely, shares, own_counts, moments = scratch
    start = 0
    for run, end in enumerate(ends):
        own_counts.fill(0)
        moments.fill(0)
        _accumulate(x[start:end], panels, hard, powers, densities, recent, likely, shares, own_counts, moments)
        for k in range(counts.shape[1]):
            counts[run, k] = own_counts[k]
            for i in range(sums.shape[2]):
                sums[run, k, i] = moments[k, i]
        start = end
