"""VLFeat's fast dense SIFT, computed only around the points that are asked for.

The page is cut into tiles. For a tile with points, the kernel blurs the pixels, splits each gradient over 8
interleaved orientation planes, and pools these with a triangular filter one bin wide. A descriptor is then 4 x 4
look-ups. Its first cell is centred 3 * bin_size // 2 pixels above and left of the point.
"""

import math
import threading
from collections.abc import Iterator
from functools import cache

import cv2
import numpy as np

from writerid.arrays import Array
from writerid.kernels import simd
from writerid.kernels.compiled import inlined, kernel
from writerid.kernels.simd import LANES, load, multiply_add, store

DIMENSIONS = 128
ORIENTATIONS = 8
CELLS = 4
BLOCK = 1056  # descriptors at a time: they stay in the processor's cache
TILE_WIDTH, TILE_HEIGHT = 96, 64
RUN = 4 * LANES  # floats that one step of a filter covers
PAPER = 255
CLAMP = 0.2  # Lowe's limit on a normalised entry
CEILING = 255 / 512  # VLFeat's wrappers scale by 512 and cut off at a byte's range

_scratch = threading.local()


@cache
def blur_taps(sigma: float) -> Array:
    offsets = np.arange(-round(4 * sigma), round(4 * sigma) + 1)
    taps = np.exp(-0.5 * (offsets / max(sigma, 1e-3)) ** 2)
    return (taps / taps.sum()).astype(np.float32)


@cache
def cell_weights(bin_size: int, window: float) -> Array:
    """The flat window: each cell gets the mean of a Gaussian of `window` bins over its pixels. Shape (128,)."""
    centres = bin_size * (np.arange(CELLS) - (CELLS - 1) / 2)
    distances = np.arange(1 - bin_size, bin_size) - centres[:, None]
    means = np.exp(-0.5 * (distances / (bin_size * window)) ** 2).mean(axis=1)
    return np.repeat(np.outer(means, means).ravel(), ORIENTATIONS).astype(np.float32)


def reach(bin_size: int, sigma: float) -> int:
    """No pixel further from a point than this affects its descriptor."""
    return 3 * bin_size + round(4 * sigma) + 2


def describe(
    page: Array, points: Array, bin_size: int, blur: float = 1 / 6, window: float = 1.5, min_contrast: float = 0
) -> Iterator[Array]:
    """Upright SIFT of a uint8 page, in float32 blocks of shape (n, 128). Beyond its edges the page is white.

    `points` is (N, 2), as x and y. Descriptors keep that order, and come fastest in the order of
    sampling.py. `blur` and `window` are in bins. Descriptors below `min_contrast` are left out.
    """
    points = np.ascontiguousarray(points, np.int32)
    if not len(points):
        return
    if page.dtype != np.uint8 or page.ndim != 2:
        raise ValueError(f"Expected a grey uint8 page, got {page.dtype} of shape {page.shape}")
    if points.min() < 0 or points[:, 0].max() >= page.shape[1] or points[:, 1].max() >= page.shape[0]:
        raise ValueError(f"Points lie outside the page of shape {page.shape}")
    margin = reach(bin_size, blur * bin_size)
    padded = cv2.copyMakeBorder(page, margin, margin, margin, margin + 3 * RUN, cv2.BORDER_CONSTANT, value=PAPER)
    triangle = (bin_size - np.abs(np.arange(1 - bin_size, bin_size))).astype(np.float32)
    filters = blur_taps(blur * bin_size), triangle, cell_weights(bin_size, window)
    min_mass = min_contrast * PAPER * (bin_size * (3 * bin_size + 1)) ** 2
    for start in range(0, len(points), BLOCK):
        corners = points[start : start + BLOCK] + np.int32(margin - 3 * bin_size // 2)
        out = simd.aligned_empty(len(corners), DIMENSIONS)
        yield out[: _describe(padded, corners, bin_size, *filters, min_mass, *_buffers(margin), out)]


def _buffers(margin: int) -> tuple[Array, Array, Array]:
    """This thread's working memory. Fresh memory would cost a page fault every 4 kB."""
    if getattr(_scratch, "margin", 0) < margin:
        height, width = TILE_HEIGHT + 2 * margin, simd.round_up(TILE_WIDTH + 2 * margin) + 2 * RUN
        shapes = (height, width), (3 + ORIENTATIONS, width), (2, height * width * ORIENTATIONS)
        _scratch.margin, _scratch.buffers = margin, tuple(simd.aligned_zeros(*shape) for shape in shapes)
    return _scratch.buffers


@inlined
def _filter(source: Array, start: int, step: int, taps: Array, out: Array, out_start: int, length: int) -> None:
    """out[i] is the sum of taps[t] * source[i + t * step], for whole runs of i."""
    for i in range(0, length, RUN):
        a = b = c = d = simd.splat(0)
        for t in range(len(taps)):
            tap, at = simd.splat(taps[t]), start + i + t * step
            a = multiply_add(tap, load(source, at), a)
            b = multiply_add(tap, load(source, at + LANES), b)
            c = multiply_add(tap, load(source, at + 2 * LANES), c)
            d = multiply_add(tap, load(source, at + 3 * LANES), d)
        store(out, out_start + i, a)
        store(out, out_start + i + LANES, b)
        store(out, out_start + i + 2 * LANES, c)
        store(out, out_start + i + 3 * LANES, d)


@inlined
def _orient(blurred: Array, start: int, width: int, rows: Array) -> None:
    """One row's gradients, each shared between its two nearest orientations, into rows[3:]."""
    stride = blurred.shape[1]
    for x in range(0, width, LANES):
        dx = (load(blurred, start + x + 1) - load(blurred, start + x - 1)) * 0.5
        dy = (load(blurred, start + x + stride) - load(blurred, start + x - stride)) * 0.5
        # VLFeat's cubic approximation of atan2
        height = simd.absolute(dy) + 1.2e-7
        ratio = simd.where_less(dx, 0, dx + height, dx - height) / (simd.absolute(dx) + height)
        angle = simd.where_less(dx, 0, 3 * math.pi / 4, math.pi / 4) + (ratio * ratio * 0.1821 - 0.9675) * ratio
        angle = simd.absolute(angle) * (ORIENTATIONS / (2 * math.pi))
        store(rows, stride + x, simd.where_less(dy, 0, ORIENTATIONS - angle, angle))
        store(rows, 2 * stride + x, simd.square_root(multiply_add(dx, dx, dy * dy)))
    orientations = load(_ORIENTATION_OF_LANE, 0)
    for x in range(0, width, 2):
        distance = simd.absolute(simd.load_spread(rows, stride + x) - orientations)
        share = simd.maximum(simd.absolute(distance - ORIENTATIONS / 2) - (ORIENTATIONS / 2 - 1), 0)
        store(rows, 3 * stride + x * ORIENTATIONS, share * simd.load_spread(rows, 2 * stride + x))


_ORIENTATION_OF_LANE = np.arange(LANES, dtype=np.float32) % ORIENTATIONS


@inlined
def _pool(
    page: Array,
    left: int,
    top: int,
    width: int,
    height: int,
    blur: Array,
    triangle: Array,
    blurred: Array,
    rows: Array,
    planes: Array,
) -> int:
    """The orientation histogram of a cell at each pixel of a rectangle, into planes[1]. Returns their row length."""
    halo, radius, stride = len(triangle) // 2, len(blur) // 2, blurred.shape[1]
    length = -(-width * ORIENTATIONS // RUN) * RUN
    corner = (top - halo - 1 - radius) * page.shape[1] + left - halo - 1 - radius
    for y in range(height + 2 * halo + 2):
        _filter(page, corner + y * page.shape[1], page.shape[1], blur, rows, 0, width + 2 * (halo + 1 + radius))
        _filter(rows, 0, 1, blur, blurred, y * stride, width + 2 * (halo + 1))
    for y in range(height + 2 * halo):
        _orient(blurred, (y + 1) * stride + 1, width + 2 * halo, rows)
        _filter(rows, 3 * stride, ORIENTATIONS, triangle, planes, y * length, length)
        if y >= 2 * halo:
            done = (y - 2 * halo) * length
            _filter(planes, done, length, triangle, planes, planes.shape[1] + done, length)
    return length


@inlined
def _gather(planes: Array, start: int, down: int, across: int, weights: Array, out: Array, row: int) -> float:
    """One descriptor: weighted, normalised, clamped and normalised again. Returns its mass before all that."""
    first = row * DIMENSIONS
    mass = energy = simd.splat(0)
    for i in range(DIMENSIONS // LANES):
        at = start + i // 2 * down + i % 2 * 2 * across
        cells = simd.load_halves(planes, at, at + across) * load(weights, i * LANES)
        mass, energy = mass + cells, multiply_add(cells, cells, energy)
        store(out, first + i * LANES, cells)
    limit = simd.splat(np.float32(CLAMP) * np.sqrt(simd.lane_sum(energy)))
    energy = simd.splat(0)
    for i in range(first, first + DIMENSIONS, LANES):
        cells = simd.minimum(load(out, i), limit)
        energy = multiply_add(cells, cells, energy)
    scale = simd.splat(np.float32(1) / (np.sqrt(simd.lane_sum(energy)) + np.float32(1e-7)))
    for i in range(first, first + DIMENSIONS, LANES):
        store(out, i, simd.minimum(simd.minimum(load(out, i), limit) * scale, CEILING))
    return simd.lane_sum(mass)


@kernel
def _describe(
    page: Array,
    corners: Array,
    bin_size: int,
    blur: Array,
    triangle: Array,
    weights: Array,
    min_mass: float,
    blurred: Array,
    rows: Array,
    planes: Array,
    out: Array,
) -> int:
    """`corners` are the centres of the descriptors' first cells. Returns how many rows of `out` were filled."""
    filled = first = 0
    while first < len(corners):
        # Take points for as long as they fit in one tile.
        left = right = corners[first, 0]
        top = bottom = corners[first, 1]
        last = first + 1
        while last < len(corners):
            x, y = corners[last, 0], corners[last, 1]
            if max(right, x) - min(left, x) >= TILE_WIDTH or max(bottom, y) - min(top, y) >= TILE_HEIGHT:
                break
            left, right, top, bottom = min(left, x), max(right, x), min(top, y), max(bottom, y)
            last += 1
        span = (CELLS - 1) * bin_size + 1
        length = _pool(page, left, top, right - left + span, bottom - top + span, blur, triangle, blurred, rows, planes)
        for i in range(first, last):
            start = planes.shape[1] + (corners[i, 1] - top) * length + (corners[i, 0] - left) * ORIENTATIONS
            mass = _gather(planes, start, bin_size * length, bin_size * ORIENTATIONS, weights, out, filled)
            filled += mass >= min_mass
        first = last
    return filled
