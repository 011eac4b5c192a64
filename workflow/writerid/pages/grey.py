"""From decoded pixels of any kind to a grey page with square pixels."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PIL import ExifTags, Image

from writerid.arrays import Array
from writerid.errors import InputError

MAX_PIXELS = 160_000_000  # an A2 sheet at 600 dpi has 139 million
TOO_LARGE = f"the image has more than the limit of {MAX_PIXELS // 10**6} megapixels; scan it at a lower resolution"
MAX_ELONGATION = 200  # one line of writing stays well below this


@dataclass(frozen=True)
class Page:
    grey: Array  # (height, width) uint8
    scanned_shape: tuple[int, ...] | None = None  # if the scan was stretched to make its pixels square
    orientation: int = 1  # the file's tag, which has been applied

    def in_scan(self, box: Sequence[int], corner: Sequence[int]) -> list[int]:
        """A box on the crop that starts at `corner`, in the scan's own pixels and within them."""
        sides = np.array((self.scanned_shape or self.grey.shape)[::-1])
        ends = np.cumsum(np.reshape(box, (2, 2)), axis=0) * sides / self.grey.shape[::-1] + corner
        first, last = np.rint(ends).astype(int).clip(0, sides)
        return [*first.tolist(), *(last - first).tolist()]

    def crop(self, x: int, y: int, width: int, height: int) -> Array:
        """The region is in the upright scan's own pixels, as an image viewer counts them."""
        rows, columns = self.scanned_shape or self.grey.shape
        if x >= columns or y >= rows:
            raise InputError(f"its region lies outside the page, which has {columns} x {rows} pixels")
        top, bottom = (edge * self.grey.shape[0] // rows for edge in (y, y + height))
        left, right = (edge * self.grey.shape[1] // columns for edge in (x, x + width))
        return np.ascontiguousarray(self.grey[top:bottom, left:right])


def check_size(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise InputError(TOO_LARGE)
    if max(width, height) > MAX_ELONGATION * min(width, height):
        raise InputError(f"the image, of {width} x {height} pixels, is too narrow to be a page")


def is_stretched(across: float, down: float) -> bool:
    """Less of a difference between the resolutions is rounding, and more is a false tag."""
    return 1.02 * min(across, down) < max(across, down) < 5 * min(across, down)


def with_square_pixels(grey: Array, across: float, down: float) -> Page:
    """Enlarge the direction of the lower resolution, which a fax halves, so that no detail is lost."""
    if not is_stretched(across, down):
        return Page(grey)
    finer = max(across, down)
    size = round(grey.shape[1] * finer / across), round(grey.shape[0] * finer / down)
    check_size(*size)
    return Page(np.asarray(Image.fromarray(grey).resize(size, Image.Resampling.BICUBIC)), grey.shape)


def grey_of(image: Image.Image) -> Array:
    if image.mode.startswith(("I", "F")):
        grey = to_8_bits(np.asarray(image))
        # Pillow honours white-is-zero only up to 8 bits.
        return 255 - grey if getattr(image, "tag_v2", {}).get(ExifTags.Base.PhotometricInterpretation) == 0 else grey
    if image.has_transparency_data:
        layers = image.convert("RGBA")
        image = Image.new("L", image.size, 255)
        image.paste(layers.convert("L"), mask=layers.getchannel("A"))
    elif image.mode == "LAB":
        image = image.getchannel("L")
    return np.asarray(image if image.mode == "L" else image.convert("L"))


def grey_of_array(image: Array) -> Array:
    """From grey (height, width), RGB or RGBA; as booleans, integers or floats."""
    if image.ndim == 3 and image.shape[2] == 1:
        image = image[..., 0]
    is_image = image.size and (image.ndim == 2 or (image.ndim == 3 and image.shape[2] <= 4))
    if not is_image or image.dtype.kind not in "buif" or not np.isfinite(image.max()):
        raise InputError(f"the array, {image.dtype} of shape {image.shape}, is not a grey, RGB or RGBA image")
    check_size(image.shape[1], image.shape[0])
    return grey_of(Image.fromarray(image if image.dtype == np.uint8 else to_8_bits(image)))


def to_8_bits(samples: Array) -> Array:
    """Scale by the bits really in use, since scanners put 10, 12 or 14 of them into a 16-bit file."""
    white = 2 ** max(round(float(samples.max())), 1).bit_length() - 1
    scaled = np.multiply(samples, 255 / white, dtype=np.float32)
    return np.rint(scaled.clip(0, 255, out=scaled), out=scaled).astype(np.uint8)
