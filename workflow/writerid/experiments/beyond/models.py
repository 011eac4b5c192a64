"""Fitting the shipped model, the models that measure it on its own sources, and `best`."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from writerid.config.beyond import DefaultRecipe
from writerid.config.experiments import PaperRecipe
from writerid.datasets.listing import read_listing
from writerid.experiments.beyond.corpus import load_material, load_streams
from writerid.experiments.beyond.holding_out import Unseen, is_unseen
from writerid.experiments.paths import Files, Params
from writerid.ink.otsu import binarise
from writerid.methods.calibration import Calibration
from writerid.methods.default.corpus import writer_numbers
from writerid.methods.default.fitting import fit_embedding
from writerid.methods.default.method import DefaultMethod
from writerid.methods.method import Origin
from writerid.methods.model_file import load_method, save_model
from writerid.methods.packed import packed
from writerid.methods.paper import NO_NEGATIVES, fit_paper
from writerid.methods.training import fit_default


def fit_paper_model(listing: str, model: str, recipe: Params, seed: int, threads: int) -> None:
    """Without the negatives, since each is a page's vector."""
    pages = read_listing(listing)
    plain, writers = packed([page.grey for page in pages], binarise, threads), [page.writer for page in pages]
    paper = fit_paper(plain, writer_numbers(writers), PaperRecipe(**recipe), Origin(""), seed, threads)
    save_model(model, [replace(paper, negatives=NO_NEGATIVES)])


def fit_model(
    streams: str,
    paper: str,
    corpora: Files,
    listings: Files,
    model: str,
    sources: dict[str, Params],
    unseen: Unseen,
    recipe: Params,
    population: str,
    seed: int,
    threads: int,
) -> None:
    (material, pages), names = load_material(corpora, listings, [*sources.values()]), list(sources)
    rows = zip(material.corpus.sources, pages, strict=True)
    material = material[np.array([not is_unseen(unseen, names[source], page.writer) for source, page in rows])]
    default, _ = fit_default(
        load_streams(streams), material, DefaultRecipe(**recipe), Origin(population), seed, threads
    )
    save_model(model, [load_method(paper, "paper"), default])


def fit_best(
    streams: str, corpora: Files, listings: Files, model: str, sources: Sequence[Params], recipe: Params
) -> None:
    """The streams of `default` under another whitening, and no calibration."""
    (material, _), best = load_material(corpora, listings, sources), DefaultRecipe(**recipe)
    names = [population.name for population in material.populations]
    parts = fit_embedding(material, best), Calibration.none(len(names)), Origin(""), names
    save_model(model, [DefaultMethod(best, load_streams(streams), *parts)])
