"""A data set as far as the streams take it. Every embedding, the ablations' too, starts from here."""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from writerid.arrays import Array, load_arrays
from writerid.datasets.listing import ListedPage, documents, never_skipped, read_listing
from writerid.errors import InputError
from writerid.files import PathLike
from writerid.hand.embedding import Embedding
from writerid.hand.layout import layout
from writerid.hand.normalisation import normalise
from writerid.hand.sample import Sample, pool
from writerid.hand.streams import Stream, tally_halves
from writerid.ink.cleaning import find_ink
from writerid.parallel import thread_map


def tally_pages(pages: list[ListedPage], streams: list[Stream], threads: int) -> dict[str, Array]:
    """`rows` says which of `pages` the other arrays are of. Only a blank line of a longer paragraph is left out."""
    parts = documents(pages)

    def tally(row: int) -> tuple[int, Array, float, bool, Array] | None:
        page = pages[row]
        grey = page.read().grey
        ink = find_ink(grey)
        with suppress(InputError) if len(parts[page.document]) > 1 else never_skipped(page.path):
            writing = normalise(ink.binary)
            return row, tally_halves(streams, writing), writing.letters, ink.printed, layout(grey)
        return None

    columns = map(np.array, zip(*filter(None, thread_map(tally, range(len(pages)), threads)), strict=True))
    return dict(zip(("rows", "tallies", "letters", "printed", "layouts"), columns, strict=True))


@dataclass(frozen=True)
class Tallied:
    pages: list[ListedPage]
    tallies: Array
    letters: Array
    printed: Array
    layouts: Array

    @staticmethod
    def load(tallies: PathLike, listing: PathLike) -> "Tallied":
        pages, arrays = read_listing(listing), load_arrays(tallies)
        return Tallied([pages[row] for row in arrays.pop("rows").tolist()], **arrays)

    def samples(self, embedding: Embedding) -> list[Sample]:
        """One for each page."""
        samples = embedding.samples(self.tallies, self.letters)
        rows = zip(samples, self.printed.tolist(), self.layouts, strict=True)
        return [replace(sample, printed=printed, layout=layout) for sample, printed, layout in rows]

    def documents(self, embedding: Embedding) -> list[Sample]:
        """One for each page, except that the lines of a paragraph are pooled."""
        samples = self.samples(embedding)
        return [pool([samples[row] for row in rows]) for rows in documents(self.pages).values()]

    @property
    def document_writers(self) -> Array:
        return np.array([self.pages[rows[0]].writer for rows in documents(self.pages).values()])
