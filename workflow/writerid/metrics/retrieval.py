"""Leave-one-page-out retrieval: average precision (equation 23) and the soft and hard Top-k rates."""

from dataclasses import dataclass

import numpy as np

from writerid.arrays import Array
from writerid.errors import InputError


@dataclass(frozen=True)
class Retrieval:
    """Where each query's mates, the other pages by its writer, were ranked. A page with no mate is no query."""

    queries: Array  # (Q,) indices of pages
    ranks: Array  # (Q, most mates), from 1, ascending, padded with infinity

    def per_query(self, metric: str) -> Array:
        """Percentages for "mAP", "S-k" or "H-k"."""
        if metric == "mAP":
            precisions = np.arange(1, self.ranks.shape[1] + 1) / self.ranks
            return 100 * precisions.sum(axis=1) / np.isfinite(self.ranks).sum(axis=1)
        kind, k = metric[:2], int(metric[2:])
        return 100.0 * ((self.ranks <= k).sum(axis=1) >= {"S-": 1, "H-": k}[kind])

    def mean(self, metric: str) -> float:
        return float(self.per_query(metric).mean())


def retrieve(scores: Array, writers: Array) -> Retrieval:
    """`scores` has a row for each query. Another writer's page that ties with a mate is ranked before it."""
    _, labels, pages = np.unique(writers, return_inverse=True, return_counts=True)
    queries = np.flatnonzero(pages[labels] > 1)
    if not len(queries):
        raise InputError("No writer has two pages, so nothing can be retrieved. Check the writers' labels.")
    ranks = np.full((len(queries), pages.max() - 1), np.inf)
    for row, query in enumerate(queries):
        same = labels == labels[query]
        strangers = scores[query, ~same]
        same[query] = False
        mates = -np.sort(-scores[query, same])
        # Written with "not below" so that NaN counts against the right answer too.
        ranks[row, : len(mates)] = (~(strangers < mates[:, None])).sum(axis=1) + np.arange(1, len(mates) + 1)
    return Retrieval(queries, ranks)
