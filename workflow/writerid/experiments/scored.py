"""The files that users take away, and stored scores joined with their labels, which only the metrics see."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from writerid.arrays import Array, load_arrays, save_arrays
from writerid.datasets.listing import ListedPage, read_listing
from writerid.errors import InputError
from writerid.files import write_csv
from writerid.metrics.bootstrap import paired_p_value, writer_interval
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

    def per_query(self, metric: str) -> Array:
        """Percentages whose mean is the metric. For the EER, the threshold is held fixed."""
        if metric != "EER":
            return self.retrieval.per_query(metric)
        same, different = pair_scores(self.scores, self.writers)
        errors = self._errors_at(np.percentile(same, rate := equal_error_rate(same, different)))
        return errors - errors.mean() + rate

    def measure(self, metric: str, seed: int) -> tuple[float, float, float]:
        """The value in percent, and the two ends of its 95% interval."""
        low, high = self.interval(per_query := self.per_query(metric), seed)
        return float(per_query.mean()), max(low, 0), high

    def against(self, baseline: Scored, metric: str, seed: int) -> dict[str, float]:
        gains = self.per_query(metric) - baseline.per_query(metric)
        low, high = self.interval(gains, seed)
        p = paired_p_value(gains, self.writers[self.retrieval.queries], seed)
        return {"gain": round(float(gains.mean()), 2), "gain_low": round(low, 2), "gain_high": round(high, 2), "p": p}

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
