"""From scans to encoded pages. A page that cannot be used is set aside with its reason, and stops nothing."""

import time
import uuid
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from threadpoolctl import threadpool_limits
from tqdm import tqdm

from writerid.collection.case_pages import CasePage
from writerid.collection.pictures import save_pictures, with_detail
from writerid.collection.store import Encoded, Store, page_key
from writerid.errors import InputError
from writerid.methods.method import Method
from writerid.pages.scans import Scan
from writerid.parallel import thread_map

PAGES_IN_A_PACK = 256
SECONDS_BETWEEN_PACKS = 10
LITTLE_WRITING = 60  # letters: about a line
PAGES_OF_A_CASE = 100
SEVERAL_HANDS = "more than one hand"


@dataclass(frozen=True)
class Intake:
    method: Method
    threads: int
    store: Store | None = None  # without one, nothing is written or shown, and no pictures are made

    def encode(self, scans: Sequence[Scan], among: int = 0) -> list[CasePage]:
        """`among` is the size of the whole run, if these are only a share of it."""
        keys, found, due = self.look_up(scans, among)
        found |= self.encode_due(due, found, among or len(scans))
        pages = []
        for scan, key in zip(scans, keys, strict=True):
            page = Encoded(None, scan.problem) if scan.problem else found[key]
            label = scan.label
            pages.append(
                CasePage(
                    scan.name, scan.side, page.sample, page.reason, scan.sha256,
                    label.writer, label.region, label.columns,
                    pictures=page.pictures, turned=page.turned, layout=scan.layout,
                    division=page.division, hand=scan.hand,
                    warnings=scan.warnings + warnings_of(page),
                )
            )  # fmt: skip
        return pages

    def look_up(self, scans: Sequence[Scan], among: int = 0) -> tuple[list[str], dict[str, Encoded], dict[str, Scan]]:
        """Each scan's key, what the store has, and the scans that have to be read."""
        keys = [page_key(scan, self.store.folder.name if self.store else "") for scan in scans]
        wanted = {key: scan for key, scan in zip(keys, scans, strict=True) if not scan.problem}
        found = self.store.load(wanted) if self.store else {}
        for key, page in found.items():
            if page.pictures and not page.pictures.in_full and is_of_a_case(wanted[key], among or len(scans)):
                found[key] = Encoded(page.sample, in_doubt=True)
        return keys, found, {key: scan for key, scan in wanted.items() if key not in found or found[key].in_doubt}

    def encode_due(self, scans: Mapping[str, Scan], stored: Mapping[str, Encoded], among: int) -> dict[str, Encoded]:
        done: dict[str, Encoded] = {}
        pack: dict[str, Encoded] = {}
        due = time.monotonic() + SECONDS_BETWEEN_PACKS
        results = thread_map(lambda key: self.encode_one(key, scans[key], stored.get(key), among), scans, self.threads)
        shown = tqdm(results, "Encoding", len(scans), leave=False, unit=" pages", disable=None if self.store else True)
        with threadpool_limits(1), shown:
            for key, (page, lasting) in zip(scans, shown, strict=True):
                done[key] = page
                if lasting:
                    pack[key] = page
                if self.store and (len(pack) == PAGES_IN_A_PACK or len(done) == len(scans) or time.monotonic() > due):
                    self.store.add(pack)
                    pack, due = {}, time.monotonic() + SECONDS_BETWEEN_PACKS
        return done

    def encode_one(self, key: str, scan: Scan, stored: Encoded | None, among: int) -> tuple[Encoded, bool]:
        """The page, and whether that outcome follows from its content alone and so may be stored."""
        try:
            grey, within = scan.read_with_mask(page := scan.read_page())
        except InputError as error:
            return Encoded(None, str(error)), False
        try:
            if stored and stored.pictures and stored.division.passages:
                ink = self.method.find_ink(grey, within)
                if stored.pictures.holds(ink) and stored.turned == ink.turned:
                    return replace(stored, in_doubt=False, warnings=ink.warnings), True
            sample, ink, division = self.method.encode_hands(grey, within)
        except InputError as error:
            return Encoded(None, str(error)), True
        except MemoryError, OSError:
            raise
        except Exception as error:
            return Encoded(None, f"writerid failed on this page ({type(error).__name__}: {error})"), False
        corner = (scan.label.region or (0, 0))[:2]
        passages = [replace(each, box=page.in_scan(each.box, corner)) for each in division.passages]
        pictures = None
        if self.store:
            name = uuid.uuid4().hex if stored else key  # the page is no longer the one in the stored pictures
            pictures, in_full = save_pictures(self.store.pictures, name, grey, ink), is_of_a_case(scan, among)
            with suppress(InputError):  # the file has changed or gone since
                pictures = with_detail(pictures, grey, ink, sample.letters, partial(scan.read_tint, page), in_full)
        division = replace(division, passages=passages)
        return Encoded(sample, "", pictures, False, int(ink.turned), ink.warnings, division), True


def is_of_a_case(scan: Scan, among: int) -> bool:
    """Such a page gets a picture in full detail."""
    return among <= PAGES_OF_A_CASE or scan.side not in ("", "known")


def warnings_of(page: Encoded) -> tuple[str, ...]:
    if page.sample is None:
        return ()
    little = page.sample.letters < LITTLE_WRITING and not page.sample.printed
    return ("little writing",) * little + (SEVERAL_HANDS,) * bool(page.division.hands) + page.warnings
