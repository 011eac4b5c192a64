"""What another pen, paper or scanner does to a page. Used to train for robustness and to measure it.

Each function takes a grey page and a strength, and gives a new grey page. Lengths are in the page's pixels.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import cv2
import numpy as np

from writerid.arrays import Array

NATIVE_DPI = 300.0
_SUBPIXELS = 3


def rescale(grey: Array, factor: float) -> Array:
    """The page scanned at `factor` times its resolution."""
    return cv2.resize(grey, None, fx=factor, fy=factor, interpolation=cv2.INTER_AREA if factor < 1 else cv2.INTER_CUBIC)


def thicken(grey: Array, pixels: float = 1.0) -> Array:
    """A broader pen: every stroke grows by `pixels` on each side, which may be a fraction."""
    whole = int(pixels)
    inner, outer = (cv2.erode(grey, _disc(radius)) for radius in (whole, whole + 1))
    if pixels == whole:
        return inner
    return cv2.GaussianBlur(cv2.addWeighted(inner, whole + 1 - pixels, outer, pixels - whole, 0), (0, 0), 0.6)


def thin(grey: Array, pixels: float = 1.0) -> Array:
    """A finer pen: every stroke loses `pixels` on each side, but keeps a core about a pixel wide."""
    fine = cv2.resize(grey, None, fx=_SUBPIXELS, fy=_SUBPIXELS, interpolation=cv2.INTER_LINEAR)
    ink = cv2.threshold(fine, 0, 1, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)[1]
    depth = cv2.distanceTransform(ink, cv2.DIST_L2, 5)
    ridge = (depth > 0) & (depth >= cv2.dilate(depth, np.ones((3, 3), np.uint8)) - 0.7)
    core = cv2.dilate(ridge.astype(np.uint8), np.ones((3, 3), np.uint8)) > 0
    kept = (depth > pixels * _SUBPIXELS) | core
    paper = cv2.dilate(fine, _disc(round(pixels * _SUBPIXELS) + _SUBPIXELS))
    return cv2.resize(np.where(kept, fine, paper), grey.shape[::-1], interpolation=cv2.INTER_AREA)


def rule(
    grey: Array, pitch: float = 94.0, *, tone: int = 90, width: int = 2, degrees: float = 0.0, squared: bool = False
) -> Array:
    """Ruled or squared paper, with lines of the grey level `tone`. The default pitch is 8 mm at 300 dpi."""
    y, x = (axis.astype(np.float32) for axis in np.ogrid[: grey.shape[0], : grey.shape[1]])
    cos, sin = float(np.cos(np.radians(degrees))), float(np.sin(np.radians(degrees)))
    cover = np.zeros(grey.shape, np.float32)
    for across in [y * cos + x * sin, x * cos - y * sin][: 1 + squared]:
        offset = np.abs((across - (width - 1) / 2) % pitch - pitch // 2)
        cover = np.maximum(cover, np.clip((width + 1) / 2 - offset, 0, 1))
    return _darken(grey, 1 - cover * (1 - tone / 255))


def shade(grey: Array, depth: float = 0.6, degrees: float = 25.0, softness: float = 0.05) -> Array:
    """A shadow over half the page that takes away `depth` of the light. Its edge is `softness` of the page wide."""
    height, width = grey.shape
    y, x = (axis.astype(np.float32) for axis in np.ogrid[:height, :width])
    cos, sin = float(np.cos(np.radians(degrees))), float(np.sin(np.radians(degrees)))
    along = ((x - width / 2) * cos + (y - height / 2) * sin) / max(height, width)
    return _darken(grey, 1 - depth * (0.5 + 0.5 * np.tanh(along / softness)))


def frame(grey: Array, pixels: int = 80, seed: int = 0) -> Array:
    """The scanner's black lid around the sheet: about `pixels` wide, unequal, grainy and not quite straight."""
    random = np.random.default_rng(seed)
    top, bottom, left, right = (int(side) for side in random.uniform(0.5, 1.5, 4) * pixels)
    page = np.pad(grey, ((top, bottom), (left, right)), constant_values=int(np.median(grey)))
    corners = np.array([[left, top], [-right, top], [-right, -bottom], [left, -bottom]])
    corners = corners + np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * page.shape[::-1]
    corners = corners + np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * random.uniform(0.1, 0.4, (4, 2)) * pixels
    sheet = cv2.fillConvexPoly(np.zeros_like(page), corners.astype(np.int32), 255)
    return np.where(sheet > 0, page, random.integers(0, 24, page.shape, np.uint8))


def skew(grey: Array, degrees: float = 3.0) -> Array:
    """The sheet turned anticlockwise, on a canvas large enough to keep its corners."""
    height, width = grey.shape
    turn = cv2.getRotationMatrix2D((width / 2, height / 2), degrees, 1)
    size = np.abs(turn[:, :2]) @ (width, height)
    turn[:, 2] += (size - (width, height)) / 2
    return cv2.warpAffine(grey, turn, (round(size[0]), round(size[1])), borderValue=float(np.median(grey)))


def compress(grey: Array, quality: int = 50) -> Array:
    """Saved as a JPEG and read again."""
    encoded = cv2.imencode(".jpg", grey, [cv2.IMWRITE_JPEG_QUALITY, quality])[1]
    return np.asarray(cv2.imdecode(encoded, cv2.IMREAD_GRAYSCALE))


def pencil(grey: Array, grain: float = 0.35, seed: int = 0) -> Array:
    """Pale strokes that take only on the paper's tooth, on grey paper. `grain` is their relative deviation."""
    random = np.random.default_rng(seed)
    tooth = cv2.GaussianBlur(np.asarray(random.standard_normal(grey.shape, np.float32)), (0, 0), 0.8)
    lead = cv2.GaussianBlur(1 - grey.astype(np.float32) / 255, (0, 0), 0.9) * (1 + grain * tooth / tooth.std()).clip(0)
    return (225 - 90 * lead + 4 * random.standard_normal(grey.shape, np.float32)).clip(0, 255).astype(np.uint8)


def felt_pen(grey: Array, pixels: float = 2.5) -> Array:
    """Broad, round strokes that bleed into each other."""
    return cv2.GaussianBlur(thicken(grey, pixels), (0, 0), 1.5)


def invert(grey: Array) -> Array:
    """White writing on black, as on a microfilm negative."""
    return 255 - grey


def _disc(radius: int) -> Array:
    y, x = np.ogrid[-radius : radius + 1, -radius : radius + 1]
    return (x * x + y * y <= (radius + 0.5) ** 2).astype(np.uint8)


def _darken(grey: Array, light: Array) -> Array:
    return np.rint(grey * light).astype(np.uint8)


@dataclass(frozen=True)
class Alteration:
    """One row of the robustness table, for a page scanned at `NATIVE_DPI`."""

    title: str
    apply: Callable[[Array], Array]
    dpi: float | None = NATIVE_DPI
    """The resolution tag that the altered page carries, true or not."""


def _at(dpi: float) -> Callable[[Array], Array]:
    return partial(rescale, factor=dpi / NATIVE_DPI)


ALTERATIONS: dict[str, Alteration] = {
    "unaltered": Alteration("Unaltered", np.copy),
    **{f"{dpi}dpi": Alteration(f"{dpi} dpi, tagged truly", _at(dpi), dpi) for dpi in (72, 100, 150, 200, 400, 600)},
    **{f"{dpi}dpi-untagged": Alteration(f"{dpi} dpi, untagged", _at(dpi), None) for dpi in (200, 400)},
    **{f"{dpi}dpi-mistagged": Alteration(f"{dpi} dpi, tagged 300", _at(dpi)) for dpi in (200, 400)},
    "thicker": Alteration("Strokes a pixel thicker on each side", thicken),
    "thinner": Alteration("Strokes a pixel thinner on each side", thin),
    "felt": Alteration("A felt pen", felt_pen),
    "pencil": Alteration("Grainy pencil", pencil),
    "ruled": Alteration("Ruled paper", rule),
    "squared": Alteration("Squared paper", partial(rule, pitch=59.0, squared=True)),
    "shadow": Alteration("A shadow", shade),
    "border": Alteration("A black border", frame),
    "skew": Alteration("3° of skew", skew),
    "jpeg": Alteration("JPEG at quality 50", compress),
    "inverted": Alteration("White on black", invert),
}
