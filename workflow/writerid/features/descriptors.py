"""A binary page's local descriptors under one sampling, and a random sample of many pages'."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from writerid.arrays import Array
from writerid.features import sift, vlfeat
from writerid.features.sampling import contour_points, grid_points
from writerid.parallel import thread_map

type Sampler[Given] = Callable[[Given, int, np.random.Generator], Array]  # from a page and its quota


@dataclass(frozen=True)
class Extractor:
    """A row of the config's `samplings`, with the back end that computes it."""

    kind: str
    bins: Sequence[int]
    step: int
    blur: float
    window: float
    min_contrast: float
    first_octave: int
    backend: str = "kernel"

    def points(self, binary: Array) -> Array:
        if self.kind == "contour":
            return contour_points(binary)[:: self.step]
        # As in VLFeat's PHOW, all bin sizes share the centres at which the largest fits.
        return grid_points(binary.shape, self.step, 3 * max(self.bins) // 2)

    def describe(self, binary: Array, points: Array) -> Iterator[Array]:
        describe = sift.describe if self.backend == "kernel" else vlfeat.describe
        for bin_size in self.bins:
            yield from describe(binary, points, bin_size, self.blur, self.window, self.min_contrast)

    def blocks(self, binary: Array) -> Iterator[Array]:
        if self.kind == "keypoint":
            yield vlfeat.describe_keypoints(binary, self.first_octave, self.min_contrast)
        else:
            yield from self.describe(binary, self.points(binary))

    def sample(self, binary: Array, quota: int, random: np.random.Generator) -> Array:
        if self.kind == "contour":  # no need to describe the other points
            blocks = self.describe(binary, some_rows(self.points(binary), quota, random))
        else:
            blocks = self.blocks(binary)
        return some_rows(np.vstack([np.empty((0, sift.DIMENSIONS), np.float32), *blocks]), quota, random)


def some_rows(rows: Array, quota: int, random: np.random.Generator) -> Array:
    return rows[np.sort(random.choice(len(rows), min(quota, len(rows)), replace=False))]


def sample_evenly[Given](
    sample: Sampler[Given], pages: Sequence[Given], count: int, seed: int, threads: int
) -> list[Array]:
    """Each page's share of up to `count` descriptors (section 4.2)."""
    quotas = np.diff(np.linspace(0, count, len(pages) + 1).astype(int))
    randoms = (np.random.default_rng([seed, row]) for row in range(len(pages)))
    return list(thread_map(lambda given: sample(*given), zip(pages, quotas, randoms, strict=True), threads))
