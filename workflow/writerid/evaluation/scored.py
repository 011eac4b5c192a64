"""Stored scores joined with their labels. This is the only place where a test set's writers are used."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from writerid.arrays import Array, load_arrays
from writerid.datasets.listing import ListedPage, read_listing
from writerid.errors import InputError
from writerid.evaluation.bootstrap import writer_interval
from writerid.evaluation.retrieval import Retrieval, retrieve
from writerid.evaluation.verification import equal_error_rate, pair_scores
from writerid.files import PathLike


def listed(names: Array, listing: PathLike) -> list[ListedPage]:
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
    def load(scores: PathLike, listing: PathLike, language: str = "") -> "Scored":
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
