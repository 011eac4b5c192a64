"""From a scan's file to upright grey pages. The libraries tell formats apart by content, whatever the file's name."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from writerid.arrays import Array
from writerid.errors import InputError
from writerid.files import PathLike
from writerid.pages.folders import RAW_SUFFIXES, stamp_of
from writerid.pages.grey import MAX_PIXELS, TOO_LARGE, Page, check_size, grey_of, to_8_bits, with_square_pixels
from writerid.pages.tiff import CAMERA_RAW, RAW_TAGS, Frame, Tag, seek, tiff_pages

# Naming the formats keeps out those that Pillow hands to other programs, such as EPS.
FORMATS = ["PNG", "JPEG", "TIFF", "BMP", "GIF", "PPM", "WEBP", "JPEG2000", "AVIF"]
RESOLUTION_KEYS = ("dpi", "resolution", "aspect", "jfif_density")  # all but the first have no unit
NEARLY_BLACK = 64  # white in the high byte of 14-bit data

if Image.MAX_IMAGE_PIXELS:  # Pillow's own limit is below an A2 sheet
    Image.MAX_IMAGE_PIXELS = max(Image.MAX_IMAGE_PIXELS, MAX_PIXELS)


def read_page(path: PathLike, frame: int = 0) -> Page:
    """Page `frame` of a file, counted from 0. The InputError for a bad file gives the reason without the name."""
    with opened(path) as (source, file):
        if not isinstance(source, Image.Image):
            return page_of(source.render(frame))
        found = page_frames(source, path)[frame]
        seek(source, found)  # also for the first page: a HEIC file opens at its primary image
        return page_of(source, file, found.number)


def read_tint(path: PathLike, frame: int = 0) -> Array | None:
    """The upright page's Cb and Cr at about half its size, for pictures. None if it has no colour."""
    with opened(path) as (source, _):
        if isinstance(source, Image.Image):
            seek(source, page_frames(source, path)[frame])
            if Image.getmodebase(source.mode) == "L" or source.mode == "LAB":
                return None
            source.draft("RGB", (source.width // 2, source.height // 2))
        image = ImageOps.exif_transpose(source) if isinstance(source, Image.Image) else source.render(frame, True)
        layers = image.convert("RGBA" if image.has_transparency_data else "RGB")
        paper = Image.new("RGB", image.size, "white")
        paper.paste(layers, mask=layers if layers.mode == "RGBA" else None)
        tint = np.asarray(paper.convert("YCbCr"))[..., 1:]
        return tint if np.ptp(tint[::4, ::4]) > 1 else None


def read_image(image: Image.Image) -> Page:
    """The page of the caller's Pillow image, which stays as it is."""
    with reasons():
        file = getattr(image, "fp", None)
        if file and getattr(image, "tile", None) and image.format in FORMATS:  # not decoded yet: so read its file
            twin = Image.open(file, formats=FORMATS)
            twin.seek(image.tell())
            return page_of(twin, file, image.tell())
        return page_of(image)


def count_pages(path: PathLike) -> int:
    with opened(path) as (source, _):
        return len(page_frames(source, path) if isinstance(source, Image.Image) else source)


def page_frames(image: Any, path: PathLike) -> list[Frame]:
    """In formats other than TIFF and HEIF, further frames are previews or an animation."""
    if image.format == "TIFF" and (image.is_animated or any(tag in image.tag_v2 for tag in (*RAW_TAGS, Tag.SubIFDs))):
        return tiff_pages(path, stamp_of(path))
    return [Frame(number) for number in range(image.n_frames if image.format == "HEIF" else 1)]


def page_of(image: Image.Image, file: IO[bytes] | None = None, frame: int = 0) -> Page:
    """With `file`, the image is newly opened from it, and ours to change."""
    check_size(*image.size)
    is_16_bit = any(";16" in str(tile[3]) for tile in getattr(image, "tile", []))
    if file and image.format == "PNG":  # decoding skips the checksums
        Image.open(file, formats=["PNG"]).verify()
    elif file:
        image.draft("L", None)  # a JPEG then skips its colour planes
    orientation = image.getexif().get(Tag.Orientation, 1)
    if file and is_16_bit and image.mode == "RGB":
        grey = deep_grey(file, frame)
    else:
        image.load()  # which turns a TIFF, and removes its tag
        upright = image if image.getexif().get(Tag.Orientation, 1) == 1 else ImageOps.exif_transpose(image)
        grey = grey_of(upright)
        if file and image.mode in ("RGB", "RGBA") and (is_16_bit or image.format in ("PPM", "JPEG2000")):
            alpha = np.asarray(upright.getchannel("A") if image.mode == "RGBA" else 255, np.uint8)
            if 0 < min(grey.max(), alpha.max()) <= NEARLY_BLACK:
                grey = np.rint(255 - (255 - deep_grey(file, frame)) * (alpha / np.float32(alpha.max()))).astype("u1")
    resolution = next((image.info[key] for key in RESOLUTION_KEYS if key in image.info), (0, 0))
    across, down = map(float, resolution[::-1] if orientation in (5, 6, 7, 8) else resolution)
    return replace(with_square_pixels(grey, across, down), orientation=orientation if orientation in range(9) else 1)


def deep_grey(file: IO[bytes], frame: int) -> Array:
    """Of 16-bit colour, Pillow keeps the high bytes, which hold just 4 bits of 12-bit data. OpenCV keeps all."""
    import cv2

    file.seek(0)
    content = np.frombuffer(file.read(), np.uint8)
    whole, frames = cv2.imdecodemulti(content, cv2.IMREAD_ANYDEPTH, range=(frame, frame + 1))
    if not whole:
        raise ValueError("its 16-bit colour data does not decode")
    return frames[0] if frames[0].dtype == np.uint8 else to_8_bits(frames[0])


@contextmanager
def opened(path: PathLike) -> Iterator[tuple[Any, IO[bytes]]]:
    """A Pillow image or a PDF, and its file."""
    with reasons():
        if Path(path).is_fifo():  # opening it would wait for ever
            raise InputError("it is a pipe, not a file")
        with Path(path).open("rb") as file, open_by_content(file, Path(path).suffix[1:].lower()) as source:
            yield source, file


@contextmanager
def reasons() -> Iterator[None]:
    """Whatever a decoder raises inside the block becomes an InputError."""
    try:
        yield
    except InputError, MemoryError, ImportError:
        raise
    except Image.DecompressionBombError as error:
        raise InputError(TOO_LARGE) from error
    except Exception as error:  # on damaged data, decoders raise nearly every kind
        if isinstance(error, OSError) and error.strerror:
            raise InputError(f"the file cannot be read ({error.strerror})") from error
        raise InputError(f"the file is damaged or cut short ({str(error).strip()})") from error


def open_by_content(file: IO[bytes], suffix: str) -> Any:
    if not file.read(1):
        raise InputError("the file is empty")
    with suppress(UnidentifiedImageError):
        image = Image.open(file, formats=FORMATS)
        if image.format != "TIFF" or suffix not in RAW_SUFFIXES:  # what opens of a raw file is its preview
            return image
    if suffix in RAW_SUFFIXES:
        raise InputError(CAMERA_RAW)
    # These two libraries are slow to import, and most collections need neither.
    import pi_heif

    from writerid.pages.pdf import open_pdf

    file.seek(0)
    # Registering the plugin would replace the one that the caller's program may use.
    return pi_heif.HeifImageFile(file) if pi_heif.is_supported(file) else open_pdf(file)
