"""White writing on black, as on a microfilm negative, made black on white."""

import cv2
import numpy as np

from writerid.arrays import Array

_POLARITY_SAMPLES = 40_000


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
