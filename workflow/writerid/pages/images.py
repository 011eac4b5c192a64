"""From a scan's file to upright grey pages. The libraries tell formats apart by content, whatever the file's name."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from writerid.arrays import Array
from writerid.errors import InputError
from writerid.files import PathLike

MAX_PIXELS = 160_000_000  # an A2 sheet at 600 dpi has 139 million
TOO_LARGE = f"the image has more than the limit of {MAX_PIXELS // 10**6} megapixels; scan it at a lower resolution"

# Naming the formats keeps out those that Pillow hands to other programs, such as EPS.
FORMATS = ("PNG", "JPEG", "TIFF", "BMP", "GIF", "PPM", "WEBP", "JPEG2000", "AVIF")
# In the other formats, further frames are previews or an animation.
FORMATS_WITH_PAGES = ("TIFF", "HEIF")
SUBFILE_TYPE, PHOTOMETRIC = 254, 262  # TIFF tags
PREVIEW_OR_MASK = 0b101

if Image.MAX_IMAGE_PIXELS:  # Pillow's own limit is below an A2 sheet
    Image.MAX_IMAGE_PIXELS = max(Image.MAX_IMAGE_PIXELS, MAX_PIXELS)


@dataclass(frozen=True)
class Page:
    grey: Array  # (height, width) uint8
    dpi: float | None  # as the file claims it, which is often false


def read_page(path: PathLike, frame: int = 0) -> Page:
    """Page `frame` of a file, counted from 0. The InputError for a bad file gives the reason without the name."""
    with opened(path) as source:
        if isinstance(source, Image.Image):
            if frame or is_preview(source):
                source.seek(page_frames(source)[frame])
            return page_of(source, path)
        return page_of(source.render(frame, MAX_PIXELS), path)


def count_pages(path: PathLike) -> int:
    with opened(path) as source:
        return len(page_frames(source) if isinstance(source, Image.Image) else source)


def page_of(image: Image.Image, path: PathLike) -> Page:
    if image.width * image.height > MAX_PIXELS:
        raise InputError(TOO_LARGE)
    dpi = float(image.info.get("dpi", [0])[0])
    if image.mode == "RGB" and any(";16" in str(tile.args) for tile in getattr(image, "tile", [])):
        grey = read_deep_colour(path, image.tell())
    else:
        image.draft("L", None)  # a JPEG then skips its colour planes
        ImageOps.exif_transpose(image, in_place=True)
        grey = grey_of(image)
    return Page(grey, dpi if dpi > 1 else None)


def read_deep_colour(path: PathLike, frame: int) -> Array:
    """Of 16-bit colour, Pillow keeps the high bytes, which hold just 4 bits of 12-bit data. OpenCV keeps all."""
    import cv2

    whole, frames = cv2.imdecodemulti(np.fromfile(path, np.uint8), cv2.IMREAD_ANYDEPTH, range=(frame, frame + 1))
    if not whole:
        raise ValueError("its 16-bit colour data does not decode")
    return to_8_bits(frames[0])


def grey_of(image: Image.Image) -> Array:
    if image.mode.startswith(("I", "F")):
        grey = to_8_bits(np.asarray(image))
        # Pillow honours white-is-zero only up to 8 bits.
        return 255 - grey if getattr(image, "tag_v2", {}).get(PHOTOMETRIC) == 0 else grey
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
    if image.shape[0] * image.shape[1] > MAX_PIXELS:
        raise InputError(TOO_LARGE)
    return grey_of(Image.fromarray(image if image.dtype == np.uint8 else to_8_bits(image)))


def to_8_bits(samples: Array) -> Array:
    """Scale by the bits really in use, since scanners put 10, 12 or 14 of them into a 16-bit file."""
    white = 2 ** max(round(float(samples.max())), 1).bit_length() - 1
    scaled = np.multiply(samples, 255 / white, dtype=np.float32)
    return np.rint(scaled.clip(0, 255, out=scaled), out=scaled).astype(np.uint8)


def is_preview(image: Image.Image) -> bool:
    return bool(getattr(image, "tag_v2", {}).get(SUBFILE_TYPE, 0) & PREVIEW_OR_MASK)


def page_frames(image: Image.Image) -> list[int]:
    frames = []
    for frame in range(getattr(image, "n_frames", 1) if image.format in FORMATS_WITH_PAGES else 0):
        image.seek(frame)
        if not is_preview(image):
            frames.append(frame)
    return frames or [0]


@contextmanager
def opened(path: PathLike) -> Iterator[Any]:
    """A Pillow image or a PDF. Whatever a decoder raises inside the block becomes an InputError."""
    try:
        if Path(path).is_fifo():  # opening it would wait for ever
            raise InputError("it is a pipe, not a file")
        with Path(path).open("rb") as file, open_by_content(file) as source:
            yield source
    except (InputError, MemoryError, ImportError):
        raise
    except Image.DecompressionBombError as error:
        raise InputError(TOO_LARGE) from error
    except Exception as error:  # on damaged data, decoders raise nearly every kind
        if isinstance(error, OSError) and error.strerror:
            raise InputError(f"the file cannot be read ({error.strerror})") from error
        raise InputError(f"the file is damaged or cut short ({str(error).strip()})") from error


def open_by_content(file: BinaryIO) -> Any:
    if not file.read(1):
        raise InputError("the file is empty")
    try:
        return Image.open(file, formats=FORMATS)
    except UnidentifiedImageError:
        # These two libraries are slow to import, and most collections need neither.
        import pillow_heif

        from writerid.pages.pdf import open_pdf

    file.seek(0)
    if pillow_heif.is_supported(file):
        pillow_heif.register_heif_opener()
        return Image.open(file, formats=["HEIF"])
    return open_pdf(file)
