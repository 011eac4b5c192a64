"""What a cell's surroundings say of it. Print and handwriting both come in words and lines."""

import cv2
import numpy as np

from writerid.arrays import Array
from writerid.ink.network import OTHER, PRINT, WRITING

WORD, LINES = (15, 9), (61, 25)  # cells across and down
CELL_WEIGHT, WORD_WEIGHT, LINES_WEIGHT = 0.3, 0.5, 0.4  # of their mean log odds of writing against print
SURE_PRINT, SOME_CELLS = -3.0, 60  # log odds; and so much of it shows that the page has print at all
PRINTLESS_BIAS, PRINTED_BIAS = 2.0, -1.0  # log odds of writing, on a page without and with it
MOSTLY_WRITING = 0.6, 0.9  # share of the text. With less, the page is taken to have print, however unsure each word is.
ACROSS = 0.5  # log likelihood of lying sideways, over that of lying level


def weigh_context(kinds: Array, marks: Array) -> Array:
    """The kinds' probabilities, with writing and print told apart by whole words, and by what else the page holds."""
    text = marks * (1 - kinds[OTHER])
    own = np.log((kinds[WRITING].clip(0) + 1e-4) / (kinds[PRINT].clip(0) + 1e-4))
    word, lines = (mean_around(own, text, window) for window in (WORD, LINES))
    by_hand = np.interp(text[word > 0].sum() / max(text.sum(), 1), MOSTLY_WRITING, (PRINTED_BIAS, PRINTLESS_BIAS))
    bias = np.interp(text[word < SURE_PRINT].sum(), (0, SOME_CELLS), (by_hand, PRINTED_BIAS))
    log_odds = CELL_WEIGHT * own + WORD_WEIGHT * word + LINES_WEIGHT * lines + np.float32(bias)
    writing = (1 - kinds[OTHER]) / (1 + np.exp(-log_odds))
    return np.stack([writing, 1 - kinds[OTHER] - writing, kinds[OTHER]])


def written_across(turns: Array, writing: Array) -> Array:
    """The cells of notes at right angles to most of the writing. SIFT would take them for another hand."""
    sideways = (turns[1::2].max(axis=0) - turns[::2].max(axis=0)).astype(np.float32)
    across = mean_around(cv2.resize(sideways, writing.shape[::-1]), writing, WORD) > ACROSS
    return across & (writing[across].sum() < writing.sum() / 2)


def mean_around(values: Array, weights: Array, window: tuple[int, int]) -> Array:
    return cv2.blur(values * weights, window) / (cv2.blur(weights, window) + 1e-6)
