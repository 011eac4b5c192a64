"""What the drawings share. A drawing is a float32 picture of how much of each pixel it covers, from 0 to 1."""

import cv2
import numpy as np

from writerid.arrays import Array

SIDE = 256  # of a scene, in working pixels
FINE = 2  # lines are drawn this many times as large, and reduced
Random = np.random.Generator


def between(random: Random, low: float, high: float) -> float:
    """Evenly on a log scale."""
    return float(np.exp(random.uniform(np.log(low), np.log(high))))


def field(random: Random, grain: float, shape: tuple[int, ...] = (SIDE, SIDE)) -> Array:
    """Smooth noise of about unit variance, with hills `grain` pixels apart."""
    coarse = random.standard_normal([int(side / grain) + 2 for side in shape], np.float32)
    return cv2.resize(coarse, shape[::-1], interpolation=cv2.INTER_CUBIC)


def blank(side: int = FINE * SIDE) -> Array:
    return np.zeros((side, side), np.uint8)


def stroke(canvas: Array, points: Array | list[tuple[float, float]], width: float, closed: bool = False) -> None:
    sixteenths = np.rint(np.asarray(points) * 16).astype(np.int32)
    cv2.polylines(canvas, [sixteenths], closed, 255, max(1, round(width)), cv2.LINE_AA, 4)


def placed(picture: Array, zoom: float, degrees: float, centre: Array | tuple[float, float]) -> Array:
    """A uint8 picture as a drawing, with its middle at `centre`."""
    if zoom < 1:
        size = [max(1, round(side * zoom)) for side in picture.shape[::-1]]
        picture, zoom = cv2.resize(picture, size, interpolation=cv2.INTER_AREA), 1
    middle = np.array(picture.shape[::-1]) / 2
    turn = cv2.getRotationMatrix2D(tuple(middle), degrees, zoom)
    turn[:, 2] += np.rint(centre - middle)
    return cv2.warpAffine(picture, turn, (SIDE, SIDE)).astype(np.float32) / 255


def filling(canvas: Array, degrees: float = 0.0) -> Array:
    return placed(canvas, 1 / FINE, degrees, (SIDE / 2, SIDE / 2))


def tilt(random: Random) -> float:
    return float(random.choice([0, random.normal(0, 1.5), random.normal(0, 6)], p=[0.4, 0.5, 0.1]))


def worn(drawing: Array, random: Random) -> Array:
    """As a rubber stamp or a tired typewriter leaves it: uneven, a little warped, fatter or thinner."""
    y, x = np.indices(drawing.shape, np.float32)
    wobble, grain = random.uniform(0, 0.35), between(random, 2, 8)
    drawing = cv2.remap(drawing, x + wobble * field(random, grain), y + wobble * field(random, grain), cv2.INTER_LINEAR)
    drawing = cv2.GaussianBlur(drawing, (0, 0), random.uniform(0.3, 0.8)) * between(random, 0.9, 2.2)
    pressure = 1 + random.uniform(0, 0.35) * field(random, 50) + random.uniform(0, 0.3) * field(random, 1.5)
    return np.clip(np.minimum(drawing, 1) * pressure, 0, 1)
