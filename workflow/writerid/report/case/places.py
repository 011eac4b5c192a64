"""Where on a page to look: its writing, and the places that raise and lower its score against another page."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from threadpoolctl import threadpool_limits

from writerid.arrays import Array
from writerid.collection.case_pages import CasePage
from writerid.errors import InputError
from writerid.files import write_text
from writerid.methods.method import Method
from writerid.parallel import thread_map

VERSION = "691af1549676bf41"  # of places.json. Change it, to any other text, when the places would change.
ALIKE, UNLIKE = 4, 2
POINTS = 2000  # weighed on each page
RADIUS = 1.5  # of a place, in x-heights; viewer.js draws the same
OUTLINE_OF_A_LETTER = 4.7  # in x-heights

Place = tuple[int, int, int]  # x and y on the picture of the scan, and 1 if it raises the score or -1 if it lowers it


class Places:
    """Found once for each content, and kept in `file` for the next report."""

    def __init__(self, method: Method, file: Path) -> None:
        self.method, self.file = method, file
        self.writing: dict[str, dict[str, Any]] = {}
        self.pairs: dict[str, list[Place]] = {}
        with suppress(OSError, ValueError, KeyError, TypeError):  # absent or damaged: they are found again
            self.writing, self.pairs = json.loads(file.read_bytes())[VERSION]

    def find(self, pages: Iterable[CasePage], pairs: Iterable[tuple[CasePage, CasePage]], threads: int) -> None:
        partners: dict[str, dict[str, CasePage]] = defaultdict(dict)
        for pair in pairs:
            for page, other in (pair, pair[::-1]):
                if pair_key(page, other) not in self.pairs:
                    partners[key_of(page)][key_of(other)] = other
        due = {key: page for page in pages if (key := key_of(page)) not in self.writing or key in partners}
        with threadpool_limits(1):
            list(thread_map(lambda key: self.examine(due[key], [*partners.get(key, {}).values()]), due, threads))

    def examine(self, page: CasePage, others: Sequence[CasePage]) -> None:
        assert page.pictures and page.sample
        try:
            ink = page.pictures.read_ink()
        except InputError as error:
            page.pictures.ink.unlink(missing_ok=True)  # the store then encodes the page again
            raise InputError(f"The stored ink of {page.name} was damaged. Run again to replace it.") from error
        writing = self.writing[key_of(page)] = writing_of(ink.binary, ink.to_scan, page.sample.letters)
        if others:
            points, weights = self.method.contributions(ink, [other.sample for other in others if other.sample], POINTS)
            found = telling_places(on_scan(points, ink.to_scan), weights, RADIUS * writing["xHeight"])
            self.pairs.update(zip((pair_key(page, other) for other in others), found, strict=True))

    def save(self, pages: Iterable[CasePage]) -> None:
        """Forget whatever concerns a page that is no longer among `pages`."""
        keys = set(map(key_of, pages))
        writing = {key: self.writing[key] for key in sorted(keys & set(self.writing))}
        pairs = {pair: self.pairs[pair] for pair in sorted(self.pairs) if keys.issuperset(pair.split())}
        write_text(self.file, json.dumps({VERSION: [writing, pairs]}, separators=(",", ":")))


def key_of(page: CasePage) -> str:
    assert page.pictures, f"{page.name} was encoded without pictures"
    return page.pictures.key


def pair_key(page: CasePage, other: CasePage) -> str:
    return f"{key_of(page)} {key_of(other)}"


def on_scan(points: Array, to_scan: Array) -> Array:
    return points @ to_scan[:, :2].T + to_scan[:, 2]


def writing_of(binary: Array, to_scan: Array, letters: float) -> dict[str, Any]:
    """The writing's box, a spot in its midst and its x-height, in pixels of the scan's picture."""
    rows, columns = binary[::4], binary[:, ::4]
    crossings = np.count_nonzero(rows[:, 1:] != rows[:, :-1]) + np.count_nonzero(columns[1:] != columns[:-1])
    outline = 4 * crossings * np.pi / 4  # Crofton's formula
    x_height = max(outline / max(letters, 1) / OUTLINE_OF_A_LETTER, 4)

    cell = max(min(int(x_height / 3), *binary.shape), 1)
    density = cv2.blur(255 - binary, (cell, cell))[cell // 2 :: cell, cell // 2 :: cell]
    x, y, width, height = cv2.boundingRect(density)
    corners = on_scan(cell * np.array([[x, y], [x + width, y], [x, y + height], [x + width, y + height]]), to_scan)
    return {
        "box": [*corners.min(axis=0).astype(int).tolist(), *np.ptp(corners, axis=0).astype(int).tolist()],
        "focus": on_scan(cell * (body_of_text(density > 0) + 0.5), to_scan).astype(int).tolist(),
        "xHeight": round(float(x_height * abs(np.linalg.det(to_scan[:, :2])) ** 0.5), 1),
    }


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


def telling_places(points: Array, weights: Array, radius: float) -> list[list[Place]]:
    """For each row of `weights`, the separate places where the points add most, and least, against the page's mean."""
    if not len(points):
        return [[] for _ in weights]
    step, origin = radius / 2, points.min(axis=0)
    columns, rows = np.rint((points - origin) / step).astype(int).T
    height, width = rows.max() + 1, columns.max() + 1
    cells = rows * width + columns
    spots = np.unique(cells)  # a place is centred on ink
    y, x = np.divmod(spots, width)
    found = []
    for row in weights:
        grid = np.bincount(cells, row - row.mean(), height * width).reshape(height, width).astype(np.float32)
        sums = cv2.GaussianBlur(grid, (5, 5), 1.3, borderType=cv2.BORDER_CONSTANT).ravel()[spots]
        places = []
        for sign in [1] * ALIKE + [-1] * UNLIKE:
            best = (sign * sums).argmax()
            if sign * sums[best] > 0:
                places.append((int(origin[0] + step * x[best]), int(origin[1] + step * y[best]), sign))
                sums[np.hypot(x - x[best], y - y[best]) * step <= 2 * radius] = 0
        found.append(places)
    return found
