"""Pages to learn from: reduced, with the ink inside their layout's lines marked as writing."""

from collections.abc import Sequence

import cv2
import numpy as np

from writerid.arrays import Array, save_arrays
from writerid.datasets.listing import ListedPage, read_listing
from writerid.ink.polarity import bright_paper
from writerid.ink.ruling import erase_ruling
from writerid.ink.view import WORKING_SIZE, InkView, guess_size, ink_level, resized, size_of_marks, square
from writerid.pages.layouts import read_layout

SOURCE_SIZE = 1.35 * WORKING_SIZE  # so that most scenes are reduced from it, and stay sharp
OUTSIDE, UNSURE, INSIDE = 0, 128, 255
NOT_WRITING = {"DecorationZone", "DropCapitalZone", "GraphicZone", "StampZone"}
SOMETIMES_WRITING = {"MarginTextZone", "MusicZone", "NumberingZone", "RunningTitleZone", "TitlePageZone"}


def store_sources(listing: str, sources: str, most_pages: int, seed: int) -> None:
    cv2.setNumThreads(1)
    pages = fitting_pages(read_listing(listing))
    chosen = [pages[row] for row in np.random.default_rng(seed).permutation(len(pages))[:most_pages]]
    found = [source for source in map(source_of, chosen) if source[..., 1].any()]
    save_arrays(sources, **{str(number): source for number, source in enumerate(found)})


def fitting_pages(pages: Sequence[ListedPage]) -> list[ListedPage]:
    """Those with a layout. A set without any holds nothing but writing, and lends every second writer."""
    lent = set(sorted({page.writer for page in pages})[::2])
    return [page for page in pages if page.layout] or [page for page in pages if page.writer in lent]


def source_of(page: ListedPage) -> Array:
    """Shape (H, W, 3): the grey page, its writing in units of each line's darkness, and where the lines are."""
    grey = bright_paper(page.grey())
    source = _marked(resized(grey, min(SOURCE_SIZE / guess_size(grey), 1)), page.layout)
    zoom = SOURCE_SIZE / size_of_marks(source[..., 1] > 128) * len(source) / len(grey)
    return _marked(resized(grey, min(zoom, 2)), page.layout)


def _marked(grey: Array, layout_file: str) -> Array:
    darkness = InkView.of(grey).darkness
    levels, place = np.full(grey.shape, ink_level(darkness), np.float32), np.full_like(grey, INSIDE)
    if layout_file:
        layout = read_layout(layout_file)
        scale = np.divide(grey.shape[::-1], layout.size)
        place[:] = OUTSIDE
        for line in layout.lines:
            polygon = np.rint(line.polygon * scale).astype(np.int32)
            x, y, width, height = cv2.boundingRect(np.maximum(polygon, 0))
            if line.zone not in NOT_WRITING and (box := darkness[y : y + height, x : x + width]).size:
                cv2.fillPoly(levels, [polygon], ink_level(box))
                cv2.fillPoly(place, [polygon], UNSURE if line.zone == "NumberingZone" else INSIDE)
        # Polygons cut ascenders off, and not every note has a line.
        near = cv2.dilate(place, square(1.5 * SOURCE_SIZE))
        for zone in layout.zones:
            if zone.kind in SOMETIMES_WRITING:
                cv2.fillPoly(near, [np.rint(zone.polygon * scale).astype(np.int32)], UNSURE)
        place[(near > 0) & (place == OUTSIDE)] = UNSURE
    writing = cv2.convertScaleAbs(darkness / levels * (place == INSIDE), alpha=255)
    if layout_file:
        marks = cv2.compare(writing, np.array([80]), cv2.CMP_GT)
        unruled = erase_ruling(marks, darkness, SOURCE_SIZE / 6)
        writing[(cv2.dilate(marks - unruled, square(3)) > 0) & (unruled == 0)] = 0
    return np.dstack([grey, writing, place])
