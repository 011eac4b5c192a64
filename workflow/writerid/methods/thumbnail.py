"""A thumbnail that tells a scan's copies from other scans. It says nothing of the hand."""

import cv2
import numpy as np

from writerid.arrays import Array, unit_rows
from writerid.methods.sample import THUMBNAIL_SIDE

CLEAR_STEP = 3.0  # grey levels


def thumbnail(grey: Array) -> Array:
    """The steps in brightness from cell to cell, as a unit vector. They are capped, or a border would be all of it."""
    rough = cv2.resize(grey, (8 * (THUMBNAIL_SIDE + 1), 8 * THUMBNAIL_SIDE), interpolation=cv2.INTER_AREA)
    cells = rough.reshape(THUMBNAIL_SIDE, 8, THUMBNAIL_SIDE + 1, 8).mean(axis=(1, 3))
    return unit_rows(np.tanh(np.diff(cells) / CLEAR_STEP).ravel()).astype(np.float32)
