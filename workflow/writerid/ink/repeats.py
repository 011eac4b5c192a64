"""Shapes that recur exactly on a page. Type does that in any script, and no hand does."""

import cv2
import numpy as np

from writerid.arrays import Array, unit_rows
from writerid.ink.network import CELL, OTHER, PRINT, WRITING

MOST_CORNERS = 2500
PATCH = 2.0 * (np.arange(9) - 4)  # offsets in the view: a letter and half of its neighbours
BLUR = 0.8
EXACT = 0.99  # correlation. A fifth to all of print's corners reach it, and under a tenth of the neatest scribe's.
MOST_AT_ONE_DISTANCE = 80
DOUBTFUL_ODDS = 50  # of writing against print. Twins are sought only around text with less.
FEWEST_DOUBTFUL_CELLS = 100
WORDS = 41, 13  # cells across and down, in which twins are counted
PAGE_CORNERS = 4  # the page's own share counts for so many corners there, in doubtful cells
TWINS_WEIGHT = 10.0  # log odds of print, where every corner has a twin
NO_TWINS_WEIGHT = 2.0  # log odds of writing, since so much print would have some


def weigh_repeats(kinds: Array, marks: Array, darkness: Array) -> Array:
    """The network's probabilities, with those of writing and print moved by the twins nearby."""
    text = (kinds[OTHER] < 0.5) & (marks > 0)
    doubtful = text & (kinds[WRITING] < DOUBTFUL_ODDS * kinds[PRINT])
    if marks[doubtful].sum() < FEWEST_DOUBTFUL_CELLS:
        return kinds
    sought = text.view(np.uint8) & cv2.dilate(doubtful.view(np.uint8), np.ones(WORDS[::-1], np.uint8))
    corners, twinned = find_repeats(darkness, cv2.resize(sought, darkness.shape[::-1]) > 0)

    def nearby(chosen: Array) -> Array:
        counts = np.zeros_like(marks)
        counts[chosen[:, 1] // CELL, chosen[:, 0] // CELL] = 1
        return cv2.boxFilter(counts, -1, WORDS, normalize=False)

    on_page = float(twinned.sum()) / max(len(corners), 1)
    share = (nearby(corners[twinned]) + PAGE_CORNERS * on_page * doubtful) / (nearby(corners) + PAGE_CORNERS)
    writing = kinds[WRITING] * np.exp(NO_TWINS_WEIGHT * (len(corners) / MOST_CORNERS) ** 2 - TWINS_WEIGHT * share)
    writing *= (1 - kinds[OTHER]) / (writing + kinds[PRINT] + 1e-9)
    return np.stack([writing, 1 - kinds[OTHER] - writing, kinds[OTHER]])


def find_repeats(darkness: Array, allowed: Array) -> tuple[Array, Array]:
    """The corners (N, 2) of a view's strokes where `allowed` is set, and whether each one's patch has a twin."""
    smooth = cv2.GaussianBlur(darkness.astype(np.float32), (0, 0), BLUR)
    strength = cv2.GaussianBlur(cv2.cornerMinEigenVal(smooth, 3), (0, 0), 1)
    peaks = (strength == cv2.dilate(strength, np.ones((3, 3), np.uint8))) & (
        strength > 0.1 * strength.max(initial=0, where=allowed)
    )
    y, x = (axis[:MOST_CORNERS] + 1 for axis in np.nonzero((peaks & allowed)[1:-1, 1:-1]))
    if len(x) < 2:
        return np.zeros((0, 2), int), np.zeros(0, bool)
    # Twins must be cut out alike, to a fraction of a pixel.
    exact_x = x + _vertex(strength[y, x - 1], strength[y, x], strength[y, x + 1])
    exact_y = y + _vertex(strength[y - 1, x], strength[y, x], strength[y + 1, x])
    across, down = (offsets.ravel() for offsets in np.meshgrid(PATCH, PATCH))
    places = np.dstack([exact_x[:, None] + across, exact_y[:, None] + down]).astype(np.float32)
    patches = cv2.remap(smooth, places, np.empty(0), cv2.INTER_CUBIC)
    patches = unit_rows(patches - patches.mean(axis=1, keepdims=True))
    likeness = patches @ patches.T
    np.fill_diagonal(likeness, 0)
    first, second = np.nonzero(likeness > EXACT)
    # A passage that was pasted twice has all its twins at one distance.
    steps = (x[first] - x[second]) // 4 * len(smooth) + (y[first] - y[second]) // 4
    _, step, pairs = np.unique(steps, return_inverse=True, return_counts=True)
    return np.column_stack([x, y]), np.isin(np.arange(len(x)), first[pairs[step] <= MOST_AT_ONE_DISTANCE])


def _vertex(before: Array, at: Array, after: Array) -> Array:
    """Of the parabola through three values, from the middle one."""
    return (after - before) / (2 * np.maximum(2 * at - before - after, 1e-9))
