"""The versions of a training page: by another pen or scanner, cut down, or under a poor condition."""

from collections.abc import Callable, Iterator

import cv2
import numpy as np

from writerid.arrays import Array
from writerid.ink import alterations
from writerid.ink.cleaning import find_ink
from writerid.ink.otsu import binarise
from writerid.methods.default.excerpts import excerpts
from writerid.methods.default.skeleton import skeletonise

Random = np.random.Generator
ORDINARY_SIZE = 24.0  # of writing at 300 dpi, which the alterations' lengths are meant for


def _at(dpi: float) -> Callable[[Array, Random], Array]:
    return lambda grey, _: alterations.rescale(grey, dpi / alterations.NATIVE_DPI)


# What two pages may share, whoever wrote them. Each goes through the cleaning again.
CONDITIONS: dict[str, Callable[[Array, Random], Array]] = {
    "pencil": lambda grey, random: alterations.pencil(grey, random.uniform(0.2, 0.55), random.integers(2**31).item()),
    "72dpi": _at(72),
    "ruled": lambda grey, random: alterations.rule(grey, random.uniform(70, 110), squared=random.random() < 0.3),
    "100dpi": _at(100),
    "felt": lambda grey, random: alterations.felt_pen(grey, random.uniform(1.5, 3)),
    "150dpi": _at(150),
    "jpeg": lambda grey, random: alterations.compress(alterations.rescale(grey // 2 + 100, 0.7), 15),
}
CONDITIONS_OF_A_WRITER = 2


def versions_of(page: Array, size: float, writer: int, random: Random) -> Iterator[tuple[str, Array, float]]:
    """Binary pages, each with its name and the factor by which its size is to be misjudged.

    All of a writer's pages get the same conditions, so that one hand's pairs share them too.
    """
    repenned = alterations.thicken(page, random.uniform(0.5, 2)) if random.random() < 0.6 else _finer(page)
    zoom = random.uniform(0.4, 0.85) if random.random() < 0.75 else random.uniform(1.15, 1.6)
    errors = np.exp(random.normal(0, (0.05, 0.05, 0.13)))
    yield "pen", binarise(repenned), errors[0]
    yield "resolution", binarise(alterations.rescale(page, zoom)), errors[1]
    yield "size", page, errors[2]
    yield from ((name, part, 1.0) for name, part in excerpts(page).items())
    ordinary = alterations.rescale(page, ORDINARY_SIZE / size * random.uniform(0.85, 1.15))
    for name in np.roll(list(CONDITIONS), CONDITIONS_OF_A_WRITER * writer)[:CONDITIONS_OF_A_WRITER].tolist():
        yield name, find_ink(CONDITIONS[name](ordinary, random)).binary, 1.0


def _finer(page: Array) -> Array:
    """A pixel off each side of every stroke, down to its centre line."""
    eroded = cv2.dilate(page, cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3)))
    return np.where(skeletonise(page < 128).mask, np.uint8(0), eroded)
