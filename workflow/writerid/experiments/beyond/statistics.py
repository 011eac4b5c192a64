"""A data set as far as the streams take it. Every embedding, the ablations' too, starts from here."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np
from threadpoolctl import threadpool_limits

from writerid.arrays import Array, load_arrays, save_arrays
from writerid.datasets.listing import ListedPage, documents, read_listing
from writerid.errors import InputError
from writerid.experiments.beyond.cleaned import Cleaned
from writerid.experiments.beyond.corpus import load_streams
from writerid.methods.default.embedding import Embedding
from writerid.methods.default.redrawing import normalise
from writerid.methods.default.streams import Stream, statistics_of_halves
from writerid.methods.landmarks import find_landmarks, joined, parted
from writerid.methods.sample import Sample, pool
from writerid.parallel import thread_map

COLUMNS = "statistics", "letters", "printed"


@dataclass(frozen=True)
class Tally:
    """What the streams make of a page's ink."""

    statistics: Array
    letters: float
    printed: bool
    landmarks: Array

    @staticmethod
    def of(streams: Sequence[Stream], binary: Array, printed: bool) -> Tally | None:
        """None if there is no writing."""
        with suppress(InputError):
            writing = normalise(binary)
            statistics = statistics_of_halves(streams, writing).astype(np.float16)
            return Tally(statistics, writing.letters, printed, find_landmarks(binary))
        return None


def tally_arrays(tallies: Sequence[Tally | None]) -> dict[str, Array]:
    found = [tally for tally in tallies if tally]
    columns = {name: np.array([getattr(tally, name) for tally in found]) for name in COLUMNS}
    return columns | joined([tally.landmarks for tally in found]) | {"found": np.array([*map(bool, tallies)])}


def tallied_samples(arrays: Mapping[str, Array], embedding: Embedding) -> list[Sample | None]:
    """One for each of the tallies that `tally_arrays` was given."""
    samples = embedding.samples(arrays["statistics"], arrays["letters"])
    rows = zip(samples, arrays["printed"].tolist(), parted(arrays["landmarks"], arrays["counts"]), strict=True)
    whole = (replace(sample, printed=printed, landmarks=landmarks) for sample, printed, landmarks in rows)
    return [next(whole) if found else None for found in arrays["found"]]


def tallies_of(streams: Sequence[Stream], cleaned: str, listing: str, threads: int) -> dict[str, Array]:
    stored = Cleaned.load(cleaned, listing)
    rows = range(len(stored.pages))
    with threadpool_limits(1):
        tallies = list(
            thread_map(lambda row: Tally.of(streams, stored.inks[row](), stored.printed[row]), rows, threads)
        )
    return tally_arrays(tallies)


def stream_statistics(streams: str, cleaned: str, listing: str, statistics: str, threads: int) -> None:
    save_arrays(statistics, **tallies_of(load_streams(streams), cleaned, listing, threads))


@dataclass(frozen=True)
class StoredStatistics:
    """A page without writing is left out, as the commands skip it."""

    pages: list[ListedPage]
    arrays: dict[str, Array]

    @staticmethod
    def load(statistics: str, listing: str) -> StoredStatistics:
        return StoredStatistics.of(load_arrays(statistics), listing)

    @staticmethod
    def of(arrays: dict[str, Array], listing: str) -> StoredStatistics:
        return StoredStatistics(list(compress(read_listing(listing), arrays["found"])), arrays)

    def only(self, wanted: Callable[[ListedPage], bool]) -> StoredStatistics:
        kept, marks = np.array([*map(wanted, self.pages)]), parted(self.arrays["landmarks"], self.arrays["counts"])
        arrays = {name: self.arrays[name][kept] for name in COLUMNS} | joined(list(compress(marks, kept)))
        return StoredStatistics(list(compress(self.pages, kept)), arrays | {"found": kept[kept]})

    def samples(self, embedding: Embedding) -> list[Sample]:
        """One for each page."""
        return list(filter(None, tallied_samples(self.arrays, embedding)))

    def documents(self, samples: Sequence[Sample]) -> list[Sample]:
        """From the pages' samples: the lines of a paragraph are pooled."""
        return [pool([samples[row] for row in rows]) for rows in documents(self.pages).values()]

    @property
    def document_writers(self) -> Array:
        return np.array([self.pages[rows[0]].writer for rows in documents(self.pages).values()])
