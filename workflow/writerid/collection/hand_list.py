"""The hands on a collection's pages as one list. A page is found by any of its hands."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from writerid.arrays import Array
from writerid.collection.case_pages import CasePage
from writerid.methods.sample import Sample, dot_scores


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

    def standing_for(self, pages: Sequence[CasePage], originals: Array) -> list[list[int]]:
        """For each hand of each page, the closest hand of its original. A crop may hold any one of those."""
        order = np.argsort(self.pages, kind="stable")
        on_page = [own.tolist() for own in np.split(order, np.bincount(self.pages).cumsum()[:-1])]
        found = []
        for page, own in zip(pages, (on_page[row] for row in originals), strict=True):
            closest = dot_scores(page.hands, [self.samples[n] for n in own]).argmax(1) if page.duplicate_of else None
            found.append(own if closest is None else [own[n] for n in closest])
        return found

    def enough_for(self, top: int) -> int:
        """So many closest hands lie on `top` pages at least."""
        return int(min(top * (self.numbers.max() + 1), top + np.count_nonzero(self.numbers)))

    def closest_pages(self, queries: Sequence[Sequence[int]], closest: Array, scores: Array, top: int) -> Matches:
        """Each query has a row of `closest` and `scores` for each of its hands."""
        found = Matches(*(np.full((len(queries), top, *more), fill) for fill, *more in ((-1,), (-np.inf,), (0, 2))))
        hands = [(query, number, row) for query, own in enumerate(queries) for number, row in enumerate(own)]
        askers, numbers, rows = np.array(hands, int).reshape(-1, 3).T
        own, columns = np.nonzero(closest[rows] >= 0)
        query, theirs, score = askers[own], closest[rows[own], columns], scores[rows[own], columns]
        order = np.lexsort((-score, query))
        best = order[np.sort(np.unique((query * len(self.pages) + self.pages[theirs])[order], return_index=True)[1])]
        ranks = np.arange(len(best)) - np.searchsorted(query[best], query[best])
        best, places = best[ranks < top], (query[best][ranks < top], ranks[ranks < top])
        found.pages[places], found.scores[places] = self.pages[theirs[best]], score[best]
        found.hands[places] = np.column_stack([numbers[own[best]], self.numbers[theirs[best]]])
        return found
