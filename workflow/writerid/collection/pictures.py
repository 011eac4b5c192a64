"""What the store keeps of a page for the report: a readable copy of the scan, and the ink that was encoded."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from writerid.arrays import Array
from writerid.errors import InputError
from writerid.files import atomic
from writerid.ink.cleaning import Ink
from writerid.pages.images import read_page

SCAN_PIXELS = 1_500_000  # an A4 page at about 125 dpi
SCAN_QUALITY = 60


@dataclass(frozen=True)
class Pictures:
    folder: Path
    key: str  # changes whenever the pictures would
    scan_size: tuple[int, int]  # width and height of the picture `scan`
    ink_size: tuple[int, int]
    ink_to_scan: list[list[float]]  # (2, 3) affine map from the picture `ink` to the picture `scan`
    printed: bool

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


def save_pictures(folder: Path, key: str, grey: Array, ink: Ink) -> Pictures:
    # OpenCV averages several times faster by a whole factor.
    factor = int(np.clip(round((grey.size / SCAN_PIXELS) ** 0.5 + 0.25), 1, min(grey.shape)))
    height, width = grey.shape[0] // factor, grey.shape[1] // factor
    scan = cv2.resize(grey[: height * factor, : width * factor], (width, height), interpolation=cv2.INTER_AREA)
    to_scan = ink.to_scan / factor
    for _ in range(ink.turned // 90):  # a quarter turn clockwise takes (x, y) to (height - 1 - y, x)
        to_scan = np.array([(0, 0, len(scan) - 1) - to_scan[1], to_scan[0]])
        scan = cv2.rotate(scan, cv2.ROTATE_90_CLOCKWISE)
    scan_size, ink_size = ((image.shape[1], image.shape[0]) for image in (scan, ink.binary))
    pictures = Pictures(folder, key, scan_size, ink_size, to_scan.tolist(), bool(ink.printed))
    write_image(pictures.scan, scan, [cv2.IMWRITE_JPEG_QUALITY, SCAN_QUALITY])
    write_image(pictures.ink, ink.binary, [cv2.IMWRITE_PNG_BILEVEL, 1])
    return pictures


def write_image(path: Path, image: Array, options: list[int]) -> None:
    with atomic(path) as partial:
        partial.write_bytes(cv2.imencode(path.suffix, image, options)[1].tobytes())
