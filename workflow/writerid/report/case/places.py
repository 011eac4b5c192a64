"""Where on a page to look for one hand's writing."""

from typing import Any

import cv2
import numpy as np

from writerid.arrays import Array
from writerid.collection.case_pages import CasePage
from writerid.collection.pictures import x_height_of
from writerid.errors import InputError

LETTERS_OF_AN_EXCERPT = 400


def ink_of_hand(page: CasePage, hand: int) -> Array:
    assert page.pictures
    try:
        binary = page.pictures.read_ink().binary
    except InputError as error:
        page.pictures.ink.unlink(missing_ok=True)  # the store then encodes the page again
        raise InputError(f"The stored ink of {page.name} was damaged. Run again to replace it.") from error
    if page.division.hands:
        return np.where(page.division.owners(binary.shape) == hand, binary, np.uint8(255))
    return binary


def on_scan(points: Array, to_scan: Array) -> Array:
    return points @ to_scan[:, :2].T + to_scan[:, 2]


def writing_of(binary: Array, to_scan: Array, letters: float) -> tuple[dict[str, Any], tuple[slice, ...]]:
    """The writing's box, a spot in its midst and its x-height, on the scan's picture. Then the ink around that spot."""
    x_height = x_height_of(binary, letters)
    cell = max(min(int(x_height / 3), *binary.shape), 1)
    density = cv2.blur(255 - binary, (cell, cell))[cell // 2 :: cell, cell // 2 :: cell]
    x, y, width, height = cv2.boundingRect(density)
    corners = cell * np.array([[x, y], [x + width, y], [x, y + height], [x + width, y + height]])
    middle = body_of_text(density > 0)
    focus, (rows, columns) = cell * (middle + 0.5), np.nonzero(density)
    reach = np.maximum(np.abs(columns - middle[0]), np.abs(rows - middle[1]))
    held = np.bincount(reach.astype(int), density[rows, columns], 1).cumsum()
    radius = cell * (2 + np.searchsorted(held, held[-1] * min(LETTERS_OF_AN_EXCERPT / max(letters, 1), 1)))
    excerpt = tuple(slice(max(int(centre - radius), 0), int(centre + radius)) for centre in focus[::-1])
    corners = on_scan(corners, to_scan)
    return {
        "box": [*corners.min(axis=0).astype(int).tolist(), *np.ptp(corners, axis=0).astype(int).tolist()],
        "focus": on_scan(focus, to_scan).astype(int).tolist(),
        "xHeight": round(float(x_height * abs(np.linalg.det(to_scan[:, :2])) ** 0.5), 1),
    }, excerpt


def body_of_text(inked: Array) -> Array:
    """The (x, y) of a well-filled spot near the middle. The fullest spot of all is often a stamp or a blot."""
    filled = cv2.blur(inked.astype(np.float32), (40, 14), borderType=cv2.BORDER_CONSTANT)
    rows, columns = np.nonzero(inked)
    spots = np.column_stack([columns, rows])
    if not len(spots):
        return np.zeros(2)
    fullness = filled[rows, columns]
    usual = spots[fullness >= np.median(fullness)]
    return usual[((usual - np.median(spots, axis=0)) ** 2).sum(axis=1).argmin()]
