"""Which pages a report shows beside which. Every command's result becomes the same kind of view."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from writerid.collection.case_pages import CasePage

CANDIDATES = 10  # for each page; the tables hold the rest
EXPLAINED = 3  # the first candidates, whose closest page gets a chart of letter forms. A lone query's all do.


@dataclass(frozen=True)
class Candidate:
    pages: list[int]  # a matching page, or a known writer's pages from the closest down
    score: float
    ratio: float | None = None  # log10 of the likelihood ratio
    hands: Sequence[int] = (0, 0)  # which of the query's matches which of its own


@dataclass(frozen=True)
class Query:
    page: int
    candidates: list[Candidate]
    verdict: str = ""
    writer: str = ""  # the one that the verdict names
    reason: str = ""


@dataclass(frozen=True)
class View:
    template: str
    pages: Sequence[CasePage]  # all the usable ones, which every index refers to
    summary: Sequence[str] = ()
    queries: Sequence[Query] = ()
    doubted: Sequence[tuple[int, int]] = ()  # pages that may be mislabelled, each with its closest labelled page
    extras: dict[str, Any] = field(default_factory=dict)  # for the template's own script
    one_file: bool = False  # the pictures go into the report itself

    def pairs(self) -> Iterator[tuple[tuple[int, int], tuple[int, int]]]:
        """Those that get a chart, each side as its page and its hand."""
        yield from (((page, 0), (other, 0)) for page, other in self.doubted)
        for query in self.queries:
            for each in query.candidates[: None if len(self.queries) == 1 else EXPLAINED]:
                yield (query.page, each.hands[0]), (each.pages[0], each.hands[1])

    def shown(self) -> list[int]:
        matches = {page for query in self.queries for candidate in query.candidates for page in candidate.pages}
        return sorted(matches.union((query.page for query in self.queries), *self.doubted))
