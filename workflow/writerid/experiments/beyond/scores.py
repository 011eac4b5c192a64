"""A data set's vectors under `default` and `best`, and how like each of the model's populations each page is."""

from dataclasses import replace

import numpy as np

from writerid.datasets.listing import documents, read_listing
from writerid.experiments.beyond.statistics import StoredStatistics, tallies_of
from writerid.experiments.scored import export
from writerid.methods.default.method import DefaultMethod
from writerid.methods.model_file import load_as
from writerid.methods.sample import column


def embed_statistics(model: str, statistics: str, listing: str, encodings: str) -> None:
    _export(load_as(DefaultMethod, model), StoredStatistics.load(statistics, listing), listing, encodings)


def embed_cleaned(model: str, cleaned: str, listing: str, encodings: str, threads: int) -> None:
    """For a model with streams of its own."""
    method = load_as(DefaultMethod, model)
    _export(
        method, StoredStatistics.of(tallies_of(method.streams, cleaned, listing, threads), listing), listing, encodings
    )


def _export(method: DefaultMethod, stored: StoredStatistics, listing: str, encodings: str) -> None:
    """A page without writing scores 0 with all, so that every method is measured on the same pages."""
    samples = stored.documents(stored.samples(method.embedding))
    found, names = dict(zip(documents(stored.pages), samples, strict=True)), list(documents(read_listing(listing)))
    blank = replace(samples[0], vector=0 * samples[0].vector, populations=np.ones_like(samples[0].populations))
    every = [found.get(name, blank) for name in names]
    export(encodings, names, encodings=column(every, "vector"), populations=column(every, "populations"))
