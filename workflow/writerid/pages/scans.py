"""Pages before they are encoded: from files or arrays, with their checksums and their rows of the label sheet."""

import hashlib
import json
import posixpath
import time
from collections import defaultdict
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
from writerid.pages.images import count_pages, read_image, read_page
from writerid.pages.layout_masks import PageLayout
from writerid.pages.sheets import Label, comparable
from writerid.parallel import thread_map

# FAT's clock ticks every 2 s, so a file this young could change again and keep its stamp.
SETTLED_NS = 2 * 10**9
NAME_WRITERS = "put each writer's pages in a subfolder, or name the writers with --labels"
NO_SUCH_SCAN = "it is in the label sheet but not among the scans"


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

    @property
    def identity(self) -> str:
        """All that decides which pixels are used. Stores keep pages under it, so its form must stay."""
        return f"{self.sha256} {self.frame} {self.label.region}" + (f" {self.layout.identity}" if self.layout else "")

    def read(self) -> Array:
        """The grey page, or its region."""
        return self.read_with_mask()[0]

    def read_with_mask(self) -> tuple[Array, Array | None]:
        """The same, and where the lines of its layout lie on it."""
        assert self.whole, self.problem
        page, region = self.whole(), self.label.region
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
            scans.append(Scan(name, side, file.path, frame, sha256, whole=partial(read_unchanged, file, frame)))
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


def with_labels(scans: Sequence[Scan], labels: Sequence[Label], base: Path) -> list[Scan]:
    """Give each scan its row. A row that names no scan becomes a skipped page. `base` is the sheet's folder."""
    # From the exact to the loose. In each, known pages come first, since sheets are mostly about those.
    indexes: list[dict[str, list[int]]] = [defaultdict(list) for _ in range(6)]
    for number, scan in enumerate(scans):
        name, file = comparable(scan.name), comparable(posixpath.basename(scan.name))
        part = name[name.rindex("#") :] if name.endswith(f"#{scan.frame + 1}") else ""
        spellings = [name, posixpath.normpath(comparable(Path(scan.path).as_posix())) + part, file]
        for level, spelling in enumerate(spellings):
            index = indexes[2 * level + (scan.side == "questioned")]
            whole_file = spelling.removesuffix(part)
            first_page = f"{whole_file}#{scan.frame + 1}"
            for key in {spelling, whole_file, first_page, posixpath.splitext(whole_file)[0]}:
                index[key].append(number)

    def named_by(label: Label) -> list[int]:
        page = posixpath.normpath(comparable(label.page).replace("\\", "/"))
        keys = [page, posixpath.normpath(comparable(Path(base, page).as_posix())), page]
        found = next((index[keys[level // 2]] for level, index in enumerate(indexes) if keys[level // 2] in index), [])
        if len({(scans[number].path or number) for number in found}) > 1:
            first, second = (scans[number].path or scans[number].name for number in (found[0], found[-1]))
            raise InputError(f'{label.place}: "{label.page}" could be {first} or {second}. Give its whole path.')
        return found

    rows = [(label, named_by(label)) for label in labels]
    if not any(found for _, found in rows):
        example = f' A page is named like "{scans[0].name}".' if scans else ""
        raise InputError(f'No row of the label sheet names a page: {labels[0].place} has "{labels[0].page}".{example}')
    chosen: dict[int, tuple[Label, int]] = {}
    for label, found in sorted(rows, key=lambda row: -len(row[1])):  # a row for one page overrides its file's
        for number in found:
            earlier, reach = chosen.get(number, (label, 0))
            if reach == len(found) and replace(earlier, page=label.page, place=label.place) != label:
                raise InputError(f'{earlier.place} and {label.place} disagree about "{label.page}". Keep one of them.')
            chosen[number] = (label, len(found))
    labelled = list(scans)
    for number, (label, _) in chosen.items():
        labelled[number] = replace(
            scans[number], label=replace(label, writer=label.writer or scans[number].label.writer)
        )
    missing = [
        Scan(label.page, scans[-1].side, problem=f"{NO_SUCH_SCAN} ({label.place})")
        for label, found in rows
        if not found
    ]
    return labelled + missing


def with_writers(scans: Sequence[Scan], from_folders: bool) -> list[Scan]:
    """One spelling for each writer. Where the sheet names none, a subfolder does: on request, or for known pages.

    Known pages' subfolders are not writers if the sheet contradicts them, as when they are boxes or years.
    """
    side = "" if from_folders and not any(scan.side for scan in scans) else "known"
    named = [scan for scan in scans if scan.side == side and scan.label.writer and not scan.problem]
    by_folder = not side or all(comparable(s.label.writer) == comparable(s.name.partition("/")[0]) for s in named)
    spellings: dict[str, str] = {}
    result = []
    for scan in scans:
        writer = scan.label.writer
        if by_folder and not writer and scan.side == side and "/" in scan.name:
            writer = scan.name.partition("/")[0]
        writer = spellings.setdefault(comparable(writer), writer)
        result.append(scan if writer == scan.label.writer else replace(scan, label=replace(scan.label, writer=writer)))
    known = [scan for scan in result if scan.side == "known" and not scan.problem]
    if known and not any(scan.label.writer for scan in known):
        raise InputError(f"No known page has a writer: {NAME_WRITERS}.")
    if not side and result and not any(scan.label.writer for scan in result):
        raise InputError(f"--writers-from-folders found no subfolder with scans: {NAME_WRITERS}.")
    return result
