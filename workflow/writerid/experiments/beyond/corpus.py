"""The training set's corpus on disk, so that a change to what follows it reads no page again."""

from writerid.arrays import load_arrays, prefixed, save_arrays
from writerid.config.beyond import StreamsRecipe
from writerid.datasets.listing import read_listing
from writerid.experiments.paths import Params
from writerid.methods.default.corpus import Corpus, gather_corpus
from writerid.methods.default.streams import Stream, streams_arrays, streams_of
from writerid.methods.packed import ReadPage


def training_pages(listing: str) -> tuple[list[ReadPage], list[str]]:
    pages = read_listing(listing)
    return [page.grey for page in pages], [page.writer for page in pages]


def store_corpus(listing: str, corpus: str, recipe: Params, seed: int, threads: int) -> None:
    streams, gathered = gather_corpus(*training_pages(listing), StreamsRecipe(**recipe), seed, threads)
    save_arrays(corpus, **streams_arrays(streams), **prefixed("corpus/", vars(gathered)))


def load_corpus(path: str) -> tuple[list[Stream], Corpus]:
    return streams_of(load_arrays(path)), Corpus(**load_arrays(path, "corpus/"))
