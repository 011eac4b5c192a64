"""Landmarks of a page's ink, by which its crops and rescans are known. They say nothing of the hand.

A landmark is a blob or a saddle of the blurred ink, an extremum of the Hessian's determinant over place and scale. Its
bits compare the ink at pairs of places around it, as in BRIEF. So coarse a view survives another resolution and pen.
"""

from collections.abc import Sequence

import cv2
import numpy as np

from writerid.arrays import Array

LANDMARK = np.dtype([("bits", "<u8"), ("x", "<f2"), ("y", "<f2")])
MOST_LANDMARKS = 2048  # there are one or two for each letter
GAP = 4.0  # between neighbouring strokes, in the pixels of the reduced page, which are the units below
USUAL_GAPS = np.linspace(0.2, 0.6, 9)  # quantiles: the shortest are within a ragged stroke, the longest between words
MEASURED_ROWS = 300
LONGEST_SIDE = 1024  # float16 keeps places within it to a quarter of a pixel
BLURS = 1.3 * 1.3 ** np.arange(5)
CELL = 6 * int(GAP)
FAINTEST = 0.02  # a landmark's strength, as a share of the strongest's
REACH = (4.4, 3.0)  # of the bits' places along and across the line, in blurs
CLEAR_STEP = 0.5  # grey levels, so that blank paper gives steady bits
# Two places for each bit, evenly spread. A random generator's might change with numpy.
PLACES = (np.arange(1, 65)[:, None] * np.sqrt([2, 3, 5, 7]) % 1 * 2 - 1).reshape(128, 2)


def no_landmarks() -> Array:
    return np.zeros(0, LANDMARK)


def joined(pages: Sequence[Array]) -> dict[str, Array]:
    """Many pages' landmarks as two arrays, to be stored."""
    return {"landmarks": np.concatenate([no_landmarks(), *pages]), "counts": np.array([len(p) for p in pages], int)}


def parted(landmarks: Array, counts: Array) -> list[Array]:
    """The reverse of `joined`."""
    return np.split(landmarks, np.cumsum(counts))[:-1]


def find_landmarks(binary: Array) -> Array:
    """Those of a binary page, the most useful first. There are none if it has next to no ink."""
    page = _reduced(binary)
    if page is None:
        return no_landmarks()
    blurred = np.stack([cv2.GaussianBlur(page, (0, 0), blur, borderType=cv2.BORDER_CONSTANT) for blur in BLURS])
    strength = np.stack([_strength(each, blur) for each, blur in zip(blurred, BLURS, strict=True)])
    peaks = _peaks(strength)
    level, y, x = (peaks[axis] + _offsets(strength, peaks, axis) for axis in range(3))
    blur = BLURS[0] * (BLURS[1] / BLURS[0]) ** level
    around = [
        (centre[:, None] + reach * blur[:, None] * places).round().astype(int).clip(0, side - 1)
        for centre, reach, places, side in zip((x, y), REACH, PLACES.T, page.shape[::-1], strict=True)
    ]
    ink = blurred[peaks[0, :, None] - 1, around[1], around[0]]
    bits = np.packbits(ink[:, ::2] > ink[:, 1::2] + CLEAR_STEP, axis=1)
    landmarks = np.zeros(len(x), LANDMARK)
    landmarks["bits"], landmarks["x"], landmarks["y"] = np.ascontiguousarray(bits).view("<u8")[:, 0], x, y
    return landmarks


def _reduced(binary: Array) -> Array | None:
    """The ink's box with a margin, at a size that depends on the writing and not on the scan."""
    ink = cv2.bitwise_not(binary)
    left, top, width, height = cv2.boundingRect(ink)
    if not width:
        return None
    ink = ink[top : top + height, left : left + width]
    rows, edges = np.nonzero(np.diff(ink[:: 1 + height // MEASURED_ROWS] > 127, prepend=False, append=False))
    gaps = np.diff(edges[::2] + edges[1::2])[np.diff(rows[::2]) == 0] / 2
    if not len(gaps):
        return None
    usual = np.exp(np.log(np.quantile(gaps, USUAL_GAPS)).mean())
    zoom = min(GAP / usual, LONGEST_SIDE / max(ink.shape), 1)
    while zoom < 0.5 and min(ink.shape) > 1:  # halving is far quicker than any other factor
        ink, zoom = cv2.resize(ink, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), 2 * zoom
    if min(ink.shape) * zoom < 1:
        return None
    page = cv2.resize(ink, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    return np.pad(page, round(GAP)).astype(np.float32)


def _strength(blurred: Array, blur: float) -> Array:
    xx, yy, xy = (cv2.Sobel(blurred, cv2.CV_32F, *orders, scale=blur**2) for orders in ((2, 0), (0, 2), (1, 1)))
    return np.abs(xx * yy - xy * xy)


def _peaks(strength: Array) -> Array:
    """Level, row and column of the strongest local maxima, as (3, N)."""
    highest = np.stack([cv2.dilate(each, np.ones((3, 3), np.uint8)) for each in strength])
    is_peak = np.zeros(strength.shape, bool)
    is_peak[1:-1] = strength[1:-1] >= np.maximum(np.maximum(highest[:-2], highest[2:]), highest[1:-1])
    is_peak[:, [0, -1]] = is_peak[:, :, [0, -1]] = False
    found = np.flatnonzero(is_peak & (strength > FAINTEST * strength.max()))
    peaks = np.array(np.unravel_index(found[np.argsort(-strength.ravel()[found], kind="stable")], strength.shape))
    # Each cell's strongest, then each cell's second, and so on: a crop may come from any part of the page.
    cells = peaks[1] // CELL * strength.shape[2] + peaks[2] // CELL
    by_cell = np.argsort(cells, kind="stable")
    ranks = np.empty_like(cells)
    ranks[by_cell] = np.arange(len(cells)) - np.searchsorted(cells[by_cell], cells[by_cell])
    return peaks[:, np.argsort(ranks, kind="stable")[:MOST_LANDMARKS]]


def _offsets(strength: Array, peaks: Array, axis: int) -> Array:
    """To the top of the parabola through each peak and its two neighbours."""
    step = np.eye(3, dtype=int)[axis, :, None]
    before, at, after = (strength[tuple(peaks + side * step)] for side in (-1, 0, 1))
    return (after - before) / np.maximum(2 * (2 * at - before - after), 1e-9)
