"""Ruled lines, grids, boxes and the sheet's edges: thin marks that stay straight for longer than a hand does.

Each line is followed on its own, so the pitch is free and the paper may be skewed or gently bent.
"""

import cv2
import numpy as np

from writerid.arrays import Array
from writerid.kernels.compiled import kernel

_SEED_SPACING = 24
_STEEPEST = 0.4
_BEND = 2e-8
"""Variance that a line's slope gains with each pixel."""
_COVERED_COST, _GAP_COST = 0.2, 0.8
"""What a column costs where writing hides the line, or where it is missing. A column that shows it repays 1."""
_PATIENCE, _LONGEST_LOSS = 8, 0.2
"""The cost at which a line is given up: this plus its length so far, and at most this share of the shortest line."""
_SHORTEST_PENS, _SHORTEST_SHARE, _SHORTEST_PIXELS = 45, 0.1, 120
_THICKEST_PENS, _THICKEST_SHARE, _THICKEST_PIXELS = 2, 0.004, 6
"""A line's least length and greatest thickness: each the largest of three, in strokes, of the page, and in pixels."""
_UPRIGHT_SHARE = 0.6
_CENTRE_VARIANCE, _FIRST_SLOPE_VARIANCE = 0.3, 0.01
_SWELLING, _STRAYING = 1.2, 0.9
"""A line is seen where it is thicker by at most this factor and this many pixels, and so many pixels off its course."""
_RARE_GAPS, _RARELY_COVERED = 0.04, 0.12
_SEEN_IF_UNBROKEN, _SEEN_IF_UNCOVERED, _SEEN_IF_LONG = 0.3, 0.4, 0.6
"""Shares of a line's columns."""
_USUAL_TONE, _DARKER_FACTOR, _DARKER_STEP = 0.8, 1.15, 10
"""Ink is not the line's if it is this much darker than this quantile of it."""
_LEANS = 0.0, 0.6, -0.6, 1.2, -1.2
"""Of the strokes that may cross a line."""


def erase_ruling(mask: Array, darkness: Array, pen: float) -> Array:
    """The marks without straight lines. Strokes that cross a line stay whole."""
    shortest = max(_SHORTEST_PENS * pen, _SHORTEST_SHARE * max(mask.shape), _SHORTEST_PIXELS)
    thickest = int(max(_THICKEST_PENS * pen, _THICKEST_SHARE * max(mask.shape), _THICKEST_PIXELS))
    mask = mask.copy()
    across = _erase_lines(mask, darkness, shortest, thickest)
    if across:
        # A strip of squared paper is too low for long uprights.
        shortest = min(shortest, _UPRIGHT_SHARE * cv2.boundingRect(mask)[3])
    _erase_lines(mask.T, darkness.T, shortest, thickest)
    return mask


@kernel
def _erase_lines(mask: Array, darkness: Array, shortest: float, thickest: int) -> int:
    """Erases the near-horizontal lines in place and counts them."""
    height, width = mask.shape
    centres = np.empty(width)
    runs = np.zeros(width, np.int64)
    lines = 0
    for x in range(_SEED_SPACING // 2, width, _SEED_SPACING):
        for y in range(height):
            if not mask[y, x] or (y > 0 and mask[y - 1, x]):
                continue
            top, bottom = _run(mask, x, y, thickest)
            if bottom - top > thickest:
                continue
            centre, thickness = (top + bottom - 1) / 2, float(bottom - top)
            last, _ = _follow(mask, x, 1, centre, 0.0, _FIRST_SLOPE_VARIANCE, thickness, shortest, centres, runs)
            if last - x < _SEED_SPACING:
                continue
            # On the way back the slope is known, which carries the line through crowded writing.
            start = (x + last) // 2 if last - x > shortest else x
            slope = (centres[last] - centres[start]) / (last - start)
            doubt = 2.0 / (last - start) ** 2
            first, seen = _follow(mask, last, -1, centres[last], -slope, doubt, thickness, shortest, centres, runs)
            length = last - first + 1
            if length >= shortest and abs(slope) < _STEEPEST and _is_line(runs[first : last + 1], seen, shortest):
                _erase(mask, darkness, first, last, centres, runs)
                lines += 1
    return lines


@kernel
def _run(mask: Array, x: int, y: int, limit: int) -> tuple[int, int]:
    """The vertical run through (x, y), from its first row to one past its last, sought `limit` each way."""
    top, bottom = y, y + 1
    while top > max(0, y - limit) and mask[top - 1, x]:
        top -= 1
    while bottom < min(mask.shape[0], y + limit + 1) and mask[bottom, x]:
        bottom += 1
    return top, bottom


@kernel
def _follow(
    mask: Array,
    x: int,
    step: int,
    y: float,
    slope: float,
    slope_variance: float,
    thickness: float,
    shortest: float,
    centres: Array,
    runs: Array,
) -> tuple[int, int]:
    """Follows a line with a Kalman filter. Gives the last column that shows it, and how many do.

    Fills `centres`, and `runs` with the line's thickness where it is seen, 0 in a gap and -1 under writing.
    """
    height, width = mask.shape
    variance, covariance = _CENTRE_VARIANCE, 0.0
    debt, end, seen = 0.0, x, 0
    while 0 <= x < width and -1 < y < height and debt < min(_PATIENCE + seen, _LONGEST_LOSS * shortest):
        row = min(max(int(y + 0.5), 0), height - 1)
        if not mask[row, x]:
            row = min(max(row + (1 if y > row else -1), 0), height - 1)
        runs[x] = 0
        if mask[row, x]:
            top, bottom = _run(mask, x, row, int(1.3 * thickness) + 2)
            error = (top + bottom - 1) / 2 - y
            runs[x] = -1
            if (
                bottom - top <= _SWELLING * (thickness + 1)
                and abs(error) <= _STRAYING + 0.05 * thickness + variance**0.5
            ):
                runs[x] = bottom - top
                gain, slope_gain = variance / (variance + _CENTRE_VARIANCE), covariance / (variance + _CENTRE_VARIANCE)
                y, slope = y + gain * error, slope + slope_gain * error
                slope_variance -= slope_gain * covariance
                variance, covariance = variance * (1 - gain), covariance * (1 - gain)
                end, seen = x, seen + 1
                thickness += (bottom - top - thickness) / (seen + 1)
        debt = max(0.0, debt + (-1 if runs[x] > 0 else _COVERED_COST if runs[x] else _GAP_COST))
        centres[x] = y
        x, y = x + step, y + slope
        variance += 2 * covariance + slope_variance
        covariance += slope_variance
        slope_variance += _BEND
    return end, seen


@kernel
def _is_line(runs: Array, seen: int, shortest: float) -> bool:
    """Serifs and the joins of a neat script line up too, but with gaps and letters in turn."""
    gaps, covered = np.sum(runs == 0), np.sum(runs < 0)
    unbroken = gaps < _RARE_GAPS * len(runs) and seen > _SEEN_IF_UNBROKEN * len(runs)
    uncovered = covered < _RARELY_COVERED * len(runs) and seen > _SEEN_IF_UNCOVERED * len(runs)
    return unbroken or uncovered or (seen > _SEEN_IF_LONG * len(runs) and len(runs) > 2 * shortest)


@kernel
def _erase(mask: Array, darkness: Array, first: int, last: int, centres: Array, runs: Array) -> None:
    height, width = mask.shape
    shown = first + np.flatnonzero(runs[first : last + 1] > 0)
    half = np.mean(runs[shown]) / 2
    tones = np.zeros(len(shown))
    for i, column in enumerate(shown):
        row = min(max(int(centres[column] + 0.5), 0), height - 1)
        tones[i] = darkness[max(row - 1, 0) : row + 2, column].max()
    darker = _DARKER_FACTOR * np.sort(tones)[int(_USUAL_TONE * len(tones))] + _DARKER_STEP
    for x in range(first, last + 1):
        above, below = int(np.ceil(centres[x] - half - 0.3)) - 1, int(np.floor(centres[x] + half + 0.3)) + 1
        if runs[x] > 0:
            above, below = int(np.floor(centres[x] - half - 1.5)), int(np.ceil(centres[x] + half + 1.5))
        crossed = runs[max(x - 1, first) : min(x + 1, last) + 1].min() < 0
        for y in range(max(above + 1, 0), min(below, height)):
            if not mask[y, x] or darkness[y, x] > darker:
                continue
            if not crossed or above < 0 or below >= height:
                mask[y, x] = 0
                continue
            # A stroke that rests on the line keeps the nearer half, if its ink can't be told from the line's.
            side = above if y < centres[x] else below
            kept = runs[x] < 0 and mask[side, x] > 0 and darkness[side, x] <= darker
            for lean in _LEANS:
                up, down = x + round(lean * (y - above)), x - round(lean * (below - y))
                kept |= min(up, down) >= 0 and max(up, down) < width and mask[above, up] > 0 and mask[below, down] > 0
            if not kept:
                mask[y, x] = 0
