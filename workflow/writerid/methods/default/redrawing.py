"""Writing redrawn at one size and one mean stroke width. Both are measured on the ink, since tags can't be trusted."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from writerid.arrays import Array
from writerid.errors import InputError
from writerid.methods.default.skeleton import Skeleton, skeletonise

SIZE = 28.0  # of redrawn writing, in pixels: about that of ordinary writing at 350 dpi
STROKE_WIDTH = 3.6
LENGTH_OF_A_LETTER = 2.4  # of its centre lines, in sizes
FEWEST_GAPS = 10
LARGEST_ZOOM = 6.0  # smaller writing is mere grain
LARGEST_REDRAWING = 40e6  # pixels


@dataclass(frozen=True)
class Writing:
    scanned: Array  # the binary page as it came
    redrawn: Array  # a grey page
    zoom: float  # redrawn pixels for each scanned one
    letters: float  # roughly how many
    size: float  # in scanned pixels


def normalise(binary: Array, size_error: float = 1.0) -> Writing:
    """`size_error` misjudges the size on purpose, which teaches a model to tolerate that."""
    ink = binary < 128
    skeleton = skeletonise(ink)
    size = writing_size(skeleton)
    zoom = min(SIZE / size * size_error, LARGEST_ZOOM, math.sqrt(LARGEST_REDRAWING / binary.size))
    redrawn = redraw(ink, zoom, skeleton.stroke_width)
    return Writing(binary, redrawn, zoom, len(skeleton.x) / size / LENGTH_OF_A_LETTER, size)


def writing_size(skeleton: Skeleton) -> float:
    """A length in pixels that grows with the writing and hardly depends on the pen, the text or the layout.

    It blends the usual gap between strokes along a row with the usual height of connected strokes. Their errors
    are opposed: joining letters up narrows the gaps and makes the pieces taller.
    """
    x, y = skeleton.x, skeleton.y
    starts = np.flatnonzero((np.diff(x, prepend=-2) != 1) | (np.diff(y, prepend=-1) != 0))
    ends = np.append(starts, len(x))[1:] - 1
    gaps = np.diff(x[starts] + x[ends])[np.diff(y[starts]) == 0] / 2
    if len(gaps) < FEWEST_GAPS:
        raise InputError("blank: no writing was found")
    _, labels, boxes, _ = cv2.connectedComponentsWithStats(skeleton.mask)
    heights = np.sort(np.log(boxes[labels[y, x].astype(int), cv2.CC_STAT_HEIGHT]))
    middle_half = heights[len(x) // 4 : -(len(x) // 4)]
    return math.exp(0.7 * _mode(np.log(gaps), bandwidth=0.7) + 0.3 * middle_half.mean())


def redraw(ink: Array, zoom: float, stroke_width: float) -> Array:
    """Resample, then shave the same margin off every stroke. Swelling and tapering within a stroke survive."""
    cover: Array = ink.view(np.uint8) * np.uint8(255)
    if (growth := math.ceil((STROKE_WIDTH / zoom - stroke_width) / 2)) > 0:
        cover = cv2.dilate(cover, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * growth + 1,) * 2))
    shape = [max(1, round(side * zoom)) for side in ink.shape[::-1]]
    cover = cv2.resize(cover, shape, interpolation=cv2.INTER_AREA if zoom < 0.7 else cv2.INTER_LINEAR)
    smooth = cv2.GaussianBlur(cover, (0, 0), 0.7 * max(1, zoom)) > 90
    skeleton = skeletonise(smooth)
    margin = max(0, skeleton.stroke_width - STROKE_WIDTH) / 2.2
    depth = cv2.distanceTransform(smooth.view(np.uint8), cv2.DIST_L2, 5)
    shaved = cv2.addWeighted(depth, 255, depth, 0, -255 * margin, dtype=cv2.CV_8U)
    shaved[skeleton.y, skeleton.x] = 255  # a hairline must not vanish
    return 255 - cv2.convertScaleAbs(cv2.GaussianBlur(shaved, (0, 0), 0.8), alpha=1.18)


def _mode(values: Array, bandwidth: float) -> float:
    """Mean shift from the median, which disregards both specks and the gaps between words."""
    levels, counts = np.unique(values, return_counts=True)
    mode = np.median(values)
    for _ in range(20):
        weights = counts * np.exp(-0.5 * ((levels - mode) / bandwidth) ** 2)
        mode = weights @ levels / weights.sum()
    return float(mode)
