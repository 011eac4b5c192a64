"""From writing to GMM statistics. A stream is RootSIFT of one bin size on one view, with its own PCA and UBM."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from writerid.arrays import Array
from writerid.background.gmm import Statistics
from writerid.background.model import Background, page_statistics
from writerid.encoding.encodings import residuals
from writerid.features.sampling import contour_points
from writerid.features.sift import TILE_WIDTH, describe
from writerid.hand.normalisation import Writing

MOST_POINTS = 40_000  # more of one page add nothing but time
SOFTNESS = 6.0  # a component's residual is shorter than this only if it got next to no descriptor


@dataclass(frozen=True)
class View:
    """A picture of the writing, and points on its contours."""

    picture: Array
    points: Array

    @staticmethod
    def of(picture: Array, at_most: int = MOST_POINTS) -> "View":
        points = contour_points(cv2.threshold(picture, 127, 255, cv2.THRESH_BINARY)[1])
        return View(picture, points[:: max(1, math.ceil(len(points) / at_most))])

    def halves(self) -> tuple["View", "View"]:
        """Alternate upright stripes, a few letters wide: two samples of one hand that hold different letters."""
        odd = self.points[:, 0] // TILE_WIDTH % 2 == 1
        return View(self.picture, self.points[~odd]), View(self.picture, self.points[odd])


def views(writing: Writing) -> dict[bool, View]:
    """Keyed by `Stream.redrawn`."""
    return {True: View.of(writing.redrawn), False: View.of(writing.scanned)}


@dataclass(frozen=True)
class Stream:
    background: Background
    redrawn: bool  # or as scanned, where the pen and the size of the writing still show
    bin_size: int
    blur: float = 0.0
    window: float = 1.5

    def descriptors(self, view: View) -> Iterator[Array]:
        return describe(view.picture, view.points, self.bin_size, self.blur, self.window)

    def statistics(self, view: View) -> Statistics:
        return page_statistics(self.descriptors(view), [self.background])[0]

    def tally(self, view: View) -> Array:
        """For each component, the sum of residuals in standard deviations (equation 20), then n_k. (K, D + 1)."""
        ubm, statistics = self.background.ubm, self.statistics(view)
        return np.column_stack([residuals(ubm, statistics) / np.sqrt(ubm.variances), statistics.counts])

    def shares(self, view: View, directions: Array) -> Array:
        """Each point's term in the products of the supervector with `directions`. (M, K, D) -> (M, points)."""
        ubm = self.background.ubm
        x = np.vstack([self.background.projection(block) for block in self.descriptors(view)])
        posteriors = ubm.posteriors(x)
        tally = np.column_stack([posteriors.T @ x, posteriors.sum(axis=0)])
        tally[:, :-1] = (tally[:, :-1] - tally[:, -1:] * ubm.means) / np.sqrt(ubm.variances)
        scaled = directions / np.sqrt(ubm.variances) / lengths(tally)
        return np.array([(posteriors * (x @ each.T - (each * ubm.means).sum(axis=1))).sum(axis=1) for each in scaled])


def tally_halves(streams: Sequence[Stream], writing: Writing) -> Array:
    """The tallies of all streams' C components, for each half of the writing. Shape (2, C, D + 1)."""
    halves = {redrawn: view.halves() for redrawn, view in views(writing).items()}
    tallies = [np.vstack([stream.tally(halves[stream.redrawn][half]) for stream in streams]) for half in (0, 1)]
    return np.array(tallies, np.float32)


def lengths(tallies: Array) -> Array:
    sums = tallies[..., :-1]
    return np.sqrt(np.einsum("...d,...d->...", sums, sums) + SOFTNESS**2)[..., None]


def supervectors(tallies: Array) -> Array:
    """Intra-normalised residuals, (..., C, D). A component counts the same however often the text calls on it."""
    return tallies[..., :-1] / lengths(tallies)
