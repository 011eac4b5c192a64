"""From scans to encoded pages. A page that cannot be used is set aside with its reason, and stops nothing."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import cast

from threadpoolctl import threadpool_limits

from writerid.casework.pictures import save_pictures
from writerid.casework.progress import Progress, silent
from writerid.casework.results import CasePage
from writerid.casework.store import Encoded, Store, encoder_key, page_key
from writerid.errors import InputError
from writerid.hand.model import Model
from writerid.hand.sample import Sample, first_copies
from writerid.pages.scans import Scan
from writerid.parallel import thread_map

PAGES_IN_A_PACK = 256
SECONDS_BETWEEN_PACKS = 10


@dataclass(frozen=True)
class Intake:
    model: Model
    threads: int
    store: Path | None = None  # without one, nothing is written and no pictures are made
    progress: Progress = silent

    def encode(self, scans: Sequence[Scan]) -> list[CasePage]:
        encoder = encoder_key(self.model)
        keys = [page_key(scan, encoder) for scan in scans]
        wanted = {key: scan for key, scan in zip(keys, scans, strict=True) if not scan.problem}
        store = Store(self.store, encoder) if self.store else None
        found = store.load(wanted) if store else {}
        found |= self.encode_new({key: scan for key, scan in wanted.items() if key not in found}, store)
        pages = []
        parts: dict[tuple[str, int], dict[str, tuple[Scan, Sample]]] = {}
        for scan, key in zip(scans, keys, strict=True):
            page = Encoded(None, scan.problem) if scan.problem else found[key]
            if page.sample is not None:
                # Overlapping regions of one scan share their ink, so they get the layout by which copies are known.
                others = parts.setdefault((scan.sha256, scan.frame), {})
                if first := next((sample for other, sample in others.values() if overlap(other, scan)), None):
                    page = replace(page, sample=replace(page.sample, layout=first.layout))
                others.setdefault(key, (scan, cast(Sample, page.sample)))
            label = scan.label
            pages.append(
                CasePage(
                    scan.name, scan.side, page.sample, page.reason, scan.sha256,
                    label.writer, label.region, label.columns, pictures=page.pictures,
                )
            )  # fmt: skip
        return pages

    def encode_new(self, scans: dict[str, Scan], store: Store | None) -> dict[str, Encoded]:
        done: dict[str, Encoded] = {}
        pack: dict[str, Encoded] = {}
        due = time.monotonic() + SECONDS_BETWEEN_PACKS
        self.progress("Encoding", 0, len(scans))
        with threadpool_limits(1):
            results = thread_map(lambda key: self.encode_one(key, scans[key], store), scans, self.threads)
            for key, (page, lasting) in zip(scans, results, strict=True):
                done[key] = page
                if lasting:
                    pack[key] = page
                if store and (len(pack) == PAGES_IN_A_PACK or len(done) == len(scans) or time.monotonic() > due):
                    store.add(pack)
                    pack, due = {}, time.monotonic() + SECONDS_BETWEEN_PACKS
                self.progress("Encoding", len(done), len(scans))
        return done

    def encode_one(self, key: str, scan: Scan, store: Store | None) -> tuple[Encoded, bool]:
        """The page, and whether that outcome follows from its content alone and so may be stored."""
        try:
            grey = scan.read()
        except InputError as error:
            return Encoded(None, str(error)), False
        try:
            ink = self.model.find_ink(grey)
            sample = self.model.encode(ink)
        except InputError as error:
            return Encoded(None, str(error)), True
        except (MemoryError, OSError):
            raise
        except Exception as error:
            return Encoded(None, f"writerid failed on this page ({type(error).__name__}: {error})"), False
        return Encoded(sample, pictures=save_pictures(store.pictures, key, grey, ink) if store else None), True


def overlap(first: Scan, second: Scan) -> bool:
    if first.label.region is None or second.label.region is None:
        return True
    a, b = first.label.region, second.label.region
    return all(a[axis] < b[axis] + b[axis + 2] and b[axis] < a[axis] + a[axis + 2] for axis in (0, 1))


def samples_of(pages: Sequence[CasePage]) -> list[Sample]:
    return [page.sample for page in pages if page.sample is not None]


def usable_pages(pages: Sequence[CasePage], side: str) -> list[CasePage]:
    """Those of one side. There must be one at least."""
    given = [page for page in pages if page.side == side]
    if usable := [page for page in given if page.sample is not None]:
        return usable
    where = {"": "", "a": " in A", "b": " in B"}.get(side, f" among the {side} pages")
    reasons = "".join(f"\n  {page.name}: {page.reason}" for page in given[:5]) + "\n  ..." * (len(given) > 5)
    raise NoUsablePage(f"There is no usable page{where}.{reasons or ' No image or PDF was found.'}", pages)


def skipped_pages(pages: Sequence[CasePage]) -> list[CasePage]:
    return [page for page in pages if page.sample is None]


def with_duplicates(pages: Sequence[CasePage]) -> tuple[list[CasePage], list[int]]:
    """Usable pages with `duplicate_of` filled in, and the index of each one's first copy."""
    firsts = first_copies(samples_of(pages)).tolist()

    def marked(page: CasePage, first: CasePage) -> CasePage:
        return replace(page, duplicate_of=first.name if first.side == page.side else f"{first.name} ({first.side})")

    return [
        page if first == index else marked(page, pages[first])
        for index, (page, first) in enumerate(zip(pages, firsts, strict=True))
    ], firsts


class NoUsablePage(InputError):
    def __init__(self, message: str, pages: Sequence[CasePage] = ()) -> None:
        super().__init__(message)
        self.pages = pages
