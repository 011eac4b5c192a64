"""Which pages a report shows beside which. Every command's result becomes the same kind of view."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from writerid.arrays import Array
from writerid.casework.answer import identify_lines, search_lines
from writerid.casework.results import CasePage, IdentifyResult, Result, SearchResult, VerifyResult
from writerid.report.casework.layout import map_of

CANDIDATES = 10  # for each page; the tables hold the rest
PAGES_OF_A_WRITER = 6
EXPLAINED = 3  # the first candidates, whose closest page gets its places marked
PAIRS_IN_A_RECORD = 4


@dataclass(frozen=True)
class Candidate:
    pages: list[int]  # a matching page, or a known writer's pages from the closest down
    score: float
    ratio: float | None = None  # log10 of the likelihood ratio


@dataclass(frozen=True)
class Case:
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
    cases: Sequence[Case] = ()
    doubted: Sequence[tuple[int, int]] = ()  # pages that may be mislabelled, each with its closest labelled page
    extras: dict[str, Any] = field(default_factory=dict)  # for the template's own script

    def pairs(self) -> Iterator[tuple[int, int]]:
        """The pairs whose places are marked."""
        yield from self.doubted
        for case in self.cases:
            yield from ((case.page, candidate.pages[0]) for candidate in case.candidates[:EXPLAINED])

    def shown(self) -> list[int]:
        matches = {page for case in self.cases for candidate in case.candidates for page in candidate.pages}
        return sorted(matches.union((case.page for case in self.cases), *self.doubted))


def view_of(result: Result) -> View:
    if isinstance(result, SearchResult):
        return search_view(result)
    if isinstance(result, IdentifyResult):
        return identify_view(result)
    if isinstance(result, VerifyResult):
        return verify_view(result)
    return View("train", result.pages)


def search_view(result: SearchResult) -> View:
    matches, scores = result.matches[:, :CANDIDATES].tolist(), result.scores[:, :CANDIDATES].tolist()
    cases = [
        Case(page, [Candidate([match], round(score, 3)) for match, score in zip(*row, strict=True) if match >= 0])
        for page, *row in zip(result.queries.tolist(), matches, scores, strict=True)
    ]
    extras = {}
    if result.groups is not None:
        extras = {"groups": result.groups.tolist(), "cells": map_of(result.vectors, result.groups).tolist()}
    summary = [line for line in search_lines(result) if not line.startswith(" ")]
    doubted = [(int(suspect.page), int(suspect.closest)) for suspect in result.suspects]
    return View("search", result.pages, summary, cases, doubted, extras)


def identify_view(result: IdentifyResult) -> View:
    pages = [*result.questioned, *result.known]
    by_writer = defaultdict(list)
    for index, page in enumerate(result.known, len(result.questioned)):
        by_writer[page.writer].append(index)

    def candidate(page: int, writer: int) -> Candidate:
        theirs = np.array(by_writer[result.writers[writer]])
        closest = theirs[np.argsort(-likeness([pages[page]], [pages[index] for index in theirs])[0], kind="stable")]
        score, ratio = float(result.scores[page, writer]), float(result.log10_lr[page, writer])
        return Candidate(closest[:PAGES_OF_A_WRITER].tolist(), round(score, 3), round(ratio, 3))

    cases = [
        Case(page, [candidate(page, w) for w in result.ranking[page, :CANDIDATES]], v.verdict, v.writer, v.reason)
        for page, v in enumerate(result.verdicts)
    ]
    return View("identify", pages, [next(identify_lines(result))], cases)


def verify_view(result: VerifyResult) -> View:
    """The closest pairs of pages not yet shown. A duplicate appears only if its side has nothing else."""
    a, b = ([n for n, page in enumerate(side) if not page.duplicate_of] or [0] for side in (result.a, result.b))
    scores = likeness([result.a[n] for n in a], [result.b[n] for n in b])
    repeats = np.zeros(scores.shape, int)
    cases = []
    for _ in range(min(PAIRS_IN_A_RECORD, max(scores.shape))):
        row, column = divmod(int(np.where(repeats == repeats.min(), scores, -np.inf).argmax()), len(b))
        cases.append(Case(a[row], [Candidate([len(result.a) + b[column]], round(float(scores[row, column]), 3))]))
        repeats[row] += 1
        repeats[:, column] += 1
    return View("verify", [*result.a, *result.b], cases=cases)


def likeness(rows: Sequence[CasePage], columns: Sequence[CasePage]) -> Array:
    left, right = (np.stack([page.sample.vector for page in pages if page.sample]) for pages in (rows, columns))
    return left @ right.T
