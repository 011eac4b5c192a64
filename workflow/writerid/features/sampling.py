"""Where descriptors are taken (section 4.3): on the script's contours, or on a regular grid.

Points are int32 of shape (N, 2), as x and y. They come patch by patch, the quickest order for `sift.describe`.
"""

import math

import cv2
import numpy as np

from writerid.arrays import Array
from writerid.kernels import simd
from writerid.kernels.compiled import inlined, kernel
from writerid.kernels.simd import LANES, absolute, lanes_above, load, store

# The order decides which points a subsample keeps. So these change results, unlike the kernel's own tiles.
PATCH_WIDTH, PATCH_HEIGHT = 96, 64
TAN_22_5, TAN_67_5 = math.tan(math.pi / 8), math.tan(3 * math.pi / 8)


def contour_points(binary: Array) -> Array:
    """The pixels of OpenCV's Canny(50, 200) on a page of 0 and 255, as in the first author's later code.

    There every gradient passes both thresholds, so only the suppression of non-maxima is left to do.
    """
    height, width = binary.shape
    padded = cv2.copyMakeBorder(np.asarray(binary, np.uint8), 1, 1, 1, 1 + -width % LANES, cv2.BORDER_REPLICATE)
    bits = np.empty((height, simd.round_up(width) // LANES), np.uint16)
    _mark_edges(padded, width, simd.aligned_zeros(3, 3, simd.round_up(width) + 2 * LANES), bits)
    return _points_of(bits)


def grid_points(shape: tuple[int, ...], step: int, margin: int) -> Array:
    mask = np.zeros(shape, bool)
    mask[margin : max(shape[0] - margin, 0) : step, margin : max(shape[1] - margin, 0) : step] = True
    return marked_points(mask)


def marked_points(mask: Array) -> Array:
    whole_words = np.pad(mask, ((0, 0), (0, -mask.shape[1] % LANES)))
    return _points_of(np.packbits(whole_words, axis=1, bitorder="little").view("<u2"))


def _points_of(bits: Array) -> Array:
    points = np.empty((int(np.bitwise_count(bits).sum()), 2), np.int32)
    _list_points(bits, points)
    return points


@inlined
def _sobel(padded: Array, y: int, width: int, rows: Array) -> None:
    """Row y's gradient lengths, dx and dy, into its turn of three slots. Beyond the page the lengths are 0."""
    stride, size = padded.shape[1], rows.shape[2]
    for x in range(0, width, LANES):
        dx = dy = simd.splat(0)
        if y < len(padded) - 2:
            at = (y + 1) * stride + x + 1
            falling = load(padded, at + stride + 1) - load(padded, at - stride - 1)
            rising = load(padded, at - stride + 1) - load(padded, at + stride - 1)
            dx = falling + rising + (load(padded, at + 1) - load(padded, at - 1)) * 2
            dy = falling - rising + (load(padded, at + stride) - load(padded, at - stride)) * 2
        slot = y % 3 * 3 * size + LANES + x
        store(rows, slot, absolute(dx) + absolute(dy))
        store(rows, slot + size, dx)
        store(rows, slot + 2 * size, dy)
    store(rows, y % 3 * 3 * size + LANES + width, 0)


@kernel
def _mark_edges(padded: Array, width: int, rows: Array, bits: Array) -> None:
    """Set a pixel's bit where its gradient is longer than at both neighbours along the gradient."""
    size = rows.shape[2]
    _sobel(padded, 0, width, rows)
    for y in range(len(bits)):
        _sobel(padded, y + 1, width, rows)
        above, here, below = (y + 2) % 3 * 3 * size, y % 3 * 3 * size, (y + 1) % 3 * 3 * size
        for word in range(bits.shape[1]):
            x = LANES + word * LANES
            length = load(rows, here + x)
            if not lanes_above(length, 0):
                bits[y, word] = 0
                continue
            dx, dy = load(rows, here + size + x), load(rows, here + 2 * size + x)
            rising = simd.maximum(load(rows, above + x + 1), load(rows, below + x - 1))
            falling = simd.maximum(load(rows, above + x - 1), load(rows, below + x + 1))
            # Less 1, so that the first of two equal neighbours wins.
            across = simd.maximum(load(rows, here + x - 1), load(rows, here + x + 1) - 1)
            down = simd.maximum(load(rows, above + x), load(rows, below + x) - 1)
            rival = simd.where_less(dx * dy, 0, rising, falling)
            rival = simd.where_less(absolute(dy), absolute(dx) * TAN_22_5, across, rival)
            rival = simd.where_less(absolute(dx) * TAN_67_5, absolute(dy), down, rival)
            bits[y, word] = lanes_above(length, rival)


@kernel
def _list_points(bits: Array, points: Array) -> None:
    height, words = bits.shape
    count = 0
    for top in range(0, height, PATCH_HEIGHT):
        for first in range(0, words, PATCH_WIDTH // LANES):
            for y in range(top, min(top + PATCH_HEIGHT, height)):
                for word in range(first, min(first + PATCH_WIDTH // LANES, words)):
                    marked = np.int64(bits[y, word])
                    while marked:
                        points[count, 0], points[count, 1] = word * LANES + simd.lowest_bit(marked), y
                        marked &= marked - 1
                        count += 1
