"""The paper's binarisation (section 4.1)."""

import cv2

from writerid.arrays import Array


def binarise(grey: Array) -> Array:
    """Ink becomes 0 and paper 255, split at Otsu's threshold."""
    if is_binary(grey):  # several times quicker than a histogram
        return grey.copy()
    return cv2.threshold(grey, 0, 255, cv2.THRESH_BINARY | cv2.THRESH_OTSU)[1]


def is_binary(grey: Array) -> bool:
    return not cv2.countNonZero(cv2.inRange(grey, 1, 254))
