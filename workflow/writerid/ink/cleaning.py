"""The handwriting alone, from any scan."""

from dataclasses import dataclass

import cv2
import numpy as np

from writerid.arrays import Array
from writerid.ink.clutter import find_clutter
from writerid.ink.contrast import Contrast, bright_paper, ink_level, measure_contrast, square, trace_strokes
from writerid.ink.machine_print import find_print, is_typed
from writerid.ink.marks import Marks, find_marks
from writerid.ink.ruling import erase_ruling
from writerid.ink.skew import level, measure_skew

_MOST_PIXELS = 16_000_000
"""Larger scans are reduced by a whole factor. A4 at 400 dpi is not."""


@dataclass(frozen=True)
class Ink:
    binary: Array
    """The handwriting as a binary page (ink 0, paper 255). All paper if the page is blank."""
    to_scan: Array
    """(2, 3) affine map from (x, y, 1) in `binary` to (x, y) in the scan."""
    scale: float
    """Pixels of `binary` for each pixel of the scan: 1, or less where a large scan was reduced."""
    printed: bool
    """The page holds machine print and next to no handwriting. `binary` then shows the print."""
    turned: int = 0
    """Degrees clockwise, 0, 90, 180 or 270, by which the scan was turned upright. `to_scan` allows for them."""
    warnings: tuple[str, ...] = ()
    """What a person should check, in a few words each."""


def find_ink(grey: Array, within: Array | None = None) -> Ink:
    """The handwriting on a grey page, or only where the mask `within` is set. No resolution need be known."""
    factor = min(int(np.ceil((grey.size / _MOST_PIXELS) ** 0.5)), *grey.shape)
    if factor > 1:
        grey = cv2.resize(grey, None, fx=1 / factor, fy=1 / factor, interpolation=cv2.INTER_AREA)
    marks, writing, pen = _find_writing(bright_paper(grey))
    # A bold heading's fattest letters pass for blots, and its row is not recognised without them.
    printed = find_print(marks, writing | (marks.thickness > 3 * pen)) & writing
    typed = is_typed(marks, printed, writing & ~printed)
    mask = marks.draw(writing if typed else writing & ~printed)
    if within is not None:
        mask[cv2.resize(within.astype(np.uint8), mask.shape[::-1], interpolation=cv2.INTER_NEAREST) == 0] = 0
    mask, to_reduced = level(mask, measure_skew(mask, pen))
    to_scan = factor * to_reduced
    to_scan[:, 2] += (factor - 1) / 2
    return Ink(cv2.bitwise_not(mask), to_scan, 1 / factor, typed)


def _find_writing(grey: Array) -> tuple[Marks, Array, float]:
    """The page's marks, which of them are writing or print, and their stroke width."""
    contrast = measure_contrast(grey, max(41, max(grey.shape) // 60))
    threshold = ink_level(contrast)
    dark = cv2.threshold(contrast.darkness, threshold, 255, cv2.THRESH_BINARY)[1]
    rough = find_marks(dark, contrast.darkness)
    pen = rough.pen(rough.area > 8)
    marks, writing, pen = _sift(contrast, threshold, pen)
    # Black rules, edges or stamps raise the threshold above pale writing. Without them it falls.
    discarded = cv2.subtract(dark, marks.draw(writing))
    if cv2.countNonZero(discarded) > 0.15 * cv2.countNonZero(dark):
        lower = ink_level(contrast, cv2.dilate(discarded, square(7)))
        if lower < 0.85 * threshold:
            return _sift(contrast, lower, pen)
    return marks, writing, pen


def _sift(contrast: Contrast, threshold: float, pen: float) -> tuple[Marks, Array, float]:
    mask = erase_ruling(trace_strokes(contrast, threshold, pen), contrast.darkness, pen)
    marks = find_marks(mask, contrast.darkness)
    pen = marks.pen((marks.peak > 1.2 * threshold) & (marks.area > 8))
    return marks, ~find_clutter(marks, contrast, threshold, pen), pen
