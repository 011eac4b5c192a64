"""The strokes of the writing at the scan's own resolution, where a survey has found it."""

import cv2
import numpy as np

from writerid.arrays import Array
from writerid.ink.network import CELL
from writerid.ink.otsu import is_binary
from writerid.ink.ruling import erase_ruling
from writerid.ink.view import BROADEST_STROKE, WORKING_SIZE, InkView, square
from writerid.kernels.compiled import kernel

# Lengths, in sizes of the writing
GRAIN = 1 / 40  # of pencil and paper, which a blur of this deviation evens out
PEN = 1 / 6
STROKE_REACH = 0.3  # a pixel is compared with the darkest within a square of this side
WORD = 3.0
SPECK = 0.1

BARE = 0.02  # where writing covers less of a word's room than this, the page's darkness counts more than the word's
EDGE = 0.55  # of a stroke's own darkness, so that pale and black ink get their true width
FAINTEST, DARKEST = 0.33, 0.65  # edge, of the darkness of the word around it
NOISE = 6  # darkness
# Bleed-through is pale too, so ink with less than this share of the page's darkness must be the more surely writing.
PALE, PALENESS_WEIGHT = 0.6, 4


def trace_strokes(grey: Array, writing: Array, zoom: float, size: float) -> Array:
    """255 on the writing. `writing` is its probability in each cell of a view at `zoom`, and `size` is in pixels."""
    even = grey if is_binary(grey) else cv2.GaussianBlur(grey, (0, 0), GRAIN * size)
    darkness = InkView.of(even, BROADEST_STROKE / zoom).darkness
    to_cells = np.array([[1, 0, 0.5], [0, 1, 0.5]]) * zoom / CELL - [0, 0, 0.5]

    def on_page(cells: Array) -> Array:
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(cells, to_cells, grey.shape[::-1], flags=flags, borderMode=cv2.BORDER_REPLICATE)

    peak = cv2.dilate(darkness, square(max(STROKE_REACH * size, 3)))
    peaks = cv2.warpAffine(peak, to_cells, writing.shape[::-1]).astype(np.float32)
    weights, word = writing * peaks + 1e-3, (int(WORD * WORKING_SIZE / CELL),) * 2
    usual = np.average(peaks, weights=weights)
    level = (cv2.blur(weights * peaks, word) + BARE * usual**2) / (cv2.blur(weights, word) + BARE * usual)
    odds = np.minimum(cv2.dilate(peaks, square(3)) / (PALE * usual + 1), 1) ** PALENESS_WEIGHT
    writing = writing * odds / (writing * odds + 1 - writing + 1e-6)
    marks = _cut(darkness, peak, on_page(cv2.convertScaleAbs(level)))
    marks = erase_ruling(marks, darkness, PEN * size)
    count, labels = cv2.connectedComponents(marks)
    kept = _keep(labels, count, on_page(cv2.convertScaleAbs(writing, alpha=255)))
    count, labels = cv2.connectedComponents(kept)
    return _without_specks(labels, count, max(3, (SPECK * size) ** 2))


@kernel
def _cut(darkness: Array, peak: Array, level: Array) -> Array:
    marks = np.empty_like(darkness)
    for y in range(darkness.shape[0]):
        for x in range(darkness.shape[1]):
            word = np.float32(level[y, x])
            edge = min(max(np.float32(EDGE) * peak[y, x], np.float32(FAINTEST) * word), np.float32(DARKEST) * word)
            marks[y, x] = 255 if darkness[y, x] > max(edge, np.float32(NOISE)) else 0
    return marks


@kernel
def _keep(labels: Array, count: int, writing: Array) -> Array:
    """A pixel's odds are multiplied by its whole mark's: letters stay whole, and a word is still cut from a stamp."""
    flat, own = labels.ravel(), writing.ravel()
    areas, sums = np.zeros(count), np.zeros(count)
    for at, label in enumerate(flat):
        if label:
            areas[label] += 1
            sums[label] += own[at]
    needed = 255 - sums / np.maximum(areas, 1)
    kept = np.zeros(len(flat), np.uint8)
    for at, label in enumerate(flat):
        if label and own[at] > needed[label]:
            kept[at] = 255
    return kept.reshape(labels.shape)


@kernel
def _without_specks(labels: Array, count: int, smallest: float) -> Array:
    flat, areas = labels.ravel(), np.zeros(count, np.int64)
    for label in flat:
        if label:
            areas[label] += 1
    tones = np.where(areas >= smallest, 255, 0).astype(np.uint8)
    return tones[flat].reshape(labels.shape)
