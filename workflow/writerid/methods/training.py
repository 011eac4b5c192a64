"""Fitting a model, for `writerid train` and for the shipped one alike."""

from collections.abc import Callable, Sequence

import numpy as np
from threadpoolctl import threadpool_limits

from writerid.arrays import Array
from writerid.config.beyond import DefaultRecipe
from writerid.config.experiments import PaperRecipe
from writerid.ink.cleaning import find_ink
from writerid.ink.otsu import binarise
from writerid.methods.default.corpus import Corpus, gather_corpus, writer_numbers
from writerid.methods.default.fitting import fit_calibrated
from writerid.methods.default.method import DefaultMethod
from writerid.methods.default.streams import Stream
from writerid.methods.method import Origin
from writerid.methods.packed import PackedPage
from writerid.methods.paper import PaperMethod, fit_paper
from writerid.parallel import thread_map

ReadScan = Callable[[], Array | tuple[Array, Array | None]]  # a grey page, perhaps with the mask of its lines


def train_model(
    pages: Sequence[ReadScan],
    writers: Sequence[str | None],
    recipes: tuple[DefaultRecipe, PaperRecipe],
    origin: Origin,
    seed: int = 0,
    threads: int = 1,
    gathered: tuple[list[Stream], Corpus] | None = None,
) -> tuple[DefaultMethod, PaperMethod]:
    """From functions that read grey pages of handwriting. `gathered` saves the slowest step, if a rule has kept it."""

    def inks(page: ReadScan) -> tuple[PackedPage, PackedPage]:
        grey, within = read if isinstance(read := page(), tuple) else (read, None)
        plain = PackedPage.of(binarise(grey) if within is None else np.where(within, binarise(grey), np.uint8(255)))
        return plain, plain if gathered else PackedPage.of(find_ink(grey, within).binary)

    plain, cleaned = zip(*thread_map(inks, pages, threads), strict=True)
    streams, corpus = gathered or gather_corpus(cleaned, writers, recipes[0], seed, threads)
    with threadpool_limits(1):  # or the last digits would depend on the number of cores
        default = DefaultMethod(recipes[0], streams, *fit_calibrated(corpus, recipes[0], seed), origin)
    return default, fit_paper(plain, writer_numbers(writers), recipes[1], origin, seed, threads)
