"""Pages before they are encoded: from files or arrays, with their checksums and their rows of the label sheet."""

import hashlib
import json
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image

from writerid.arrays import Array, load_arrays, save_arrays
from writerid.errors import InputError
from writerid.files import PathLike
from writerid.pages.folders import ScanFile, list_files, stamp_of
from writerid.pages.grey import Page, grey_of_array
from writerid.pages.images import count_pages, read_image, read_page, read_tint
from writerid.pages.layout_masks import PageLayout
from writerid.pages.sheets import Label
from writerid.parallel import thread_map

# FAT's clock ticks every 2 s, so a file this young could change again and keep its stamp.
SETTLED_NS = 2 * 10**9


@dataclass(frozen=True)
class Scan:
    name: str
    side: str  # which of a command's inputs it came from
    path: str = ""
    frame: int = 0
    sha256: str = ""
    problem: str = ""  # why it cannot be used, if that is known without decoding it
    whole: Callable[[], Page] | None = None
    label: Label = field(default_factory=lambda: Label(""))
    layout: PageLayout | None = None
    warnings: tuple[str, ...] = ()  # those known without decoding it
    tint: Callable[[], Array | None] | None = None  # of the whole page, as from `read_tint`
    hand: str = ""  # that the user has confirmed

    @property
    def identity(self) -> str:
        """All that decides which pixels are used. Stores keep pages under it, so its form must stay."""
        return f"{self.sha256} {self.frame} {self.label.region}" + (f" {self.layout.identity}" if self.layout else "")

    def read_page(self) -> Page:
        assert self.whole, self.problem
        return self.whole()

    def read(self) -> Array:
        """The grey page, or its region."""
        return self.read_with_mask()[0]

    def read_with_mask(self, page: Page | None = None) -> tuple[Array, Array | None]:
        """The same, and where the lines of its layout lie on it. `page` saves reading it."""
        page, region = page or self.read_page(), self.label.region
        grey = page.crop(*region) if region else page.grey
        if not self.layout:
            return grey, None
        lines = replace(page, grey=self.layout.mask(page))
        within = lines.crop(*region) if region else lines.grey
        if not within.any():
            raise InputError(
                f"no chosen line of its layout {self.layout.name} lies in its {'region' if region else 'scan'}"
            )
        return grey, within

    def read_tint(self, page: Page) -> Array | None:
        """For the page or its region, at some other size."""
        tint = self.tint() if self.tint else None
        if tint is None or not self.label.region:
            return tint
        return Page(tint, page.scanned_shape or page.grey.shape).crop(*self.label.region)


class Checksums:
    """Each file's SHA-256 and number of pages, remembered in `memo` for as long as its stamp stays the same."""

    def __init__(self, memo: Path | None = None) -> None:
        self.memo, self.changed = memo, False
        self.known: dict[str, tuple[Sequence[int], str, int]] = {}
        if memo:
            with suppress(Exception):  # absent or damaged: the files are read again
                self.known = json.loads(load_arrays(memo)["json"].tobytes())

    def recall(self, file: ScanFile) -> tuple[str, int] | None:
        stamp, sha256, pages = self.known.get(file.path, ([None], "", 0))
        return (sha256, pages) if tuple(stamp) == file.stamp else None

    def compute(self, file: ScanFile) -> tuple[str, int] | InputError:
        try:
            settled = bool(file.stamp) and time.time_ns() - max(file.stamp[1:]) > SETTLED_NS
            pages = count_pages(file.path)
            with Path(file.path).open("rb") as content:
                sha256 = hashlib.file_digest(content, "sha256").hexdigest()
        except OSError as error:
            return InputError(f"the file cannot be read ({error.strerror})")
        except InputError as error:
            return InputError(str(error))  # without the frames of its traceback
        if settled:
            self.known[file.path], self.changed = (file.stamp, sha256, pages), True
        return sha256, pages

    def of(self, files: Sequence[ScanFile], threads: int) -> list[tuple[str, int] | InputError]:
        recalled = [self.recall(file) for file in files]
        new = [file for file, found in zip(files, recalled, strict=True) if not found]
        computed = iter(list(thread_map(self.compute, new, threads)))
        if self.memo and self.changed:
            save_arrays(self.memo, json=np.frombuffer(json.dumps(self.known).encode(), np.uint8))
            self.changed = False
        return [found or next(computed) for found in recalled]


def scans_in(root: PathLike, side: str, checksums: Checksums, threads: int) -> list[Scan]:
    if not Path(root).exists():
        raise InputError(f"{root} does not exist.")
    files = list_files(root)
    scans = []
    for file, found in zip(files, checksums.of(files, threads), strict=True):
        if isinstance(found, InputError):
            scans += [Scan(file.name, side, file.path, problem=str(found))] * file.named_as_scan
            continue
        sha256, pages = found
        for frame in range(pages):
            name = f"{file.name}#{frame + 1}" if pages > 1 else file.name
            whole, tint = partial(read_unchanged, file, frame), partial(read_tint, file.path, frame)
            scans.append(Scan(name, side, file.path, frame, sha256, whole=whole, tint=tint))
    return scans


def read_unchanged(file: ScanFile, frame: int) -> Page:
    """Otherwise one content could be stored under the checksum of another."""
    page = read_page(file.path, frame)
    if stamp_of(file.path) != file.stamp:
        raise InputError("the file changed during the run; run again")
    return page


def scan_of_image(name: str, side: str, image: Array | Image.Image) -> Scan:
    """A Pillow image is read at once, since its owner may close it or move to its next frame."""
    try:
        whole = read_image(image) if isinstance(image, Image.Image) else np.asarray(image)
    except InputError as error:
        return Scan(name, side, problem=str(error))
    pixels = whole.grey if isinstance(whole, Page) else whole
    digest = hashlib.sha256(f"{pixels.shape} {pixels.dtype}".encode() + pixels.tobytes()).hexdigest()
    page = (lambda: whole) if isinstance(whole, Page) else lambda: Page(grey_of_array(pixels))
    return Scan(name, side, sha256=digest, whole=page)
