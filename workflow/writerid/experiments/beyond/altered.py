"""Each test writer's first page, altered or cut down, as far as no fitted embedding is needed."""

import hashlib
from collections.abc import Iterator
from contextlib import suppress

import cv2
import numpy as np

from writerid.arrays import Array, load_arrays, prefixed, save_arrays
from writerid.datasets.listing import ListedPage, read_listing
from writerid.errors import InputError
from writerid.experiments.beyond.corpus import load_streams
from writerid.experiments.beyond.statistics import Tally, tally_arrays
from writerid.ink.alterations import ALTERATIONS
from writerid.ink.cleaning import find_ink
from writerid.methods.default.excerpts import EXCERPTS, excerpts
from writerid.methods.model_file import load_method
from writerid.parallel import thread_map

CONDITIONS = (*ALTERATIONS, *EXCERPTS)


def first_pages(pages: list[ListedPage]) -> Array:
    """A mask of the questioned pages."""
    questioned = np.zeros(len(pages), bool)
    questioned[np.unique([page.writer for page in pages], return_index=True)[1]] = True
    return questioned


def alter_pages(streams: str, paper: str, listing: str, encodings: str, altered: str, threads: int) -> None:
    """Under each condition's name, the pages' tallies, and as `proposed` the paper's scores with the other pages."""
    cv2.setNumThreads(1)
    fitted, method, pages = load_streams(streams), load_method(paper, "paper"), read_listing(listing)
    questioned = first_pages(pages)
    known = load_arrays(encodings)["encodings"][~questioned]

    def encode(grey: Array) -> tuple[Tally | None, Array]:
        ink, scores = find_ink(grey), np.full(len(known), -np.inf, np.float32)
        with suppress(InputError):
            scores = known @ method.sample(method.find_ink(grey)).vector
        return Tally.of(fitted, ink.binary, ink.printed), scores

    def alter(row: int) -> list[tuple[Tally | None, Array]]:
        versions, by_content = [], {}
        for grey in _versions(pages[row].grey()):
            # Neither method reads the resolution tag, so conditions that differ only in it share their pixels.
            key = hashlib.sha1(np.ascontiguousarray(grey), usedforsecurity=False).digest()
            if key not in by_content:
                by_content[key] = encode(grey)
            versions.append(by_content[key])
        return versions

    arrays: dict[str, Array] = {}
    found = zip(*thread_map(alter, np.flatnonzero(questioned).tolist(), threads), strict=True)
    for condition, versions in zip(CONDITIONS, found, strict=True):
        tallies, scores = zip(*versions, strict=True)
        arrays |= prefixed(f"{condition}/", tally_arrays(tallies) | {"proposed": scores})
    save_arrays(altered, **arrays)


def _versions(grey: Array) -> Iterator[Array]:
    yield from (alteration.apply(grey) for alteration in ALTERATIONS.values())
    yield from excerpts(find_ink(grey).binary).values()
