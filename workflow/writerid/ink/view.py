"""The page as the network sees it: reduced until its writing has one size, and set against its own paper."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from writerid.arrays import Array

WORKING_SIZE = 9.0  # of the writing, in pixels: about the height of a small letter
LARGEST_ZOOM = 1.5
MOST_PIXELS = 4e6
BROADEST_STROKE = 25  # working pixels. Anything dark and broader counts as paper.
DARKEST_PAPER = 48  # grey levels. Noise in a darker surround is not magnified further.
BARE_SHARES = 0.1, 0.4  # quantiles that are a deviation apart, and free of ink on any page
LINE_LENGTH = 61  # working pixels
PALEST_LEVEL = 24.0
MARK = 0.4  # of the level: anything darker counts when the size is measured
SURVEYED_SIDE = 2000
SMALLEST_MARK, SLIMMEST_MARK = 3, 12  # pixels across, and length to breadth
FRAMES = 8  # so many of the broadest marks may be edges, frames or stamps, and weigh no more than the next


@dataclass(frozen=True)
class InkView:
    darkness: Array  # the share of the paper's light that each pixel lacks, from 0 to 255
    paper: Array
    grain: float  # the deviation of bare paper's darkness

    @classmethod
    def of(cls, grey: Array, reach: float = BROADEST_STROKE) -> InkView:
        paper = cv2.morphologyEx(grey, cv2.MORPH_CLOSE, square(reach))
        darkness = cv2.divide(cv2.subtract(paper, grey), np.maximum(paper, DARKEST_PAPER), scale=255)
        # The closing rides on the crests of the paper's grain, so bare paper is not at zero.
        low, bare = map(float, np.quantile(darkness[::5, ::7], BARE_SHARES, method="lower"))
        return cls(cv2.subtract(darkness, np.array([bare])), paper, bare - low)

    @cached_property
    def level(self) -> float:
        return ink_level(self.darkness)

    @property
    def level_without_lines(self) -> float:
        """Edges and rules can be far darker than the writing."""
        along = np.ones((1, LINE_LENGTH), np.uint8)
        lines = np.maximum(*(cv2.morphologyEx(self.darkness, cv2.MORPH_OPEN, way) for way in (along, along.T)))
        return ink_level(cv2.subtract(self.darkness, cv2.dilate(lines, square(3))))

    def channels(self, level: float) -> Array:
        """Shape (2, H, W), uint8: the darkness in units of `level`, and the paper against the brightest."""
        tones = np.sqrt(np.minimum(np.arange(256) / level / 2, 1)) * 255
        dimness = 255 - cv2.convertScaleAbs(self.paper, alpha=255 / max(int(self.paper.max()), 1))
        return np.stack([cv2.LUT(self.darkness, tones.astype(np.uint8)), dimness])


def ink_level(darkness: Array) -> float:
    """The usual darkness of marks: the mean above Otsu's threshold."""
    dark = cv2.threshold(darkness, 0, 255, cv2.THRESH_BINARY | cv2.THRESH_OTSU)[1]
    return max(cv2.mean(darkness, dark)[0], PALEST_LEVEL)


def resized(image: Array, zoom: float) -> Array:
    size = [max(1, round(side * zoom)) for side in image.shape[1::-1]]
    # OpenCV averages several times faster by a whole factor.
    return cv2.resize(reduced(image, max(1, min(int(1 / zoom), *image.shape[:2]))), size)


def reduced(image: Array, factor: int) -> Array:
    return image if factor == 1 else cv2.resize(image, None, fx=1 / factor, fy=1 / factor, interpolation=cv2.INTER_AREA)


def square(side: float) -> Array:
    """A structuring element of about this side, with a middle pixel."""
    return np.ones((int(side) | 1,) * 2, np.uint8)


def working_zoom(size: float, pixels: int) -> float:
    return min(WORKING_SIZE / size, LARGEST_ZOOM, (MOST_PIXELS / pixels) ** 0.5)


def guess_size(grey: Array, within: Array | None = None) -> float:
    """The size of the writing, from all of a page's marks. It is seldom wrong by more than half."""
    factor = min(-(-max(grey.shape) // SURVEYED_SIDE), *grey.shape)
    small = reduced(grey, factor)
    darkness = cv2.GaussianBlur(InkView.of(small, max(BROADEST_STROKE, max(small.shape) // 60)).darkness, (3, 3), 0)
    if within is not None:
        darkness *= reduced(within.view(np.uint8), factor)
    peak = cv2.dilate(darkness, square(7))
    return factor * size_of_marks((darkness > peak // 2) & (peak > int(MARK * ink_level(darkness))))


def size_of_marks(mask: Array) -> float:
    """A blend of the marks' usual breadth and the usual step from stroke to stroke, whichever way up they are."""
    _, labels, boxes, _ = cv2.connectedComponentsWithStats(mask.view(np.uint8))
    breadth, length = np.sort(boxes[:, 2:4], axis=1).T
    letter = (breadth >= SMALLEST_MARK) & (length < SLIMMEST_MARK * breadth)
    letter[0] = False
    steps = np.sort(np.concatenate([_steps(letter[labels[::3]]), _steps(letter[labels[:, ::3].T])]))
    if len(steps) < 10:
        return WORKING_SIZE
    step = np.exp(np.log(steps[len(steps) // 10 : len(steps) // 2]).mean())
    breadths = np.sort(breadth[letter])
    weights = np.minimum(breadths, breadths[-FRAMES:][0])
    usual_breadth = np.quantile(breadths, 0.5, weights=weights, method="inverted_cdf")
    return float(np.sqrt(step * usual_breadth) / 1.2)


def _steps(rows: Array) -> Array:
    y, x = np.nonzero(rows[:, 1:] > rows[:, :-1])
    return np.diff(x)[np.diff(y) == 0]
