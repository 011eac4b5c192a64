"""Each page of a data set, cleaned by a network that never saw it: upright, turned, and within its layout."""

from typing import Any

import cv2
import numpy as np

from writerid.arrays import prefixed, save_arrays
from writerid.datasets.listing import ListedPage, read_listing
from writerid.experiments.beyond.corpus import load_streams
from writerid.experiments.beyond.statistics import Tally, tally_arrays
from writerid.experiments.ink.sources import fitting_pages
from writerid.experiments.ink.truth import Truth
from writerid.ink.cleaning import MUCH_DISCARDED, find_ink, prepared
from writerid.ink.network import SHIPPED
from writerid.ink.upright import upright
from writerid.pages.layouts import read_layout
from writerid.parallel import thread_map


def measure_pages(
    listing: str, streams: str, measures: str, unfitted: str | None, compared: bool, threads: int
) -> None:
    """Arrays with a row for each page. What can't be measured on a page is NaN.

    Where there is no `unfitted` network, only the writers that the shipped one did not borrow are measured.
    """
    cv2.setNumThreads(1)
    pages, fitted_streams = read_listing(listing), load_streams(streams)
    network = SHIPPED.with_stem(unfitted) if unfitted else SHIPPED
    fitted = set() if unfitted else set(fitting_pages(pages))
    pages = [page for page in pages if page not in fitted]

    def measure(numbered: tuple[int, ListedPage]) -> dict[str, Any]:
        (number, page), grey = numbered, prepared(numbered[1].grey())[0]
        ink, turns = find_ink(grey, None, network), 1 + number % 3
        found: dict[str, Any] = dict.fromkeys(("plain", "kept", "outside", "characters"), np.nan)
        found |= {"page": page.page, "writer": page.writer, "turned": ink.turned}
        found["warned"] = MUCH_DISCARDED in ink.warnings or ink.printed or ink.binary.all()
        found["righted"] = upright(np.rot90(grey, turns), None, network).turns == turns
        if page.layout and (layout := read_layout(page.layout)).lines:
            found |= Truth.of(grey, layout).shares(ink)
            found["characters"] = sum(len(line.text) for line in layout.chosen())
            if compared:
                inks = ink, find_ink(grey, layout.mask(grey.shape), network)
                found["tallies"] = [None if i.printed else Tally.of(fitted_streams, i.binary, False) for i in inks]
        return found

    rows = list(thread_map(measure, enumerate(pages), threads))
    tallies = [row.pop("tallies", (None, None)) for row in rows]
    arrays = {key: np.array([row[key] for row in rows]) for key in rows[0]}
    for name, column in zip(("whole/", "within/"), zip(*tallies, strict=True), strict=True) if compared else ():
        arrays |= prefixed(name, tally_arrays(column))
    save_arrays(measures, **arrays)
