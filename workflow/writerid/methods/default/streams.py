"""From writing to statistics. A stream is RootSIFT of one bin size on one picture of it, with its own PCA and UBM.

A page's statistics here have a row for each component: its sum of residuals (equation 20) in standard deviations,
then n_k.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from writerid.arrays import Array, prefixed, under
from writerid.background.background import Background, page_statistics
from writerid.encoding.encodings import residuals
from writerid.features.sift import describe
from writerid.methods.contours import Contours, soft_lengths
from writerid.methods.default.redrawing import Writing

MOST_POINTS = 40_000  # more of one page add nothing but time


@dataclass(frozen=True)
class Stream:
    background: Background
    redrawn: bool  # or as scanned, where the pen and the size of the writing still show
    bin_size: int

    def statistics(self, contours: Contours) -> Array:
        """Shape (K, D + 1)."""
        [sums] = page_statistics(descriptors_at(contours, self.bin_size), [self.background])
        ubm = self.background.ubm
        return np.column_stack([residuals(ubm, sums) / np.sqrt(ubm.variances), sums.counts])


def descriptors_at(contours: Contours, bin_size: int) -> Iterator[Array]:
    return describe(contours.picture, contours.points, bin_size, blur=0, window=1.5)


def contours_of(writing: Writing) -> dict[bool, Contours]:
    """Keyed by `Stream.redrawn`."""
    return {True: Contours.of(writing.redrawn, MOST_POINTS), False: Contours.of(writing.scanned, MOST_POINTS)}


def statistics_of_halves(streams: Sequence[Stream], writing: Writing) -> Array:
    """For each half of the writing, and all the streams' C components. Shape (2, C, D + 1)."""
    halves = {redrawn: contours.halves() for redrawn, contours in contours_of(writing).items()}
    both = [np.vstack([stream.statistics(halves[stream.redrawn][half]) for stream in streams]) for half in (0, 1)]
    return np.array(both, np.float32)


def supervectors(statistics: Array) -> Array:
    """Intra-normalised residuals, (..., C, D). A component counts the same however often the text calls on it."""
    return statistics[..., :-1] / soft_lengths(statistics[..., :-1])


def streams_arrays(streams: Sequence[Stream]) -> dict[str, Array]:
    arrays: dict[str, Array] = {}
    for number, stream in enumerate(streams):
        own = {"redrawn": stream.redrawn, "bin_size": stream.bin_size, **stream.background.arrays()}
        arrays |= prefixed(f"streams/{number}/", own)
    return arrays


def streams_of(arrays: Mapping[str, Array]) -> list[Stream]:
    streams: list[Stream] = []
    while own := under(f"streams/{len(streams)}/", arrays):
        streams.append(Stream(Background.of(own), bool(own["redrawn"]), int(own["bin_size"])))
    return streams
