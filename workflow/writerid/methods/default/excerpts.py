"""Two lines, a line or a word cut from a page, to learn and to measure what little writing is worth."""

import cv2
import numpy as np

from writerid.arrays import Array
from writerid.methods.default.redrawing import LENGTH_OF_A_LETTER, writing_size
from writerid.methods.default.skeleton import skeletonise

EXCERPTS = ("two-lines", "line", "word")
WORDS_IN_A_LINE = 8


def excerpts(binary: Array) -> dict[str, Array]:
    """Binary pages of whole strokes: the fullest line, that and its fuller neighbour, and a middling word of it."""
    size = writing_size(skeletonise(binary < 128))
    _, labels, boxes, centres = cv2.connectedComponentsWithStats(255 - binary)
    areas, (x, y) = boxes[1:, cv2.CC_STAT_AREA], centres[1:].T

    line_of = np.abs(y[:, None] - _line_centres(binary, size)).argmin(axis=1)
    fullness = np.bincount(line_of, areas)
    fullest = fullness.argmax()
    neighbour = (fullness * (np.abs(np.arange(len(fullness)) - fullest) == 1)).argmax()
    line = line_of == fullest

    word_of = np.searchsorted(_word_breaks(boxes[1:][line]), x)
    ink_in_words = np.bincount(word_of[line], areas[line])
    words = np.flatnonzero(ink_in_words)
    word = line & (word_of == words[ink_in_words[words].argsort()[len(words) // 2]])

    parts = line | (line_of == neighbour), line, word
    return {name: _drawn(strokes, labels, boxes) for name, strokes in zip(EXCERPTS, parts, strict=True)}


def passage(binary: Array, letters: float, random: np.random.Generator) -> Array:
    """The whole strokes around a random one, as many as make about so many letters."""
    skeleton = skeletonise(binary < 128)
    share = letters * LENGTH_OF_A_LETTER * writing_size(skeleton) / len(skeleton.x)
    _, labels, boxes, centres = cv2.connectedComponentsWithStats(255 - binary)
    areas, centres = boxes[1:, cv2.CC_STAT_AREA], centres[1:]
    middle = random.choice(centres, p=areas / areas.sum())
    order = np.argsort((np.abs(centres - middle) * (1, 2)).max(axis=1), kind="stable")
    before = np.cumsum(areas[order]) - areas[order]
    return _drawn(np.isin(np.arange(len(areas)), order[before < share * areas.sum()]), labels, boxes)


def _drawn(strokes: Array, labels: Array, boxes: Array) -> Array:
    left, top, width, height = boxes[1:][strokes, :4].T
    window = labels[top.min() : (top + height).max(), left.min() : (left + width).max()]
    return np.pad(np.where(np.r_[False, strokes][window], 0, 255).astype(np.uint8), 16, constant_values=255)


def _line_centres(binary: Array, size: float) -> Array:
    ink = (binary < 128).sum(axis=1, dtype=np.float64)
    profile = np.pad(cv2.GaussianBlur(ink[None], (0, 0), 0.6 * size)[0], 1)
    return np.flatnonzero((profile[1:-1] > profile[:-2]) & (profile[1:-1] >= profile[2:]))


def _word_breaks(boxes: Array) -> Array:
    """The columns where a line's widest gaps end."""
    left, _, width = boxes[boxes[:, 0].argsort(), :3].T
    gaps = left[1:] - np.maximum.accumulate(left + width)[:-1]
    widest = np.argsort(-gaps)[: WORDS_IN_A_LINE - 1]
    return np.sort(left[1:][widest[gaps[widest] > 0]])
