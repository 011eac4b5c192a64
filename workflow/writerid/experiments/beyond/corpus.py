"""The streams and each source's corpus on disk, so that a change to what follows them reads no page again."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from writerid.arrays import load_arrays, save_arrays
from writerid.config.beyond import Source, StreamsRecipe
from writerid.datasets.listing import ListedPage, documents, read_listing
from writerid.experiments.beyond.cleaned import Cleaned
from writerid.experiments.paths import Files, Params
from writerid.methods.default.corpus import Corpus, fit_streams, gather_corpus
from writerid.methods.default.fitting import Material, Population
from writerid.methods.default.streams import Stream, streams_arrays, streams_of

ALPHABETS = {"greek": "Greek", "arabic": "Arabic"}  # any other language is taken to be in the Latin one


def store_streams(cleaned: str, listing: str, streams: str, recipe: Params, seed: int, threads: int) -> None:
    fitted = fit_streams(Cleaned.load(cleaned, listing).inks, StreamsRecipe(**recipe), seed, threads)
    save_arrays(streams, **streams_arrays(fitted))


def load_streams(path: str) -> list[Stream]:
    return streams_of(load_arrays(path))


def store_corpus(streams: str, cleaned: str, listing: str, corpus: str, seed: int, threads: int) -> None:
    """The lines of a paragraph make one page. `listed` has each page's first row in the listing."""
    stored = Cleaned.load(cleaned, listing)
    written = [own for rows in documents(stored.pages).values() if (own := [r for r in rows if not stored.printed[r]])]
    pages, listed = [[stored.inks[row] for row in rows] for rows in written], [r[0] for r in written]
    writers = [stored.pages[row].writer * stored.pages[row].has_known_writer for row in listed]
    save_arrays(corpus, **vars(gather_corpus(load_streams(streams), pages, writers, seed, threads)), listed=listed)


def load_material(corpora: Files, listings: Files, sources: Sequence[Params]) -> tuple[Material, list[ListedPage]]:
    """With the page of each row."""
    parts, numbers, pages = [], dict[Population, int](), []
    for path, listing, source in zip(corpora, listings, sources, strict=True):
        arrays, listed = load_arrays(path), read_listing(listing)
        own = [listed[row] for row in arrays.pop("listed")[arrays["pages"]]]
        alphabets = [ALPHABETS.get(page.language, "Latin") for page in own]
        name = source["population"] + " in the {} alphabet" * (len(set(alphabets)) > 1)
        theirs = [numbers.setdefault(Population(name.replace("{}", each), each), len(numbers)) for each in alphabets]
        parts.append(replace(Corpus(**arrays), populations=np.array(theirs)))
        pages += own
    return Material(Corpus.joined(parts), [Source(**source) for source in sources], list(numbers)), pages
