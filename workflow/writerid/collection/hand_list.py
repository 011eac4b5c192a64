"""The hands on a collection's pages as one list. A page is found by any of its hands."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from writerid.arrays import Array
from writerid.collection.case_pages import CasePage
from writerid.methods.sample import Sample


@dataclass(frozen=True)
class Matches:
    """A row for each query, closest first."""

    pages: Array  # padded with -1
    scores: Array
    hands: Array  # (Q, top, 2): which hand of the query matches which of the page


@dataclass(frozen=True)
class HandList:
    """The pages' main hands come first, so a page's number is also its main hand's."""

    samples: list[Sample]
    pages: Array  # of each hand
    numbers: Array  # among its page's hands

    @staticmethod
    def of(pages: Sequence[CasePage]) -> HandList:
        hands = sorted((number, row) for row, page in enumerate(pages) for number in range(len(page.hands)))
        numbers, rows = np.array(hands).T
        return HandList([pages[row].hands[number] for number, row in hands], rows, numbers)

    def on(self, pages: Array) -> Array:
        return np.flatnonzero(np.isin(self.pages, pages))

    def by_page(self, values: Array) -> list[list[Any]]:
        order = np.argsort(self.pages, kind="stable")
        return [own.tolist() for own in np.split(values[order], np.bincount(self.pages).cumsum()[:-1])]

    def enough_for(self, top: int) -> int:
        """So many closest hands lie on `top` pages at least."""
        return int(min(top * (self.numbers.max() + 1), top + np.count_nonzero(self.numbers)))

    def closest_pages(self, asked: Array, closest: Array, scores: Array, top: int) -> Matches:
        """From the closest hands of the hands `asked`, for the pages of those in rising order."""
        queries, rows = np.unique(self.pages[asked], return_inverse=True)
        found = Matches(*(np.full((len(queries), top, *more), fill) for fill, *more in ((-1,), (-np.inf,), (0, 2))))
        own, columns = np.nonzero(closest >= 0)
        row, theirs, score = rows[own], closest[own, columns], scores[own, columns]
        order = np.lexsort((-score, row))
        best = order[np.sort(np.unique((row * len(self.pages) + self.pages[theirs])[order], return_index=True)[1])]
        ranks = np.arange(len(best)) - np.searchsorted(row[best], row[best])
        best, places = best[ranks < top], (row[best][ranks < top], ranks[ranks < top])
        found.pages[places], found.scores[places] = self.pages[theirs[best]], score[best]
        found.hands[places] = self.numbers[np.column_stack([asked[own[best]], theirs[best]])]
        return found
