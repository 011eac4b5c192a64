"""Which pages a report shows beside which. Every command's result becomes the same kind of view."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from writerid.collection.case_pages import CasePage

CANDIDATES = 10  # for each page; the tables hold the rest
EXPLAINED = 3  # the first candidates, whose closest page gets its places marked


@dataclass(frozen=True)
class Candidate:
    pages: list[int]  # a matching page, or a known writer's pages from the closest down
    score: float
    ratio: float | None = None  # log10 of the likelihood ratio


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

    def pairs(self) -> Iterator[tuple[int, int]]:
        """The pairs whose places are marked."""
        yield from self.doubted
        for query in self.queries:
            yield from ((query.page, candidate.pages[0]) for candidate in query.candidates[:EXPLAINED])

    def shown(self) -> list[int]:
        matches = {page for query in self.queries for candidate in query.candidates for page in candidate.pages}
        return sorted(matches.union((query.page for query in self.queries), *self.doubted))
