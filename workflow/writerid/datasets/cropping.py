"""The handwriting on a whole IAM form."""

import cv2
import numpy as np

from writerid.arrays import Array
from writerid.errors import InputError
from writerid.ink.otsu import binarise


def handwritten_field(form: Array) -> Array:
    """An IAM form's handwriting lies between two rules: one under the printed text, and one over the name."""
    height, width = form.shape
    # Thickening first keeps the rules of a skewed scan in one piece.
    ink = cv2.dilate(255 - binarise(form), np.ones((5, 5), np.uint8))
    straight = cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones((1, width // 25 | 1), np.uint8))
    boxes = cv2.connectedComponentsWithStats(straight)[2][1:]
    rules = boxes[boxes[:, cv2.CC_STAT_WIDTH] > width / 2]
    tops = rules[:, cv2.CC_STAT_TOP]
    bottoms = tops + rules[:, cv2.CC_STAT_HEIGHT]
    above, below = bottoms[bottoms < height / 2], tops[tops > height / 2]
    if not len(above) or not len(below):
        raise InputError("it lacks the rules above and below the handwriting of a whole IAM form")
    return form[above.max() + 2 : below.min() - 2]
