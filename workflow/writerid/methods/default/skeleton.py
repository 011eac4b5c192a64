"""Strokes thinned to their centre lines, by the two-pass algorithm of Guo and Hall (1989)."""

from dataclasses import dataclass

import numpy as np

from writerid.arrays import Array
from writerid.kernels.compiled import kernel


@dataclass(frozen=True)
class Skeleton:
    mask: Array  # uint8, 1 on the centre lines
    x: Array  # its pixels, row by row
    y: Array
    stroke_width: float  # pixels of ink for each pixel of centre line


def skeletonise(ink: Array) -> Skeleton:
    """`ink` is a boolean image."""
    padded = np.pad(ink, 1)
    pixels = np.flatnonzero(padded)
    area = len(pixels)
    y, x = np.divmod(_thin(padded.view(np.uint8).ravel(), padded.shape[1], pixels, _REMOVABLE), padded.shape[1])
    return Skeleton(padded[1:-1, 1:-1].astype(np.uint8), x - 1, y - 1, area / max(len(x), 1))


def _removable() -> Array:
    """For each pass and each pattern of neighbours (a bit each, clockwise from north): may the pixel go?"""
    n, ne, e, se, s, sw, w, nw = (np.arange(256) >> np.arange(8)[:, None]) & 1
    crossings = ((1 - n) & (ne | e)) + ((1 - e) & (se | s)) + ((1 - s) & (sw | w)) + ((1 - w) & (nw | n))
    neighbours = np.minimum((nw | n) + (ne | e) + (se | s) + (sw | w), (n | ne) + (e | se) + (s | sw) + (w | nw))
    spare = (crossings == 1) & (neighbours >= 2) & (neighbours <= 3)
    sheltered = np.array([(s | sw | (1 - nw)) & w, (n | ne | (1 - se)) & e])
    return (spare & (sheltered == 0)).astype(np.uint8)


_REMOVABLE = _removable()


@kernel
def _thin(image: Array, width: int, pixels: Array, removable: Array) -> Array:
    """Thin the flat `image` in place, visiting only its remaining ink. Returns what is left of `pixels`."""
    count, doomed = len(pixels), np.empty_like(pixels)
    idle_passes = turn = 0
    while idle_passes < 2:
        kept = removed = 0
        for i in range(count):
            at = pixels[i]
            above, below = at - width, at + width
            pattern = image[above] | image[above + 1] << 1 | image[at + 1] << 2 | image[below + 1] << 3
            pattern |= image[below] << 4 | image[below - 1] << 5 | image[at - 1] << 6 | image[above - 1] << 7
            goes = int(removable[turn, pattern] > 0)
            doomed[removed] = pixels[kept] = at
            removed += goes
            kept += 1 - goes
        for i in range(removed):
            image[doomed[i]] = 0
        count, turn = kept, 1 - turn
        idle_passes = 0 if removed else idle_passes + 1
    return pixels[:count]
