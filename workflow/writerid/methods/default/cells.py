"""A page's statistics, tallied once in cells of a few letters. They add up, so any part of the page can be pooled."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from writerid.arrays import Array
from writerid.background.statistics import accumulate_runs
from writerid.methods.contours import STRIPE_WIDTH, Contours
from writerid.methods.default.redrawing import Writing
from writerid.methods.default.streams import Stream, contours_of, descriptors_at

SMALLEST = 2 * STRIPE_WIDTH, 48  # in redrawn pixels: a word, and half a line
MOST_CELLS, MOST_COLUMNS, MOST_ROWS = 300, 12, 100  # where a page would have more, its cells are larger


@dataclass(frozen=True)
class Cells:
    """Those with writing, out of a grid over the ink."""

    corner: Array  # x and y of the grid, in pixels of the ink
    size: Array  # of a cell, likewise
    places: Array  # (N, 2): column and row
    letters: Array  # (N,)
    statistics: Array  # (N, C, D + 1)
    halves: Array  # (2, C, D + 1), as from `statistics_of_halves`

    @staticmethod
    def of(streams: Sequence[Stream], writing: Writing) -> Cells:
        contours = contours_of(writing)
        corner, size = _grid(contours[True].points)
        numbers = {True: _numbers(contours[True].points, corner, size)}
        used, points = np.unique(numbers[True], return_counts=True)
        numbers[False] = _numbers(contours[False].points * writing.zoom, corner, size)
        cell_of = {redrawn: np.searchsorted(used, own).clip(max=len(used) - 1) for redrawn, own in numbers.items()}
        parts = [_tallied(stream, contours[stream.redrawn], cell_of[stream.redrawn], len(used)) for stream in streams]
        statistics, halves = (np.concatenate([part.sum(axis) for part in parts], axis=1) for axis in (1, 0))
        places, letters = np.column_stack(np.divmod(used, MOST_COLUMNS)[::-1]), writing.letters * points / points.sum()
        return Cells(corner / writing.zoom, size / writing.zoom, places, letters, statistics, halves)

    def nearest(self, among: Array) -> Array:
        """For each place of the grid, by row and column, the closest of these cells, as an index of `among`."""
        columns, rows = self.places.max(axis=0) + 1
        across = (np.arange(columns)[:, None] - self.places[among, 0]) * self.size[0]
        down = (np.arange(rows)[:, None] - self.places[among, 1]) * self.size[1]
        return (across**2 + down[:, None] ** 2).argmin(axis=2)


def _grid(points: Array) -> tuple[Array, Array]:
    corner = points.min(axis=0)
    size = np.maximum(SMALLEST, np.ptp(points, axis=0) // (MOST_COLUMNS, MOST_ROWS) + 1).astype(float)
    while len(np.unique(_numbers(points[::8], corner, size))) > MOST_CELLS:
        size *= 1.25, 1.08  # rows stay fine, since a hand mostly changes between lines
    return corner, size


def _numbers(points: Array, corner: Array, size: Array) -> Array:
    columns, rows = ((points - corner) / size).astype(np.int32).clip(0).T
    return rows * MOST_COLUMNS + columns.clip(max=MOST_COLUMNS - 1)


def _tallied(stream: Stream, contours: Contours, cell_of: Array, cells: int) -> Array:
    """Shape (cells, 2, K, D + 1): each cell's share of each half."""
    background, runs = stream.background, 2 * cell_of + contours.in_second_half
    blocks = map(background.projection, descriptors_at(contours, stream.bin_size))
    x = np.vstack([np.zeros((0, background.ubm.means.shape[1]), np.float32), *blocks])
    ends = np.bincount(runs, minlength=2 * cells).cumsum()
    counts, sums = accumulate_runs(background.posteriors, x[np.argsort(runs.astype(np.int16), kind="stable")], ends)
    sums -= counts[..., None] * background.ubm.means.astype(np.float32)
    sums /= np.sqrt(background.ubm.variances, dtype=np.float32)
    return np.dstack([sums, counts]).reshape(cells, 2, counts.shape[1], -1)
