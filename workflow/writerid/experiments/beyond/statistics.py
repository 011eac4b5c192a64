"""A data set as far as the streams take it. Every embedding, the ablations' too, starts from here."""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from writerid.arrays import Array, load_arrays, prefixed, save_arrays
from writerid.datasets.listing import ListedPage, documents, never_skipped, read_listing
from writerid.errors import InputError
from writerid.ink.cleaning import find_ink
from writerid.methods.default.embedding import Embedding
from writerid.methods.default.redrawing import normalise
from writerid.methods.default.streams import statistics_of_halves, streams_of
from writerid.methods.landmarks import find_landmarks, joined, parted
from writerid.methods.sample import Sample, pool
from writerid.parallel import thread_map


def stream_statistics(corpus: str, listing: str, statistics: str, threads: int) -> None:
    """`rows` says which pages the other arrays are of. Only a blank line of a longer paragraph is left out."""
    pages, streams = read_listing(listing), streams_of(prefixed("streams/", load_arrays(corpus, "streams/")))
    parts = documents(pages)

    def of_page(row: int) -> tuple[int, Array, float, bool, Array] | None:
        page = pages[row]
        ink = find_ink(page.grey())
        with suppress(InputError) if len(parts[page.document]) > 1 else never_skipped(page.path):
            writing = normalise(ink.binary)
            return row, statistics_of_halves(streams, writing), writing.letters, ink.printed, find_landmarks(ink.binary)
        return None

    *columns, landmarks = zip(*filter(None, thread_map(of_page, range(len(pages)), threads)), strict=True)
    names = "rows", "statistics", "letters", "printed"
    save_arrays(statistics, **dict(zip(names, map(np.array, columns), strict=True)), **joined(landmarks))


@dataclass(frozen=True)
class StoredStatistics:
    pages: list[ListedPage]
    statistics: Array
    letters: Array
    printed: Array
    landmarks: list[Array]

    @staticmethod
    def load(statistics: str, listing: str) -> "StoredStatistics":
        pages, arrays = read_listing(listing), load_arrays(statistics)
        landmarks = parted(arrays.pop("landmarks"), arrays.pop("counts"))
        return StoredStatistics([pages[row] for row in arrays.pop("rows").tolist()], landmarks=landmarks, **arrays)

    def samples(self, embedding: Embedding) -> list[Sample]:
        """One for each page."""
        samples = embedding.samples(self.statistics, self.letters)
        rows = zip(samples, self.printed.tolist(), self.landmarks, strict=True)
        return [replace(sample, printed=printed, landmarks=landmarks) for sample, printed, landmarks in rows]

    def documents(self, embedding: Embedding) -> list[Sample]:
        """One for each page, except that the lines of a paragraph are pooled."""
        samples = self.samples(embedding)
        return [pool([samples[row] for row in rows]) for rows in documents(self.pages).values()]

    @property
    def document_writers(self) -> Array:
        return np.array([self.pages[rows[0]].writer for rows in documents(self.pages).values()])
