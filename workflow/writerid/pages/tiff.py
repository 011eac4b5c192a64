"""Which frames of a TIFF file are pages, and reaching one without passing all those before it."""

from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from PIL import ExifTags, Image

from writerid.errors import InputError
from writerid.files import PathLike
from writerid.pages.grey import check_size, grey_of

Tag = ExifTags.Base
PREVIEW_OR_MASK, MASK_PHOTOMETRIC = 0b101, 4
RAW_TAGS = (Tag.DNGVersion, Tag.CFAPattern, 50752)  # the last is Canon's layout of the sensor data
CAMERA_RAW = "it is a camera raw file; export it as TIFF or JPEG"


class Frame(NamedTuple):
    number: int
    offset: int = 0  # of its tags in a TIFF file
    size: tuple[int, int] = (0, 0)


@lru_cache(maxsize=64)
def tiff_pages(path: PathLike, stamp: tuple[int, ...]) -> list[Frame]:
    """Remembered for as long as the stamp stays the same. Only tags are read, since Pillow cannot seek to a mask."""
    frames: list[Frame] = []
    image: Any
    with Image.open(path, formats=["TIFF"]) as image:
        tags, offset, seen = image.tag_v2, image.tag_v2.offset, set[int]()
        while offset and offset not in seen:
            image.fp.seek(offset)
            tags.load(image.fp)
            is_preview = tags.get(Tag.NewSubfileType, 0) & PREVIEW_OR_MASK
            if any(tag in tags for tag in RAW_TAGS) or (is_preview and not seen and Tag.SubIFDs in tags):
                raise InputError(CAMERA_RAW)
            if Tag.ImageLength not in tags:
                raise ValueError(f"frame {len(seen) + 1} is missing")
            if not is_preview and tags.get(Tag.PhotometricInterpretation) != MASK_PHOTOMETRIC:
                frames.append(Frame(len(seen), offset, (tags[Tag.ImageWidth], tags[Tag.ImageLength])))
            seen.add(offset)
            offset = tags.next
    further = [frame for above, frame in pairwise(frames) if not is_reduced_copy(path, frame, above)]
    return frames[:1] + further or [Frame(0)]


def is_reduced_copy(path: PathLike, small: Frame, large: Frame) -> bool:
    """As the levels of a pyramid are. Going by size alone would drop a page scanned at half the resolution."""
    factor = round(large.size[0] / max(small.size[0], 1))
    if factor < 2 or np.abs(np.divide(large.size, factor) - small.size).max() > 1:
        return False
    size, thumbnails = [min(side // 4 + 1, 256) for side in small.size], []
    for frame in (small, large):
        with Image.open(path, formats=["TIFF"]) as image:
            seek(image, frame)
            check_size(*image.size)
            thumbnails.append(np.asarray(Image.fromarray(grey_of(image)).resize(size, Image.Resampling.BOX)).ravel())
    with np.errstate(all="ignore"):  # a blank frame correlates with nothing
        return bool(np.corrcoef(thumbnails)[0, 1] > 0.9)


def seek(image: Any, frame: Frame) -> None:
    """In a newly opened file. Pillow has no call for an offset, so it is told that the second frame lies there."""
    if frame.number and frame.offset:
        image._TiffImageFile__next = frame.offset
        image.seek(1)
        if image.tag_v2.offset == frame.offset:
            return
    image.seek(frame.number)
