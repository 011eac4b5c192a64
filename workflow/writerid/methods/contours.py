"""The points at which a picture of some writing is described."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from writerid.arrays import Array
from writerid.features.sampling import contour_points

STRIPE_WIDTH = 96  # pixels: a few letters
SOFTNESS = 6.0  # a component's residual is shorter than this only if it got next to no descriptor


@dataclass(frozen=True)
class Contours:
    picture: Array
    points: Array

    @staticmethod
    def of(picture: Array, at_most: int) -> Contours:
        points = contour_points(cv2.threshold(picture, 127, 255, cv2.THRESH_BINARY)[1])
        return Contours(picture, points[:: max(1, math.ceil(len(points) / at_most))])

    @property
    def in_second_half(self) -> Array:
        return self.points[:, 0] // STRIPE_WIDTH % 2 == 1

    def halves(self) -> tuple[Contours, Contours]:
        """Alternate upright stripes: two samples of one hand that hold different letters."""
        odd = self.in_second_half
        return Contours(self.picture, self.points[~odd]), Contours(self.picture, self.points[odd])


def soft_lengths(residuals: Array) -> Array:
    return np.sqrt(np.einsum("...d,...d->...", residuals, residuals) + SOFTNESS**2)[..., None]
