"""Each writer's first page is altered or cut down, and searched among everybody's other pages."""

from collections.abc import Iterator, Mapping

import numpy as np

from writerid.arrays import Array, load_arrays
from writerid.experiments.beyond.altered import first_pages
from writerid.experiments.beyond.statistics import StoredStatistics, tallied_samples
from writerid.experiments.paths import Files
from writerid.experiments.scored import Scored
from writerid.experiments.tables import BEYOND_COLUMNS, Record, records
from writerid.files import write_csv
from writerid.ink.alterations import ALTERATIONS
from writerid.methods.default.excerpts import EXCERPTS
from writerid.methods.default.method import DefaultMethod
from writerid.methods.model_file import load_as
from writerid.methods.sample import column
from writerid.metrics.bootstrap import writer_interval

AMOUNTS = {"unaltered": "A page", **dict(zip(EXCERPTS, ("Two lines", "A line", "A word"), strict=True))}
ALTERED = {name: alteration.title for name, alteration in ALTERATIONS.items()}


def tabulate_robustness(
    model: str,
    altered: str,
    statistics: str,
    listing: str,
    scores: Files,
    robustness: str,
    amounts: str,
    dataset: str,
    status: str,
    seed: int,
) -> None:
    """A page that is taken for blank matches nothing."""
    stored, embedding = StoredStatistics.load(statistics, listing), load_as(DefaultMethod, model).embedding
    writers, first = np.array([page.writer for page in stored.pages]), first_pages(stored.pages)
    same, known = writers[first, None] == writers[~first], column(stored.samples(embedding), "vector")[~first]
    methods = dict(zip(("default", "proposed"), scores, strict=True))

    def top1(titles: Mapping[str, str]) -> Iterator[Record]:
        for condition, title in titles.items():
            arrays = load_arrays(altered, f"{condition}/")
            ours = np.full(same.shape, -np.inf)
            ours[arrays["found"]] = column([*filter(None, tallied_samples(arrays, embedding))], "vector") @ known.T
            for method, found in {"default": hits(ours, same), "proposed": hits(arrays["proposed"], same)}.items():
                low, high = np.round(writer_interval(found, np.arange(len(found)), seed), 2)
                cells = {"method": method, "condition": condition, "title": title, "low": low, "high": high}
                yield from records({"S-1": found.mean()}, **cells)

    figures = list(top1(ALTERED))
    for method, path in methods.items():
        standard = {"mAP": Scored.load(path, listing).retrieval.mean("mAP")}
        figures += records(standard, method=method, condition="unaltered", title=ALTERED["unaltered"])
    for table, rows in (robustness, figures), (amounts, top1(AMOUNTS)):
        write_csv(table, BEYOND_COLUMNS, (row | {"dataset": dataset, "status": status} for row in rows))


def hits(scores: Array, same: Array) -> Array:
    """100 for each questioned page whose closest known page is its writer's, and 0 for the others. A tie is a miss."""
    return 100.0 * (scores.max(axis=1, where=same, initial=-np.inf) > scores.max(axis=1, where=~same, initial=-np.inf))
