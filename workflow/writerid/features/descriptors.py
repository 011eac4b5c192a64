"""A listed page's local descriptors under one sampling, and a random sample of a data set's."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from writerid.arrays import Array
from writerid.datasets.listing import ListedPage, never_skipped
from writerid.errors import InputError
from writerid.features import sift, vlfeat
from writerid.features.sampling import contour_points, grid_points
from writerid.ink.otsu import binarise
from writerid.parallel import thread_map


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
    backend: str

    def points(self, binary: Array) -> Array:
        if self.kind == "contour":
            return contour_points(binary)[:: self.step]
        # As in VLFeat's PHOW, all bin sizes share the centres at which the largest fits.
        return grid_points(binary.shape, self.step, 3 * max(self.bins) // 2)

    def describe(self, binary: Array, points: Array) -> Iterator[Array]:
        describe = sift.describe if self.backend == "kernel" else vlfeat.describe
        for bin_size in self.bins:
            yield from describe(binary, points, bin_size, self.blur, self.window, self.min_contrast)

    def blocks(self, page: ListedPage) -> Iterator[Array]:
        if page.holds_descriptors:
            yield own_descriptors(page.path)
            return
        binary = binarise(page.read().grey)
        if self.kind == "keypoint":
            yield vlfeat.describe_keypoints(binary, self.first_octave)
        else:
            yield from self.describe(binary, self.points(binary))

    def sample(self, page: ListedPage, quota: int, random: np.random.Generator) -> Array:
        def some(rows: Array) -> Array:
            return rows[np.sort(random.choice(len(rows), min(quota, len(rows)), replace=False))]

        if self.kind == "contour" and not page.holds_descriptors:  # no need to describe the other points
            binary = binarise(page.read().grey)
            blocks = list(self.describe(binary, some(self.points(binary))))
        else:
            blocks = list(self.blocks(page))
        return some(np.vstack(blocks or [np.empty((0, sift.DIMENSIONS), np.float32)]))


def own_descriptors(path: str) -> Array:
    with never_skipped(path):
        try:
            descriptors = np.load(path, allow_pickle=False)
        except (ValueError, EOFError) as error:
            raise InputError(f"it is not a plain numpy array ({error})") from error
        if descriptors.ndim != 2 or descriptors.dtype.kind not in "buif" or not np.isfinite(descriptors).all():
            raise InputError(
                f"it must hold a row of finite numbers for each descriptor, and has shape {descriptors.shape}"
            )
    return descriptors.astype(np.float32)


def sample_descriptors(pages: Sequence[ListedPage], extractor: Extractor, count: int, seed: int, threads: int) -> Array:
    """Up to `count` descriptors, equally many from each page (section 4.2)."""
    cv2.setNumThreads(1)
    quotas = np.diff(np.linspace(0, count, len(pages) + 1).astype(int))

    def sample(row: int) -> Array:
        return extractor.sample(pages[row], quotas[row], np.random.default_rng([seed, row]))

    samples = list(thread_map(sample, range(len(pages)), threads))
    for page, descriptors in zip(pages, samples, strict=True):
        with never_skipped(page.path):
            if descriptors.shape[1] != samples[0].shape[1]:
                raise InputError(f"its descriptors have {descriptors.shape[1]} dimensions, not {samples[0].shape[1]}")
    return np.vstack(samples)
