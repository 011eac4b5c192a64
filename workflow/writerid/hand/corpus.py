"""What a model learns from: the streams, and their tallies of each training page and of versions made from it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from typing import Any, get_args

import cv2
import numpy as np

from writerid.arrays import Array
from writerid.background.model import Background, fit_background
from writerid.config.beyond import Copy, StreamsRecipe
from writerid.errors import InputError
from writerid.features.sift import DIMENSIONS, describe
from writerid.hand.excerpts import excerpts
from writerid.hand.normalisation import normalise
from writerid.hand.skeleton import skeletonise
from writerid.hand.streams import Stream, View, tally_halves, views
from writerid.ink import alterations
from writerid.ink.otsu import binarise
from writerid.parallel import thread_map

PAGE = "page"
COPIES: tuple[str, ...] = get_args(Copy)
SAMPLED_PAGES = 150

# Turned or mirrored, the training pages stand in for scripts that a model has never seen.
STRANGE_SCRIPTS: dict[str, Callable[[Array], Array]] = {
    "mirrored": np.fliplr,
    "upside-down": lambda page: page[::-1, ::-1],
}

ReadBinary = Callable[[], Array]


@dataclass(frozen=True)
class Corpus:
    """A row for each version of each page."""

    tallies: Array  # (N, 2, C, D + 1)
    letters: Array
    versions: Array  # PAGE, or the name of a copy, an excerpt or a strange script
    pages: Array  # the page's number
    writers: Array  # a number from 0 up; an unlabelled page has its own
    labelled: Array

    def __getitem__(self, rows: Array) -> "Corpus":
        return Corpus(*(getattr(self, field.name)[rows] for field in fields(self)))


def sample_descriptors(view: View, count: int, seed: Sequence[int], **sift: Any) -> Array:
    picks = np.sort(np.random.default_rng(seed).permutation(len(view.points))[:count])
    return np.vstack([np.empty((0, DIMENSIONS), np.float32), *describe(view.picture, view.points[picks], **sift)])


def fit_streams(pages: Sequence[ReadBinary], recipe: StreamsRecipe, seed: int, threads: int) -> list[Stream]:
    chosen = np.random.default_rng(seed).permutation(len(pages))[:SAMPLED_PAGES]
    count = 1 + recipe.descriptors // len(chosen)

    def sample(number: int) -> list[Array]:
        both = views(normalise(pages[number]()))
        return [
            sample_descriptors(both[stream.redrawn], count, [seed, number], bin_size=stream.bin_size, blur=0)
            for stream in recipe.streams.values()
        ]

    streams = []
    for stream, *blocks in zip(recipe.streams.values(), *thread_map(sample, chosen, threads), strict=True):
        floor = 0.064 / recipe.dimensions  # descriptors have unit length, so this is 0.001 at 64 dimensions
        background = fit_root_sift(
            np.vstack(blocks), recipe.dimensions, stream.components, floor, recipe, seed, threads
        )
        streams.append(Stream(background, stream.redrawn, stream.bin_size))
    return streams


def fit_root_sift(
    sample: Array, dimensions: int, components: int, floor: float, recipe: StreamsRecipe, seed: int, threads: int
) -> Background:
    return fit_background(
        sample, True, "whiten", dimensions, "gmm", components, recipe.iterations, floor, seed, threads
    )


def gather(
    pages: Sequence[ReadBinary], writers: Sequence[str | None], streams: Sequence[Stream], seed: int, threads: int
) -> Corpus:
    keys = [f"writer {writer}" if writer else f"page {number}" for number, writer in enumerate(writers)]
    labels = np.unique(keys, return_inverse=True)[1]

    def tally(number: int) -> list[tuple[Array, float, str, int, int, bool]]:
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
            tallies = tally_halves(streams, writing).astype(np.float16)
            rows.append((tallies, writing.letters, version, number, labels[number], bool(writers[number])))
        return rows

    rows = [row for page in thread_map(tally, range(len(pages)), threads) for row in page]
    return Corpus(*map(np.array, zip(*rows, strict=True)))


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
