"""The handwriting alone, and upright, from any scan."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from writerid.arrays import Array
from writerid.ink.network import SHIPPED
from writerid.ink.polarity import bright_paper
from writerid.ink.skew import level, measure_skew
from writerid.ink.strokes import PEN, trace_strokes
from writerid.ink.upright import upright
from writerid.ink.view import reduced

MOST_PIXELS = 16_000_000  # larger scans are reduced by a whole factor. A4 at 400 dpi is not.
SMALLEST_CLEAR_SIZE = 11.0  # pixels: ordinary writing at 150 dpi
MUCH_DISCARDED = "much ink discarded"
LEAST_USED_SHARE, FEWEST_LETTERS = 0.5, 10  # of the marks; and how many there must be for that to matter


@dataclass(frozen=True)
class Ink:
    binary: Array
    """The handwriting as a binary page (ink 0, paper 255). All paper if there is none."""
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


def find_ink(grey: Array, within: Array | None = None, network: Path = SHIPPED) -> Ink:
    """The handwriting on a grey page, or only where the boolean `within` is set. No resolution need be known."""
    if min(grey.shape) < SMALLEST_CLEAR_SIZE:
        return Ink(np.full_like(grey, 255), np.eye(2, 3), 1.0, False)
    grey, factor = prepared(grey)
    within = None if within is None else reduced(np.asarray(within, bool).view(np.uint8), factor).view(bool)
    page = upright(grey, within, network)
    found, mask = page.survey, np.zeros_like(page.grey)
    if found.usable.any():
        mask = trace_strokes(page.grey, found.usable, found.zoom, found.size)
    if page.within is not None:
        mask *= page.within
    mask, to_upright = level(mask, measure_skew(mask, PEN * found.size))
    to_scan = factor * (page.to_scan @ np.vstack([to_upright, (0, 0, 1)]))[:2]
    to_scan[:, 2] += (factor - 1) / 2
    doubts = {
        MUCH_DISCARDED: found.letters > FEWEST_LETTERS and found.used_share < LEAST_USED_SHARE,
        "low resolution": found.usable.any() and factor * found.size < SMALLEST_CLEAR_SIZE,
        "unsure which way is up": not page.sure,
    }
    warnings = tuple(warning for warning, applies in doubts.items() if applies)
    return Ink(cv2.bitwise_not(mask), to_scan, 1 / factor, found.typed, 90 * page.turns, warnings)


def prepared(grey: Array) -> tuple[Array, int]:
    """The page black on white and not too large, and the factor by which it was reduced."""
    factor = min(int(np.ceil((grey.size / MOST_PIXELS) ** 0.5)), *grey.shape)
    return bright_paper(reduced(grey, factor)), factor
