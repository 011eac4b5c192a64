"""The points at which a picture of some writing is described, and what each adds to a score."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import cv2
import numpy as np

from writerid.arrays import Array
from writerid.background.background import Background
from writerid.features.sampling import contour_points

STRIPE_WIDTH = 96  # pixels: a few letters
SOFTNESS = 6.0  # a component's residual is shorter than this only if it got next to no descriptor


@dataclass(frozen=True)
class Contours:
    picture: Array
    points: Array

    @staticmethod
    def of(picture: Array, at_most: int) -> "Contours":
        points = contour_points(cv2.threshold(picture, 127, 255, cv2.THRESH_BINARY)[1])
        return Contours(picture, points[:: max(1, math.ceil(len(points) / at_most))])

    def halves(self) -> tuple["Contours", "Contours"]:
        """Alternate upright stripes: two samples of one hand that hold different letters."""
        odd = self.points[:, 0] // STRIPE_WIDTH % 2 == 1
        return Contours(self.picture, self.points[~odd]), Contours(self.picture, self.points[odd])


def soft_lengths(residuals: Array) -> Array:
    return np.sqrt(np.einsum("...d,...d->...", residuals, residuals) + SOFTNESS**2)[..., None]


def point_shares(background: Background, descriptors: Iterable[Array], directions: Array) -> Array:
    """Each descriptor's term in the intra-normalised residuals' products with `directions`. (M, K, D) -> (M, T)."""
    ubm = background.ubm
    x = np.vstack([background.projection(block) for block in descriptors])
    posteriors, deviations = ubm.posteriors(x), np.sqrt(ubm.variances)
    residuals = (posteriors.T @ x - posteriors.sum(axis=0)[:, None] * ubm.means) / deviations
    scaled = directions / deviations / soft_lengths(residuals)
    return np.array([(posteriors * (x @ each.T - (each * ubm.means).sum(axis=1))).sum(axis=1) for each in scaled])
