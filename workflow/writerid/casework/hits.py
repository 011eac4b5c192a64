"""`search --like`: a collection's pages, ranked against one writer's sample."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from writerid.arrays import Array
from writerid.casework import wording
from writerid.casework.result import Result
from writerid.casework.tables import Table, carried, columns_of, rounded
from writerid.collection.case_pages import CasePage, evidence_of_one_writer, samples_of, skipped_pages, usable_pages
from writerid.collection.hand_list import HandList
from writerid.methods.doubts import REASONS, SAME_SCAN
from writerid.methods.method import Method
from writerid.methods.sample import dot_scores, pool, same_scan
from writerid.report.case.view import Candidate, Query, View

SHOWN = 50


@dataclass(frozen=True)
class Hit:
    page: int
    hand: int
    score: float
    log10_lr: float
    reason: str  # why there is no ratio, if there is none


@dataclass(frozen=True)
class HitsResult(Result):
    """The collection's pages come first, then the sample's."""

    hits: Sequence[Hit]

    def own_tables(self) -> dict[str, Table]:
        rows = [
            {"rank": rank, "page": self.pages[hit.page].name}
            | {"score": rounded(hit.score, 5), "log10_lr": rounded(hit.log10_lr, 3)}
            | {"passage": _passage_number(self.pages[hit.page], hit.hand), "reason": hit.reason}
            | carried(self.pages[hit.page])
            for rank, hit in enumerate(self.hits, 1)
        ]
        return {"hits": Table(columns_of(rows), rows)}

    def own_lines(self) -> Iterator[str]:
        likely = sum(hit.log10_lr >= wording.DECISIVE_LOG10_LR for hit in self.hits)
        pages = wording.counted(len(self.hits), "page")
        yield f"Ranked {pages} against the sample: {likely:,} with a ratio of 10 or more."
        if all(hit.reason for hit in self.hits):
            yield f"There are no ratios: {self.hits[-1].reason}."
        yield from wording.shortened([f"{self.pages[h.page].name}: score {h.score:.2f}" for h in self.hits], "hits.csv")
        yield "Among many pages, some get a high ratio by chance. Check each by eye."

    def view(self) -> View:
        sample = len(self.hits) + int(np.argmax([page.letters or 0 for page in self.pages[len(self.hits) :]]))
        shown = [Candidate([h.page], round(h.score, 3), round(h.log10_lr, 3), (0, h.hand)) for h in self.hits[:SHOWN]]
        summary = [line for line in self.own_lines() if not line.startswith(" ")]
        return View("hits", self.pages, summary, [Query(sample, shown)])


def find_hits(method: Method, pages: Sequence[CasePage]) -> HitsResult:
    """Each page counts with its closest hand. The scores are not adapted, since the ratios are calibrated on them."""
    usable, given = usable_pages(pages, ""), usable_pages(pages, "like")
    hands, sample = HandList.of(usable), pool(evidence_of_one_writer(given))
    evidence, wholes = method.evidence([sample], hands.samples), (samples_of(given), samples_of(usable))
    copies = same_scan(*wholes, dot_scores(*wholes)).any(axis=0)
    order: Array = np.argsort(-evidence.scores[0], kind="stable")
    hits = []
    for row in order[np.sort(np.unique(hands.pages[order], return_index=True)[1])].tolist():
        page = int(hands.pages[row])
        ratio = (0.0, REASONS[SAME_SCAN]) if copies[page] else (evidence.log10_lr.item(row), evidence.reason(0, row))
        hits.append(Hit(page, int(hands.numbers[row]), evidence.scores.item(row), *ratio))
    return HitsResult(method, usable + given, skipped_pages(pages), hits)


def _passage_number(page: CasePage, hand: int) -> int:
    return next((number for number, each in enumerate(page.division.passages, 1) if each.hand == hand), 1)
