"""What a model learns from: the streams, and their statistics of each training page and of versions made from it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, replace
from typing import get_args

import cv2
import numpy as np

from writerid.arrays import Array
from writerid.background.background import fit_background
from writerid.config.beyond import Copy, StreamsRecipe
from writerid.errors import InputError
from writerid.features.sift import DIMENSIONS
from writerid.ink import alterations
from writerid.ink.cleaning import find_ink
from writerid.ink.otsu import binarise
from writerid.methods.default.excerpts import excerpts
from writerid.methods.default.redrawing import normalise
from writerid.methods.default.skeleton import skeletonise
from writerid.methods.default.streams import Stream, contours_of, descriptors_at, statistics_of_halves
from writerid.methods.packed import ReadPage, packed
from writerid.parallel import thread_map

PAGE = "page"
COPIES: tuple[str, ...] = get_args(Copy)
SAMPLED_PAGES = 150

# Turned or mirrored, the training pages stand in for scripts that a model has never seen.
STRANGE_SCRIPTS: dict[str, Callable[[Array], Array]] = {
    "mirrored": np.fliplr,
    "upside-down": lambda page: page[::-1, ::-1],
}


@dataclass(frozen=True)
class Corpus:
    """A row for each version of each page."""

    statistics: Array  # (N, 2, C, D + 1)
    letters: Array
    versions: Array  # PAGE, or the name of a copy, an excerpt or a strange script
    pages: Array  # the page's number
    writers: Array  # as `writer_numbers` gives them
    labelled: Array

    def __getitem__(self, rows: Array) -> "Corpus":
        return Corpus(*(getattr(self, field.name)[rows] for field in fields(self)))


def gather_corpus(
    pages: Sequence[ReadPage], writers: Sequence[str | None], recipe: StreamsRecipe, seed: int, threads: int
) -> tuple[list[Stream], Corpus]:
    pages = packed(pages, lambda grey: find_ink(grey).binary, threads)
    streams, labels = _fit_streams(pages, recipe, seed, threads), writer_numbers(writers)

    def versions_of(number: int) -> list[tuple[Array, float, str, int, int, bool]]:
        page = pages[number]()
        random = np.random.default_rng([seed, number])
        versions = {PAGE: (page, 1.0)} | _copies(page, random)
        versions |= {name: (part, 1.0) for name, part in excerpts(page).items()}
        script = list(STRANGE_SCRIPTS)[labels[number] % len(STRANGE_SCRIPTS)]
        versions[script] = np.ascontiguousarray(STRANGE_SCRIPTS[script](page)), 1.0
        rows = []
        for version, (binary, size_error) in versions.items():
            try:
                writing = normalise(binary, size_error)
            except InputError:  # an excerpt can be a mere dot
                continue
            statistics = statistics_of_halves(streams, writing).astype(np.float16)
            rows.append((statistics, writing.letters, version, number, labels[number], bool(writers[number])))
        return rows

    rows = [row for page in thread_map(versions_of, range(len(pages)), threads) for row in page]
    return streams, Corpus(*map(np.array, zip(*rows, strict=True)))


def writer_numbers(writers: Sequence[str | None]) -> Array:
    """From 0 up. An unlabelled page has its own."""
    keys = [f"writer {writer}" if writer else f"page {number}" for number, writer in enumerate(writers)]
    return np.unique(keys, return_inverse=True)[1]


def _fit_streams(pages: Sequence[ReadPage], recipe: StreamsRecipe, seed: int, threads: int) -> list[Stream]:
    chosen = np.random.default_rng(seed).permutation(len(pages))[:SAMPLED_PAGES]
    count = 1 + recipe.descriptors // len(chosen)

    def sample(number: int) -> list[Array]:
        both, blocks = contours_of(normalise(pages[number]())), []
        for stream in recipe.streams.values():
            contours = both[stream.redrawn]
            picks = np.sort(np.random.default_rng([seed, number]).permutation(len(contours.points))[:count])
            descriptors = descriptors_at(replace(contours, points=contours.points[picks]), stream.bin_size)
            blocks.append(np.vstack([np.empty((0, DIMENSIONS), np.float32), *descriptors]))
        return blocks

    streams = []
    floor = 0.064 / recipe.dimensions  # descriptors have unit length, so this is 0.001 at 64 dimensions
    for stream, *blocks in zip(recipe.streams.values(), *thread_map(sample, chosen, threads), strict=True):
        mixture = "gmm", stream.components, recipe.iterations, floor
        background = fit_background(np.vstack(blocks), True, "whiten", recipe.dimensions, *mixture, seed, threads)
        streams.append(Stream(background, stream.redrawn, stream.bin_size))
    return streams


def _copies(page: Array, random: np.random.Generator) -> dict[str, tuple[Array, float]]:
    """The page by another pen, at another resolution, and with its size misjudged; each with its size error."""
    repenned = alterations.thicken(page, random.uniform(0.5, 2)) if random.random() < 0.6 else _finer(page)
    zoom = random.uniform(0.4, 0.85) if random.random() < 0.75 else random.uniform(1.15, 1.6)
    pen, resolution, size = np.exp(random.normal(0, (0.05, 0.05, 0.13)))
    return {
        "pen": (binarise(repenned), pen),
        "resolution": (binarise(alterations.rescale(page, zoom)), resolution),
        "size": (page, size),
    }


def _finer(page: Array) -> Array:
    """A pixel off each side of every stroke, down to its centre line."""
    eroded = cv2.dilate(page, cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3)))
    return np.where(skeletonise(page < 128).mask, np.uint8(0), eroded)
