"""Marks that are not writing: specks, blots, stamps, strike lines and what is left of the sheet's edges."""

import cv2
import numpy as np

from writerid.arrays import Array
from writerid.ink.contrast import Contrast, square
from writerid.ink.marks import Marks

_CELL_PENS = 3
"""Nearness is judged in cells of this many stroke widths."""
_STEP = 4
"""Regions are found on every fourth row and column."""


def find_clutter(marks: Marks, contrast: Contrast, threshold: float, pen: float) -> Array:
    """True for each mark that is not writing."""
    height, width = marks.labels.shape
    if marks.outline.sum() > 0.5 * height * width:
        return np.ones(len(marks.area), bool)  # static: no writing has an edge at every other pixel
    long, short = np.maximum(marks.width, marks.height), np.minimum(marks.width, marks.height)
    pale = marks.peak <= 1.2 * threshold
    speck = marks.area < max(3, 0.3 * pen**2)
    blot = (marks.thickness > 3.5 * pen) & (marks.area > 40 * pen**2)
    stain = (marks.rise < np.maximum(0.11 * marks.peak, 7) * marks.outline) & (marks.peak < 128)
    # A curve that never turns back has an outline of twice its box's width plus height. A word has far more.
    sprawling = (long > max(100 * pen, 0.2 * max(height, width))) & (marks.outline < 3.2 * (long + short))
    at_edge = (marks.left == 0) | (marks.top == 0) | (marks.right == width) | (marks.bottom == height)
    sliver = at_edge & (long > 12 * short) & (long > 20 * pen)
    misplaced = marks.share_within(_sheet_edges(contrast) | _engravings(contrast, threshold, pen), _STEP) > 0.5
    # In a dark surround the sensor's grain has as much contrast as ink has in a shadow, but it is finer.
    paper = contrast.paper[::_STEP, ::_STEP]
    in_the_dark = marks.share_within(paper < 0.4 * paper.max(), _STEP) > 0.5
    fine = (marks.thickness < max(0.75 * pen, 2.2)) | (marks.rise < 0.3 * marks.peak * marks.outline)
    matted = (short > 8 * pen) & (marks.area > 0.45 * long * short)
    grain = in_the_dark & (fine | matted)
    clutter = pale | speck | blot | stain | sprawling | sliver | misplaced | grain
    clutter |= marks.share_within(_streaks(marks, ~clutter, pen), _STEP) > 0.6
    letters = ~clutter & (long >= max(3 * pen, 7))
    return clutter | (~letters & ~_near(marks, letters, pen))


def _sheet_edges(contrast: Contrast) -> Array:
    """Where the paper's brightness jumps. A shadow on paper is smooth."""
    paper = np.ascontiguousarray(contrast.paper[::_STEP, ::_STEP])
    near, far = (cv2.morphologyEx(paper, cv2.MORPH_GRADIENT, square(side)) for side in (5, 15))
    return (near > paper // 12 + 4) & (near > far // 2)


def _engravings(contrast: Contrast, threshold: float, pen: float) -> Array:
    """Stamps, seals and pictures: patches, larger than a letter, in which hardly any bare paper shows."""
    tinted = (contrast.darkness[::_STEP, ::_STEP] > max(0.4 * threshold, contrast.floor)).astype(np.float32)
    side = round(max(16 * pen, 0.025 * max(contrast.darkness.shape)) / _STEP)
    cover = cv2.blur(tinted, (side, side), borderType=cv2.BORDER_CONSTANT)
    # A heavy script leaves little bare paper anywhere.
    usual = np.quantile(cover[tinted > 0], 0.2) if tinted.any() else 0
    return cv2.dilate((cover > max(0.68, usual + 0.4)).astype(np.uint8), square(1.6 * side)) > 0


def _streaks(marks: Marks, kept: Array, pen: float) -> Array:
    """Where all contours run one way, as along a fold, a thread or a torn edge. Writing turns every way."""
    height, width = (-(-side // _STEP) for side in marks.labels.shape)
    ink = cv2.resize(marks.draw(kept), (width, height), interpolation=cv2.INTER_LINEAR)
    ink = cv2.GaussianBlur(ink, (3, 3), 0)
    dx, dy = (gradient.astype(np.float32) for gradient in cv2.spatialGradient(ink))
    side = round(max(30 * pen, 0.04 * max(marks.labels.shape)) / _STEP)
    xx, yy, xy = (cv2.blur(product, (side, side)) for product in (dx * dx, dy * dy, dx * dy))
    energy = xx + yy + 1
    streaks = cv2.magnitude(xx - yy, 2 * xy) > 0.75 * energy
    # Less is enough along the image's edges.
    rows, columns = max(1, height // 16), max(1, width // 16)
    for band in np.s_[:rows], np.s_[-rows:]:
        streaks[band] |= yy[band] > 0.68 * energy[band]
    for band in np.s_[:columns], np.s_[-columns:]:
        streaks[:, band] |= xx[:, band] > 0.75 * energy[:, band]
    return streaks


def _near(marks: Marks, letters: Array, pen: float) -> Array:
    """Whether each mark lies by a letter, as a dot or an accent does."""
    cell = max(6, round(_CELL_PENS * pen))
    taken = np.zeros(np.array(marks.labels.shape) // cell + 1, bool)
    for left, top, right, bottom in marks.boxes[letters] // cell:
        taken[max(top - 2, 0) : bottom + 3, max(left - 2, 0) : right + 3] = True
    return taken[marks.top // cell, marks.left // cell]
