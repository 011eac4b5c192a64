"""A data set's handwriting on disk, so that each page is decoded and cleaned once."""

from dataclasses import dataclass

import cv2
import numpy as np

from writerid.arrays import Array, load_arrays, save_arrays
from writerid.datasets.listing import ListedPage, read_listing
from writerid.ink.cleaning import find_ink
from writerid.methods.packed import PackedPage
from writerid.pages.layouts import read_layout
from writerid.parallel import thread_map


def clean_pages(listing: str, cleaned: str, within_layouts: bool, threads: int) -> None:
    cv2.setNumThreads(1)

    def clean(page: ListedPage) -> tuple[PackedPage, bool]:
        grey = page.grey()
        ink = find_ink(grey, read_layout(page.layout).mask(grey.shape) if within_layouts and page.layout else None)
        return PackedPage.of(ink.binary), ink.printed

    pages, printed = zip(*thread_map(clean, read_listing(listing), threads), strict=True)
    sizes = [(len(page.bits), page.width) for page in pages]
    save_arrays(cleaned, bits=np.concatenate([page.bits for page in pages]), sizes=sizes, printed=printed)


@dataclass(frozen=True)
class Cleaned:
    pages: list[ListedPage]
    inks: list[PackedPage]
    printed: Array

    @staticmethod
    def load(cleaned: str, listing: str) -> Cleaned:
        arrays = load_arrays(cleaned)
        lengths, widths = arrays["sizes"].T
        inks = map(PackedPage, np.split(arrays["bits"], np.cumsum(lengths)[:-1]), widths.tolist(), strict=True)
        return Cleaned(read_listing(listing), list(inks), arrays["printed"])
