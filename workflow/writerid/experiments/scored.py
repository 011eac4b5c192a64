"""The files that users take away, and stored scores joined with their labels, which only the metrics see."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from writerid.arrays import Array, load_arrays, save_arrays
from writerid.datasets.listing import ListedPage, read_listing
from writerid.errors import InputError
from writerid.files import write_csv
from writerid.metrics.bootstrap import writer_interval
from writerid.metrics.retrieval import Retrieval, retrieve
from writerid.metrics.verification import equal_error_rate, pair_scores

EXPORT_FORMAT = 1


def export(path: str, pages: Sequence[str] | Array, **arrays: Array | float) -> None:
    save_arrays(path, pages=pages, **arrays, format_version=EXPORT_FORMAT)


def listed(names: Array, listing: str) -> list[ListedPage]:
    """The page behind each row. A pooled document is stood for by its first part."""
    pages = {page.document: page for page in reversed(read_listing(listing))}
    return [pages[name] for name in names]


def writers_of(pages: list[ListedPage]) -> Array:
    return np.array([page.writer for page in pages])


@dataclass(frozen=True)
class Scored:
    pages: list[ListedPage]
    scores: Array

    @staticmethod
    def load(scores: str, listing: str, language: str = "") -> Scored:
        stored = load_arrays(scores)
        pages = listed(stored["pages"], listing)
        if not language:
            return Scored(pages, stored["scores"])
        rows = [row for row, page in enumerate(pages) if page.language == language]
        if not rows:
            raise InputError(f"No page in {listing} has the language {language}.")
        return Scored([pages[row] for row in rows], stored["scores"][np.ix_(rows, rows)])

    @cached_property
    def writers(self) -> Array:
        return writers_of(self.pages)

    @cached_property
    def retrieval(self) -> Retrieval:
        return retrieve(self.scores, self.writers)

    def interval(self, per_query: Array, seed: int) -> tuple[float, float]:
        return writer_interval(per_query, self.writers[self.retrieval.queries], seed)

    def measure(self, metric: str, seed: int) -> tuple[float, float, float]:
        """The value in percent, and the two ends of its 95% interval."""
        if metric != "EER":
            per_query = self.retrieval.per_query(metric)
            return float(per_query.mean()), *self.interval(per_query, seed)
        same, different = pair_scores(self.scores, self.writers)
        rate = equal_error_rate(same, different)
        errors = self._errors_at(np.percentile(same, rate))
        low, high = self.interval(errors - errors.mean() + rate, seed)
        return rate, max(low, 0), high

    def _errors_at(self, threshold: float) -> Array:
        """Each query's mean of its false acceptance and false rejection rates."""
        queries = self.retrieval.queries
        accepted, same = self.scores[queries] >= threshold, self.writers[queries, None] == self.writers
        mates = same & (queries[:, None] != np.arange(len(self.pages)))
        return 50 * (accepted.mean(axis=1, where=~same) + (~accepted).mean(axis=1, where=mates))


def export_queries(scores: str, listing: str, queries: str) -> None:
    scored = Scored.load(scores, listing)
    retrieval, columns = scored.retrieval, ["page", "writer", "AP", "first_hit"]
    rows = (
        (scored.pages[query].document, scored.pages[query].writer, precision, int(ranks[0]))
        for query, precision, ranks in zip(retrieval.queries, retrieval.per_query("mAP"), retrieval.ranks, strict=True)
    )
    write_csv(queries, columns, (dict(zip(columns, row, strict=True)) for row in rows))
