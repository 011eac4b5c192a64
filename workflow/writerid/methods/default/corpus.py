"""What a model learns from: the streams, and their statistics of each training page and of versions made from it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, fields, replace

import numpy as np

from writerid.arrays import Array
from writerid.background.background import fit_background
from writerid.config.beyond import StreamsRecipe
from writerid.errors import InputError
from writerid.features.sift import DIMENSIONS
from writerid.methods.default.copies import versions_of
from writerid.methods.default.excerpts import passage
from writerid.methods.default.redrawing import Writing, normalise
from writerid.methods.default.streams import Stream, contours_of, descriptors_at, statistics_of_halves
from writerid.methods.packed import ReadPage
from writerid.parallel import thread_map

PAGE, PASSAGE, PART = "page", "passage", "part"  # a part was scanned on its own, as a paragraph's lines may be
OWN = "pages", "writers"
SAMPLED_PAGES = 150
# These bound the time: only some of a writer's pages are copied, and of a long page only a passage.
COPIED_PAGES_OF_A_WRITER, LETTERS_OF_A_PASSAGE = 4, 250


@dataclass(frozen=True)
class Corpus:
    """A row for each version of each page."""

    statistics: Array  # (N, 2, C, D + 1)
    letters: Array
    versions: Array  # PAGE, PASSAGE, PART, or a name from `versions_of`
    pages: Array  # the page's number
    writers: Array  # as `writer_numbers` gives them
    labelled: Array
    sources: Array  # the number of the collection
    populations: Array  # the number of the kind of writers, in one alphabet

    def __getitem__(self, rows: Array) -> Corpus:
        return Corpus(*(getattr(self, field.name)[rows] for field in fields(self)))

    @property
    def originals(self) -> Array:
        """For each row, that of the page or passage that it was made from."""
        rows = np.arange(len(self.pages))
        return np.maximum.accumulate(np.where(np.isin(self.versions, [PAGE, PASSAGE]), rows, 0))

    @staticmethod
    def joined(parts: Sequence[Corpus]) -> Corpus:
        """Each part is a source, with pages and writers of its own."""
        whole = Corpus(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(Corpus)))
        sources = np.repeat(np.arange(len(parts)), [len(part.pages) for part in parts])
        own = {name: np.unique([sources, getattr(whole, name)], axis=1, return_inverse=True)[1].ravel() for name in OWN}
        return replace(whole, sources=sources, **own)


def gather_corpus(
    streams: Sequence[Stream],
    pages: Sequence[Sequence[ReadPage]],
    writers: Sequence[str | None],
    seed: int,
    threads: int,
) -> Corpus:
    """From cleaned pages, each in one part or several. One without writing has no rows."""
    labels, order = writer_numbers(writers), np.random.default_rng(seed).permutation(len(pages))
    copied = {page for label in set(labels) for page in order[labels[order] == label][:COPIED_PAGES_OF_A_WRITER]}

    def rows_of(number: int) -> list[tuple[object, ...]]:
        random, found = np.random.default_rng([seed, number]), list[tuple[str, Writing]]()
        with suppress(InputError):
            parts = [part() for part in pages[number]]
            found.append((PAGE, original := normalise(_stacked(parts))))
            if number in copied and original.letters > 1.5 * LETTERS_OF_A_PASSAGE:
                found.append((PASSAGE, original := normalise(passage(original.scanned, LETTERS_OF_A_PASSAGE, random))))
            copies = versions_of(original.scanned, original.size, labels[number], random) if number in copied else ()
            for version, binary, size_error in [*copies, *((PART, part, 1.0) for part in parts if len(parts) > 1)]:
                with suppress(InputError):  # an excerpt can be a mere dot
                    found.append((version, normalise(binary, size_error)))
        whose = number, labels[number], bool(writers[number]), 0, 0
        return [
            (statistics_of_halves(streams, writing).astype(np.float16), writing.letters, version, *whose)
            for version, writing in found
        ]

    rows = [row for page in thread_map(rows_of, range(len(pages)), threads) for row in page]
    return Corpus(*map(np.array, zip(*rows, strict=True)))


def _stacked(parts: Sequence[Array]) -> Array:
    width = max(part.shape[1] for part in parts)
    return np.vstack([np.pad(part, ((0, 0), (width - part.shape[1], 0)), constant_values=255) for part in parts])


def writer_numbers(writers: Sequence[str | None]) -> Array:
    """From 0 up. An unlabelled page has its own."""
    keys = [f"writer {writer}" if writer else f"page {number}" for number, writer in enumerate(writers)]
    return np.unique(keys, return_inverse=True)[1]


def fit_streams(pages: Sequence[ReadPage], recipe: StreamsRecipe, seed: int, threads: int) -> list[Stream]:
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
