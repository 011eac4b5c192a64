"""Where descriptors are taken (section 4.3): on the script's contours, or on a regular grid."""

import cv2
import numpy as np

from writerid import simd
from writerid.arrays import Array
from writerid.compiled import kernel
from writerid.features.sift import TILE_HEIGHT, TILE_WIDTH
from writerid.simd import LANES


def contour_points(binary: Array) -> Array:
    """Every pixel of Canny's edges, with the thresholds of the first author's later code. Shape (N, 2), as x and y."""
    return marked_points(cv2.Canny(binary, 50, 200))


def grid_points(shape: tuple[int, ...], step: int, margin: int) -> Array:
    mask = np.zeros(shape, np.uint8)
    mask[margin : shape[0] - margin : step, margin : shape[1] - margin : step] = 1
    return marked_points(mask)


def marked_points(mask: Array) -> Array:
    """The non-zero pixels of a uint8 mask, tile by tile, which is the quickest order for `sift.describe`."""
    points = np.empty((cv2.countNonZero(mask), 2), np.int32)
    _list_marked(np.ascontiguousarray(mask), points)
    return points


@kernel
def _list_marked(mask: Array, points: Array) -> None:
    height, width = mask.shape
    count = 0
    for top in range(0, height, TILE_HEIGHT):
        for left in range(0, width, TILE_WIDTH):
            right = min(left + TILE_WIDTH, width)
            ragged = right - (right - left) % LANES
            for y in range(top, min(top + TILE_HEIGHT, height)):
                for x in range(left, ragged, LANES):
                    marked = simd.lanes_above(simd.load(mask, y * width + x), 0)
                    while marked:
                        points[count, 0], points[count, 1] = x + simd.lowest_bit(marked), y
                        marked &= marked - 1
                        count += 1
                for x in range(ragged, right):
                    if mask[y, x]:
                        points[count, 0], points[count, 1] = x, y
                        count += 1
