"""Fitting a model, for `writerid train` and for the shipped one alike."""

from collections.abc import Callable, Sequence

import numpy as np
from threadpoolctl import threadpool_limits

from writerid.arrays import Array
from writerid.config.beyond import DefaultRecipe, Source
from writerid.config.experiments import PaperRecipe
from writerid.ink.cleaning import find_ink
from writerid.ink.otsu import binarise
from writerid.methods.default.calibrating import FEWEST_CALIBRATION_WRITERS, fit_calibrated
from writerid.methods.default.corpus import fit_streams, gather_corpus, writer_numbers
from writerid.methods.default.fitting import Material, Population
from writerid.methods.default.method import DefaultMethod
from writerid.methods.default.streams import Stream
from writerid.methods.method import Origin
from writerid.methods.packed import PackedPage
from writerid.methods.paper import PaperMethod, fit_paper
from writerid.parallel import thread_map

ReadScan = Callable[[], tuple[Array, Array | None]]  # a grey page, perhaps with the mask of its lines
# From fewer, the whitening would learn these very pages, and a writer's would pass for copies of each other.
FEWEST_LABELS = 2 * FEWEST_CALIBRATION_WRITERS
Rates = dict[str, float]  # held-out error rates; none if the model is not calibrated


def train_model(
    pages: Sequence[ReadScan],
    writers: Sequence[str | None],
    recipes: tuple[DefaultRecipe, PaperRecipe],
    origin: Origin,
    seed: int,
    threads: int,
) -> tuple[DefaultMethod, PaperMethod, Rates]:
    """From one collection's pages of handwriting."""

    def inks(page: ReadScan) -> tuple[PackedPage, PackedPage]:
        grey, within = page()
        plain = binarise(grey) if within is None else np.where(within, binarise(grey), np.uint8(255))
        return PackedPage.of(plain), PackedPage.of(find_ink(grey, within).binary)

    plain, cleaned = zip(*thread_map(inks, pages, threads), strict=True)
    streams = fit_streams(cleaned, recipes[0], seed, threads)
    taught = writers if sum(map(bool, writers)) >= FEWEST_LABELS else [None] * len(writers)
    corpus = gather_corpus(streams, [[page] for page in cleaned], taught, seed, threads)
    material = Material(corpus, [Source(population=origin.population)], [Population(origin.population)])
    default, rates = fit_default(streams, material, recipes[0], origin, seed, threads)
    return default, fit_paper(plain, writer_numbers(writers), recipes[1], origin, seed, threads), rates


def fit_default(
    streams: list[Stream], material: Material, recipe: DefaultRecipe, origin: Origin, seed: int, threads: int
) -> tuple[DefaultMethod, Rates]:
    with threadpool_limits(1):  # or the last digits would depend on the number of cores
        embedding, calibration, rates = fit_calibrated(material, recipe, seed, threads)
    names = [population.name for population in material.populations]
    return DefaultMethod(recipe, streams, embedding, calibration, origin, names), rates
