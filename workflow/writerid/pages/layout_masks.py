"""Laying a layout over its scan, which may have been resized, or may carry an orientation tag."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from PIL import ExifTags, Image, ImageOps

from writerid.arrays import Array
from writerid.errors import InputError
from writerid.pages.grey import Page
from writerid.pages.layouts import ALL_ZONES, UNTYPED, Layout, parse_layouts, xml_faults

PROPORTION_ERROR = 0.02  # more means that the scan was cropped or turned since
MOST_LINES_OUTSIDE = 0.1
TRIAL_SIDE = 1000  # pixels, at which lines still stand apart
SIDEWAYS = (5, 6, 7, 8)  # of the orientation tag


@dataclass(frozen=True)
class PageLayout:
    """One scan's layout, before it is parsed."""

    name: str  # relative to the folder given
    path: str
    sha256: str
    zones: tuple[str, ...]  # none for the main text
    page: int = 0
    pages: int = 1  # that the file must describe

    @property
    def identity(self) -> str:
        return f"{self.sha256} {self.page} {self.pages} {sorted({zone.casefold() for zone in self.zones})}"

    def mask(self, page: Page) -> Array:
        """The chosen lines, as a boolean array like `page.grey`."""
        try:
            return mask_on(self.read(), page, self.zones)
        except InputError as error:
            raise InputError(f"its layout {self.name} cannot be used: {error}") from error

    def read(self) -> Layout:
        with xml_faults():
            content = Path(self.path).read_bytes()
        if hashlib.sha256(content).hexdigest() != self.sha256:
            raise InputError("it changed during the run; run again")
        if len(layouts := parse_layouts(content)) != self.pages:
            raise InputError(f"the numbers of pages differ, {len(layouts)} in it and {self.pages} in the scan")
        return layouts[self.page]


def mask_on(layout: Layout, page: Page, zones: tuple[str, ...] = ()) -> Array:
    if not layout.chosen(zones):
        kinds = ", ".join(sorted({line.zone or UNTYPED for line in layout.lines}))
        elsewhere = f" in {', '.join(zones) or 'the main text'}, only in {kinds}; see --zones"
        raise InputError("it has no line" + elsewhere * bool(kinds))
    # Some programs show the stored pixels and ignore the tag, and no layout says which it was drawn on.
    fitting = [orientation for orientation in sorted({1, page.orientation}) if fits(layout, page, orientation)]
    if not fitting:
        rows, columns = page.scanned_shape or page.grey.shape
        stated = "it was made for a page of {:.0f} x {:.0f}".format(*layout.size)
        reason = stated if all(layout.size) else "its lines reach beyond the page"
        raise InputError(f"{reason}, which does not fit the scan's {columns} x {rows} pixels")
    if all(layout.size) and not lies_within(layout, layout.size):
        raise InputError("its lines lie outside the page that it describes")
    if len(fitting) > 1:
        fitting.sort(key=lambda orientation: -agreement(layout, page, orientation))
    return drawn(layout, page, fitting[0], zones)


def as_stored(shape: tuple[int, ...], orientation: int) -> tuple[int, ...]:
    return shape[::-1] if orientation in SIDEWAYS else shape


def fits(layout: Layout, page: Page, orientation: int) -> bool:
    """A fax's layout has the proportions of its pixels, or in millimetres those of its paper."""
    shapes = [as_stored(shape, orientation) for shape in (page.scanned_shape or page.grey.shape, page.grey.shape)]
    width, height = layout.size
    if not width:
        return lies_within(layout, shapes[0][::-1])
    return any(abs(np.log(width * rows / (height * columns))) < PROPORTION_ERROR for rows, columns in shapes)


def lies_within(layout: Layout, size: tuple[float, ...]) -> bool:
    middles = np.array([line.polygon.mean(axis=0) for line in layout.lines])
    return bool(((middles < 0) | (middles > size)).any(axis=1).mean() <= MOST_LINES_OUTSIDE)


def drawn(layout: Layout, page: Page, orientation: int, zones: tuple[str, ...]) -> Array:
    """The mask on the upright page, of a layout whose own pixels need this orientation tag to be upright."""
    image = Image.fromarray(layout.mask(as_stored(page.scanned_shape or page.grey.shape, orientation), zones))
    image.getexif()[ExifTags.Base.Orientation] = orientation
    ImageOps.exif_transpose(image, in_place=True)
    return np.asarray(image.resize(page.grey.shape[::-1], Image.Resampling.NEAREST).convert("L")) > 0


def agreement(layout: Layout, page: Page, orientation: int) -> float:
    """How much fine, dark detail the lines cover."""
    zoom = min(1, TRIAL_SIDE / max(page.grey.shape))
    grey, mask = (
        cv2.resize(image, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
        for image in (page.grey, drawn(layout, page, orientation, (ALL_ZONES,)).view(np.uint8))
    )
    return cv2.mean(cv2.morphologyEx(grey, cv2.MORPH_BLACKHAT, np.ones((7, 7), np.uint8)), mask)[0]
