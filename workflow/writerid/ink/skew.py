"""The slope of the lines of writing, and its removal."""

import cv2
import numpy as np

from writerid.arrays import Array

_STEEPEST = 20.0
_LEVEL = 0.75
"""Degrees that are left alone: turning a page roughens its contours."""
_SHORTEST_LINE = 80
"""In stroke widths. The slope of a word or two says more about its letters than about the sheet."""
_POINTS = 5000
_MARGIN = 16
_LINE_FILTER = np.pad(np.hanning(7) / 3, 17) - np.hanning(41) / 20


def measure_skew(mask: Array, pen: float) -> float:
    """Degrees by which the lines rise to the right: the direction along which the ink piles up most sharply."""
    step = max(1, round((cv2.countNonZero(mask) / _POINTS) ** 0.5))
    y, x = (step * axis.astype(np.float32) for axis in np.nonzero(mask[::step, ::step]))
    if len(x) == 0 or np.ptp(x) < _SHORTEST_LINE * pen:
        return 0.0
    # Without the jitter the sampling grid's own rows would pile up at zero degrees.
    y += step * np.random.default_rng(0).random(len(y), np.float32)
    band = max(1.5 * pen, float(np.ptp(x)) / 300)

    def sharpness(degrees: float) -> float:
        across = (y * np.cos(np.radians(degrees)) + x * np.sin(np.radians(degrees))) / band
        profile = np.bincount((2 * (across - across.min())).astype(np.intp)).astype(np.float64)
        # Band-passed, so that the block's outline does not count.
        return float(np.square(np.convolve(profile, _LINE_FILTER)).sum())

    coarse = np.arange(-_STEEPEST, _STEEPEST + 0.5, 1.0)
    scores = np.array([sharpness(degrees) for degrees in coarse])
    if scores.max() < 1.5 * np.median(scores):
        return 0.0
    return float(max(coarse[scores.argmax()] + np.arange(-0.75, 0.8, 0.25), key=sharpness))


def level(mask: Array, degrees: float) -> tuple[Array, Array]:
    """The marks with level lines, and the (2, 3) map from the result back to `mask`."""
    if abs(degrees) <= _LEVEL:
        return mask, np.eye(2, 3)
    left, top, width, height = cv2.boundingRect(mask)
    turn = cv2.getRotationMatrix2D((0, 0), -degrees, 1)
    corners = (np.array([[0, 0], [width, 0], [0, height], [width, height]]) + (left, top)) @ turn[:, :2].T
    turn[:, 2] = _MARGIN - corners.min(0)
    size = np.ptp(corners, axis=0).astype(int) + 2 * _MARGIN
    turned = cv2.warpAffine(mask, turn, (int(size[0]), int(size[1])))
    return cv2.threshold(turned, 120, 255, cv2.THRESH_BINARY)[1], cv2.invertAffineTransform(turn)
