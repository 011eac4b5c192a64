"""All that is learnt from the training descriptors: the projection, and the UBM or the k-means cells."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from writerid.arrays import Array
from writerid.background.gmm import Gmm, Statistics
from writerid.background.projection import Projection, fit_projection
from writerid.background.statistics import Accumulator, Posteriors
from writerid.background.ubm import fit_kmeans, fit_ubm
from writerid.errors import InputError, too_many_dimensions
from writerid.parallel import thread_map


@dataclass(frozen=True)
class Background:
    projection: Projection
    ubm: Gmm
    hard: bool = False  # `ubm` stands for k-means cells

    @cached_property
    def posteriors(self) -> Posteriors:
        return Posteriors(self.ubm, self.hard)

    def arrays(self) -> dict[str, Any]:
        return {
            "projection/root": self.projection.root,
            "projection/mean": self.projection.mean,
            "projection/matrix": self.projection.matrix,
            "ubm/weights": self.ubm.weights,
            "ubm/means": self.ubm.means,
            "ubm/variances": self.ubm.variances,
            "hard": self.hard,
        }

    @staticmethod
    def of(arrays: Mapping[str, Array]) -> Background:
        projection = Projection(bool(arrays["projection/root"]), arrays["projection/mean"], arrays["projection/matrix"])
        ubm = Gmm(arrays["ubm/weights"], arrays["ubm/means"], arrays["ubm/variances"])
        return Background(projection, ubm, bool(arrays["hard"]))


def fit_background(
    sample: Array,
    root: bool,
    projection: str,
    dimensions: int,
    dictionary: str,
    components: int,
    iterations: int,
    variance_floor: float,
    seed: int,
    threads: int,
) -> Background:
    if len(sample) < components:
        raise InputError(f"The training pages gave {len(sample)} descriptors, too few for {components} components.")
    if projection != "none" and dimensions > sample.shape[1]:
        raise InputError(too_many_dimensions(dimensions, sample.shape[1]))
    if root and sample.min() < 0:
        raise InputError("RootSIFT takes square roots, but these descriptors have negative entries. Set `root: false`.")
    # EM would blow up the last digits in which BLAS differs from one number of threads to another.
    with threadpool_limits(1):
        project = fit_projection(sample, root, 0 if projection == "none" else dimensions, projection == "whiten")
    x = np.vstack(list(thread_map(project, np.array_split(sample, 1 + len(sample) // 4096), threads)))
    if dictionary == "kmeans":
        return Background(project, fit_kmeans(x, components, seed, iterations, threads), hard=True)
    return Background(project, fit_ubm(x, components, seed, iterations, variance_floor, threads))


def page_statistics(descriptors: Iterable[Array], backgrounds: Sequence[Background]) -> list[Statistics]:
    """One pass over a page's blocks of descriptors serves all the backgrounds."""
    accumulators = [Accumulator(background.posteriors) for background in backgrounds]
    for block in descriptors:
        for background, accumulator in zip(backgrounds, accumulators, strict=True):
            accumulator.add(background.projection(block))
    return [accumulator.statistics() for accumulator in accumulators]
