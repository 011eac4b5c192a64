"""Marks against their own patch of paper, whatever the polarity, the light and the stains."""

from dataclasses import dataclass

import cv2
import numpy as np

from writerid.arrays import Array

_POLARITY_SAMPLES = 40_000
_SURROUND = 0.12
"""Paper with less than this share of the sheet's light is the scanner's lid or the table."""
_FAINTEST_INK = 14
_NOISE_DEVIATIONS = 5
_GRAINY = 5


def bright_paper(grey: Array) -> Array:
    """The page, inverted if its thin marks are brighter than their surroundings.

    The share of dark pixels would not tell: a small sheet on a black table is mostly dark too.
    """
    step = max(1, round((grey.size / _POLARITY_SAMPLES) ** 0.5))
    sample = np.ascontiguousarray(grey[::step, ::step])
    surroundings = cv2.medianBlur(sample, 2 * max(6, 25 // step) + 1)
    darker, brighter = (
        cv2.norm(cv2.Laplacian(cv2.subtract(a, b), cv2.CV_16S))
        for a, b in ((surroundings, sample), (sample, surroundings))
    )
    # On a blank sheet the two are even, and a bright one is no negative.
    return cv2.bitwise_not(grey) if brighter > darker * (2 if sample.mean() > 128 else 1) else grey


@dataclass(frozen=True)
class Contrast:
    darkness: Array
    """The share of the paper's light that each pixel lacks, from 0 to 255. Zero in the surround."""
    paper: Array
    """The page's brightness without its marks."""
    floor: float
    """Darkness up to this may be the paper's grain or the sensor's noise."""


def measure_contrast(grey: Array, reach: int) -> Contrast:
    """Anything dark that is broader than `reach` pixels counts as paper: shadows, stains and borders."""
    contrast, grain = _against_paper(grey, reach)
    if grain > _GRAINY:
        contrast, _ = _against_paper(cv2.GaussianBlur(grey, (0, 0), min(grain / 12 + 0.3, 1.2)), reach)
    return contrast


def _against_paper(grey: Array, reach: int) -> tuple[Contrast, float]:
    # Padded, so that a border counts as broad however little of it is in the picture.
    pad = reach // 2
    padded = cv2.copyMakeBorder(grey, pad, pad, pad, pad, cv2.BORDER_REPLICATE)
    paper = cv2.morphologyEx(padded, cv2.MORPH_CLOSE, square(reach))[pad:-pad, pad:-pad]
    sheet = _quantiles(paper, None, 0.95)[0]
    on_sheet = cv2.threshold(paper, _SURROUND * sheet, 255, cv2.THRESH_BINARY)[1]
    lack = cv2.bitwise_and(cv2.subtract(paper, grey), on_sheet)
    darkness = cv2.divide(lack, paper, scale=255)
    # The closing rides on the noise's crests, so bare paper is not at zero. Low quantiles are free of ink.
    low, bare = _quantiles(darkness, on_sheet, 0.1, 0.4)
    grain = bare - low
    floor = max(_FAINTEST_INK, _NOISE_DEVIATIONS * grain)
    if bare:
        # The sensor's noise does not fade in a shadow, where the division magnifies it.
        low, usual = _quantiles(lack, on_sheet, 0.1, 0.4)
        darkness = cv2.subtract(darkness, np.array([bare])) * (lack > usual + 2.5 * max(usual - low, 1))
    return Contrast(darkness, paper, floor), grain


def ink_level(contrast: Contrast, ignored: Array | None = None) -> float:
    """Otsu's threshold on the darkness outside `ignored`. Bleed-through stays below it."""
    darkness = contrast.darkness[::2, ::3]
    if ignored is not None:
        darkness = np.where(ignored[::2, ::3], np.uint8(0), darkness)
    threshold, dark = cv2.threshold(darkness, 0, 255, cv2.THRESH_BINARY | cv2.THRESH_OTSU)
    # On a two-tone page every threshold is Otsu's, and OpenCV gives the lowest.
    return max(threshold, cv2.mean(darkness, dark)[0] / 2, contrast.floor)


def trace_strokes(contrast: Contrast, level: float, pen: float) -> Array:
    """255 on marks, each cut near half of its own darkness, so that pale and black ink get their true width."""
    peak = cv2.dilate(contrast.darkness, square(pen + 2))
    cut = np.clip(np.arange(256) * 0.47, max(0.6 * level, 0.8 * contrast.floor), 1.3 * level).astype(np.uint8)
    return cv2.compare(contrast.darkness, cv2.LUT(peak, cut), cv2.CMP_GT)


def square(side: float) -> Array:
    """A structuring element of about this side, with a middle pixel."""
    return np.ones((int(side) | 1,) * 2, np.uint8)


def _quantiles(image: Array, mask: Array | None, *shares: float) -> list[float]:
    sample = np.s_[::3, ::5]
    counts = cv2.calcHist([image[sample]], [0], None if mask is None else mask[sample], [256], [0, 256]).cumsum()
    return [float(np.searchsorted(counts, share * counts[-1])) for share in shares]
