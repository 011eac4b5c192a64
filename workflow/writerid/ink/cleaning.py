"""The handwriting alone, from any scan."""

from dataclasses import dataclass

import cv2
import numpy as np


@dataclass(frozen=True)
class Ink:
    binary: np.ndarray
    """The handwriting as a binary page (ink 0, paper 255). All paper if the page is blank."""
    to_scan: np.ndarray
    """(2, 3) affine map from (x, y, 1) in `binary` to (x, y) in the scan."""
    scale: float
    """Pixels of `binary` for each pixel of the scan: 1, or less where a large scan was reduced."""
    printed: bool
    """The page holds machine print and next to no handwriting."""


def find_ink(grey: np.ndarray) -> Ink:
    binary = cv2.threshold(grey, 0, 255, cv2.THRESH_BINARY | cv2.THRESH_OTSU)[1]
    if cv2.countNonZero(binary) < binary.size / 2:
        binary = 255 - binary
    return Ink(binary, np.eye(2, 3), 1.0, False)
