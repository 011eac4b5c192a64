"""Letter-sized shapes of one hand, and which of them recur often enough to stand for it."""

from dataclasses import dataclass

import cv2
import numpy as np

from writerid.arrays import Array
from writerid.background.projection import root_sift
from writerid.errors import InputError
from writerid.features.sampling import marked_points
from writerid.features.sift import DIMENSIONS, describe
from writerid.methods.default.redrawing import normalise

# In pixels of the redrawn writing.
BIN, BLUR, APART = 10, 4.0, 40
MOST_SHAPES, HABITS = 1500, 16
REPEATS = 3  # the yardstick of a shape is its likeness to its own third-closest repeat
MOST_ALIKE_HABITS = 0.9
BYTE_SCALE = 510  # no entry of a RootSIFT descriptor passes a half


@dataclass(frozen=True)
class Shapes:
    places: Array  # (N, 2)
    descriptors: Array  # (N, 128) RootSIFT as uint8
    habits: Array  # the rows of some well-inked shapes that recur, no two of them alike
    spreads: Array  # how far each of those lies from its own repeats

    @staticmethod
    def of(binary: Array) -> Shapes:
        try:
            writing = normalise(binary)
        except InputError:  # next to no writing
            return Shapes(np.zeros((0, 2)), np.zeros((0, DIMENSIONS), np.uint8), np.zeros(0, int), np.zeros(0))
        darkness = cv2.GaussianBlur(255 - writing.redrawn.astype(np.float32), (0, 0), BLUR)
        peaks = (darkness == cv2.dilate(darkness, np.ones((5, 5), np.uint8))) & (darkness > 40)
        points = marked_points(peaks)[:MOST_SHAPES]
        units = root_sift(np.vstack([np.zeros((0, DIMENSIONS)), *describe(writing.redrawn, points, BIN)]))
        inked = cv2.blur(darkness, (3 * BIN,) * 2)[points[:, 1], points[:, 0]]
        habits, spreads = _habits(points, units.astype(np.float32), inked)
        return Shapes(points / writing.zoom, np.rint(units * BYTE_SCALE).clip(0, 255).astype(np.uint8), habits, spreads)

    def only_habits(self) -> Shapes:
        return Shapes(
            self.places[self.habits], self.descriptors[self.habits], np.arange(len(self.habits)), self.spreads
        )

    def counterparts(self, other: Shapes) -> tuple[Array, Array]:
        """Each habit's closest shape of the other hand, and its distance in units of the habit's own spread."""
        found = _distances(self.descriptors[self.habits], other.descriptors)
        return found.argmin(axis=1), found.min(axis=1) / self.spreads.clip(0.05)


def _distances(a: Array, b: Array) -> Array:
    a, b = (each.astype(np.float32) / BYTE_SCALE for each in (a, b))
    return np.sqrt((np.vecdot(a, a)[:, None] + np.vecdot(b, b) - 2 * a @ b.T).clip(0))


def _habits(points: Array, units: Array, inked: Array) -> tuple[Array, Array]:
    if len(points) <= 4 * REPEATS:
        return np.zeros(0, int), np.zeros(0)
    likeness = units @ units.T
    x, y = points.T.astype(np.int16)
    near = (np.abs(x[:, None] - x) < APART) & (np.abs(y[:, None] - y) < APART)
    repeats = np.partition(np.where(near, 0, likeness), -REPEATS, axis=1)[:, -REPEATS]
    # A plain stroke is like many shapes, and so tells little.
    merit = repeats - np.quantile(likeness[:, ::4], 0.9, axis=1) / 2
    open_ = inked >= np.median(inked)
    habits = list[int]()
    while open_.any() and len(habits) < HABITS:
        habits.append(row := int(np.where(open_, merit, -np.inf).argmax()))
        open_ &= ~near[row] & (likeness[row] < min(MOST_ALIKE_HABITS, repeats[row] - 0.02))
    return np.array(habits, int), np.sqrt(2 - 2 * repeats[habits].clip(max=1))
