"""What the store keeps of a page for the report: a small copy of the scan, perhaps a fine one, and its ink."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np

from writerid.arrays import Array
from writerid.errors import InputError
from writerid.files import atomic
from writerid.ink.cleaning import Ink
from writerid.pages.images import read_page

SCAN_PIXELS = 1_500_000  # an A4 page at about 125 dpi
SCAN_QUALITY, DETAIL_QUALITY = 60, 80
DETAIL_PIXELS = 16_000_000
LEAST_X_HEIGHT = 12  # pixels, in which hairlines show
OUTLINE_OF_A_LETTER = 4.7  # in x-heights


@dataclass(frozen=True)
class Pictures:
    folder: Path
    key: str  # changes whenever the pictures would
    scan_size: tuple[int, int]  # width and height of the picture `scan`
    ink_size: tuple[int, int]
    ink_to_scan: list[list[float]]  # (2, 3) affine map from the picture `ink` to the picture `scan`
    printed: bool
    detailed: bool = False
    in_full: bool = False  # all the detail that the scan has is there

    @property
    def files(self) -> list[Path]:
        return [self.scan, self.ink, *[self.detail] * self.detailed]

    @property
    def detail(self) -> Path:
        """What `scan` shows, more finely and in colour."""
        return self.folder / f"{self.key}-detail.jpg"

    @property
    def scan(self) -> Path:
        """A grey JPEG of the page, or of its region, turned upright."""
        return self.folder / f"{self.key}.jpg"

    @property
    def ink(self) -> Path:
        """A 1-bit PNG of exactly the binary page that was encoded."""
        return self.folder / f"{self.key}.png"

    def holds(self, ink: Ink) -> bool:
        with suppress(InputError):  # damaged
            return np.array_equal(self.read_ink().binary, ink.binary) and self.printed == ink.printed
        return False

    def read_ink(self) -> Ink:
        to_scan = np.array(self.ink_to_scan)
        scale = float(abs(np.linalg.det(to_scan[:, :2])) ** -0.5)
        return Ink(binary=read_page(self.ink).grey, to_scan=to_scan, scale=scale, printed=self.printed)


def x_height_of(binary: Array, letters: float) -> float:
    rows, columns = binary[::4], binary[:, ::4]
    crossings = np.count_nonzero(rows[:, 1:] != rows[:, :-1]) + np.count_nonzero(columns[1:] != columns[:-1])
    outline = 4 * crossings * np.pi / 4  # Crofton's formula
    return float(max(outline / max(letters, 1) / OUTLINE_OF_A_LETTER, 4))


def save_pictures(folder: Path, key: str, grey: Array, ink: Ink) -> Pictures:
    factor = _factor_of(grey)
    scan, to_scan = _reduced(grey, factor), ink.to_scan / factor
    for _ in range(ink.turned // 90):  # a quarter turn clockwise takes (x, y) to (height - 1 - y, x)
        to_scan = np.array([(0, 0, len(scan) - 1) - to_scan[1], to_scan[0]])
        scan = cv2.rotate(scan, cv2.ROTATE_90_CLOCKWISE)
    scan_size, ink_size = ((image.shape[1], image.shape[0]) for image in (scan, ink.binary))
    pictures = Pictures(folder, key, scan_size, ink_size, to_scan.tolist(), bool(ink.printed))
    write_image(pictures.scan, scan, [cv2.IMWRITE_JPEG_QUALITY, SCAN_QUALITY])
    write_image(pictures.ink, ink.binary, [cv2.IMWRITE_PNG_BILEVEL, 1])
    return pictures


def with_detail(
    pictures: Pictures, grey: Array, ink: Ink, letters: float, read_tint: Callable[[], Array | None], in_full: bool
) -> Pictures:
    """Unless `in_full`, only where the small picture's letters are too small, and only as fine as they need."""
    small, finest = _factor_of(grey), int(np.ceil((grey.size / DETAIL_PIXELS) ** 0.5))
    factor = max(finest, 0 if in_full else int(x_height_of(ink.binary, letters) / ink.scale / LEAST_X_HEIGHT))
    tint = read_tint() if in_full or factor < small else None
    if factor >= small and tint is None:
        return replace(pictures, in_full=in_full)
    detail = _reduced(grey[: len(grey) // small * small, : grey.shape[1] // small * small], factor)
    if tint is not None and tint.size:
        blue, red = cv2.split(cv2.resize(np.ascontiguousarray(tint), detail.shape[::-1]))
        detail = cv2.cvtColor(cv2.merge([detail, red, blue]), cv2.COLOR_YCrCb2BGR)
    write_image(pictures.detail, np.rot90(detail, -ink.turned // 90), [cv2.IMWRITE_JPEG_QUALITY, DETAIL_QUALITY])
    return replace(pictures, detailed=True, in_full=in_full)


def _factor_of(grey: Array) -> int:
    return int(np.clip(round((grey.size / SCAN_PIXELS) ** 0.5 + 0.25), 1, min(grey.shape)))


def _reduced(grey: Array, factor: int) -> Array:
    """OpenCV averages several times faster by a whole factor."""
    height, width = grey.shape[0] // factor, grey.shape[1] // factor
    return cv2.resize(grey[: height * factor, : width * factor], (width, height), interpolation=cv2.INTER_AREA)


def write_image(path: Path, image: Array, options: list[int]) -> None:
    with atomic(path) as partial:
        partial.write_bytes(cv2.imencode(path.suffix, image, options)[1].tobytes())
