"""A page's connected marks and their measurements."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from writerid.arrays import Array
from writerid.kernels.compiled import inlined, kernel


@dataclass(frozen=True)
class Marks:
    """Every array but `labels` has an entry for each mark. Mark i has the label i + 1."""

    labels: Array
    left: Array
    top: Array
    right: Array
    bottom: Array
    """Like `right`, one past the last pixel."""
    area: Array
    outline: Array
    """Pixel edges between the mark and the paper."""
    peak: Array
    """The greatest darkness."""
    rise: Array
    """The darkness gained over three pixels across the outline, summed along it."""

    @cached_property
    def boxes(self) -> Array:
        return np.stack([self.left, self.top, self.right, self.bottom], 1)

    @property
    def width(self) -> Array:
        return self.right - self.left

    @property
    def height(self) -> Array:
        return self.bottom - self.top

    @property
    def thickness(self) -> Array:
        # Pixel edges overstate a curve's length by 4 / pi.
        return 8 / np.pi * self.area / self.outline

    def pen(self, chosen: Array) -> float:
        """The usual stroke width among the chosen marks. Neither many specks nor one blot can shift it."""
        if not chosen.any():
            return 1.0
        thickness = self.thickness[chosen]
        weights = np.minimum(self.area[chosen], 20 * np.maximum(self.width, self.height)[chosen])
        return float(np.quantile(thickness, 0.5, weights=weights, method="inverted_cdf"))

    def draw(self, chosen: Array) -> Array:
        """255 on the chosen marks."""
        return _paint(self.labels, np.concatenate([[0], chosen * 255]).astype(np.uint8))

    def share_within(self, region: Array, cell: int) -> Array:
        """How much of each mark lies in `region`, which has an entry for each `cell` by `cell` pixels."""
        bins = len(self.area) + 1
        if not region.any():
            return np.zeros(bins - 1)
        return _count_within(self.labels, region, cell, bins)[1:] / self.area


def find_marks(mask: Array, darkness: Array) -> Marks:
    count, labels = cv2.connectedComponents(mask)
    return Marks(labels, *_measure(labels, darkness, count - 1).T)


@kernel
def _measure(labels: Array, darkness: Array, count: int) -> Array:
    height, width = labels.shape
    table = np.zeros((count, 8), np.int64)
    table[:, 0], table[:, 1] = width, height
    for y in range(height):
        row = labels[y]
        for x in range(width):
            if row[x]:
                mark = row[x] - 1
                table[mark, 0] = min(table[mark, 0], x)
                table[mark, 1] = min(table[mark, 1], y)
                table[mark, 2] = max(table[mark, 2], x + 1)
                table[mark, 3] = y + 1
                table[mark, 4] += 1
                table[mark, 6] = max(table[mark, 6], darkness[y, x])
                # Every edge on the left or on top has a partner on the far side.
                if x == 0 or row[x - 1] == 0:
                    table[mark, 5] += 2
                    table[mark, 7] += 2 * _rise(darkness[y], x)
                if y == 0 or labels[y - 1, x] == 0:
                    table[mark, 5] += 2
                    table[mark, 7] += 2 * _rise(darkness[:, x], y)
    return table


@inlined
def _rise(line: Array, edge: int) -> int:
    inside = max(line[edge], line[min(edge + 1, len(line) - 1)])
    return int(inside) - (int(min(line[edge - 1], line[edge - 2])) if edge > 1 else 0)


@kernel
def _paint(labels: Array, tones: Array) -> Array:
    image = np.empty(labels.shape, np.uint8)
    for y in range(labels.shape[0]):
        for x in range(labels.shape[1]):
            image[y, x] = tones[np.uint32(labels[y, x])]
    return image


@kernel
def _count_within(labels: Array, region: Array, cell: int, bins: int) -> Array:
    counts = np.zeros(bins, np.int64)
    for row, column in np.argwhere(region):
        for y in range(row * cell, min((row + 1) * cell, labels.shape[0])):
            for x in range(column * cell, min((column + 1) * cell, labels.shape[1])):
                counts[labels[y, x]] += 1
    return counts
