"""Rank known writers for each questioned page, and give a verdict.

examples:
  writerid identify letter.jpg --known samples --out case
  writerid identify letters --known samples --labels writers.csv --out case
"""

from argparse import ArgumentParser
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from writerid.arrays import Array
from writerid.casework.command import PageCommand
from writerid.casework.flags import add_shared, path
from writerid.casework.result import Result
from writerid.casework.tables import Cells, Table, carried, columns_of, rounded
from writerid.casework.wording import NOT_VALIDATED, counted, shortened
from writerid.collection.case_pages import (
    CasePage,
    evidence_of,
    skipped_pages,
    usable_pages,
    with_duplicates,
)
from writerid.methods.doubts import MIXED, REASONS, SAME_SCAN
from writerid.methods.method import Method
from writerid.methods.sample import dot_scores
from writerid.methods.verdict import Verdict, judge
from writerid.pages.labels import NAME_WRITERS
from writerid.report.case.view import CANDIDATES, Candidate, Query, View

NO_WRITER = f"it has no writer: {NAME_WRITERS}"
PAGES_OF_A_WRITER = 6  # in the report


def add_flags(parser: ArgumentParser) -> None:
    parser.add_argument("questioned", type=path, metavar="QUESTIONED", help="a scan, or a folder of them")
    parser.add_argument("--known", required=True, type=path, help="a folder with a subfolder for each writer")
    add_shared(parser, "--labels", "--layout", "--zones", "--model", "--method", "--jobs")


@dataclass(frozen=True)
class IdentifyResult(Result):
    questioned: Sequence[CasePage]  # the first Q of `pages`
    known: Sequence[CasePage]
    writers: Sequence[str]  # W names
    ranking: Array  # (Q, W) indices of `writers`, closest first
    scores: Array  # (Q, W) in the order of `writers`
    log10_lr: Array  # (Q, W) in the order of `writers`
    verdicts: Sequence[Verdict]

    def own_tables(self) -> dict[str, Table]:
        own = [carried(page, writer=False) for page in self.questioned]
        shared: dict[str, Cells] = {}  # the cells on which all of a writer's pages agree
        for page in self.known:
            cells = carried(page, writer=False)
            shared[page.writer] = {k: v for k, v in shared.get(page.writer, cells).items() if cells.get(k) == v}
        theirs = [{f"match_{name}": cell for name, cell in shared[writer].items()} for writer in self.writers]

        def writers() -> Iterator[Cells]:
            for row, page in enumerate(self.questioned):
                for rank, n in enumerate(self.ranking[row].tolist(), 1):
                    figures = {"score": rounded(self.scores[row, n], 5), "log10_lr": rounded(self.log10_lr[row, n], 3)}
                    yield {"page": page.name, "rank": rank, "writer": self.writers[n]} | figures | own[row] | theirs[n]

        verdicts = [
            {"page": page.name, "verdict": verdict.verdict, "writer": verdict.writer, "reason": verdict.reason, **cells}
            for page, verdict, cells in zip(self.questioned, self.verdicts, own, strict=True)
        ]
        return {
            "writers": Table(["page", "rank", "writer", "score", "log10_lr", *columns_of([*own, *theirs])], writers()),
            "verdicts": Table(columns_of(verdicts), verdicts),
        }

    def own_lines(self) -> Iterator[str]:
        counts = Counter(verdict.verdict for verdict in self.verdicts)
        yield (
            f"{counted(len(self.questioned), 'questioned page')} against {counted(len(self.writers), 'known writer')}: "
            f"{counts['named']:,} named, {counts['none']:,} none of these, {counts['inconclusive']:,} inconclusive."
        )
        lines = []
        for page, verdict, ranking in zip(self.questioned, self.verdicts, self.ranking, strict=True):
            unnamed = {"none": "none of these", "inconclusive": f"inconclusive, closest to {self.writers[ranking[0]]}"}
            outcome = unnamed.get(verdict.verdict, verdict.writer)
            lines.append(f"{page.name}: {outcome}" + f" ({verdict.reason})" * bool(verdict.reason))
        yield from shortened(lines, "verdicts.csv")
        yield NOT_VALIDATED

    def view(self) -> View:
        by_writer = defaultdict(list)
        for index, page in enumerate(self.known, len(self.questioned)):
            by_writer[page.writer].append(index)
        samples = evidence_of(self.pages)

        def candidate(page: int, writer: int) -> Candidate:
            theirs = np.array(by_writer[self.writers[writer]])
            closest = theirs[np.argsort(-dot_scores([samples[page]], [samples[n] for n in theirs])[0], kind="stable")]
            score, ratio = float(self.scores[page, writer]), float(self.log10_lr[page, writer])
            return Candidate(closest[:PAGES_OF_A_WRITER].tolist(), round(score, 3), round(ratio, 3))

        queries = [
            Query(page, [candidate(page, w) for w in self.ranking[page, :CANDIDATES]], v.verdict, v.writer, v.reason)
            for page, v in enumerate(self.verdicts)
        ]
        return View("identify", self.pages, [next(self.own_lines())], queries)


def identify(method: Method, pages: Sequence[CasePage]) -> IdentifyResult:
    pages = [
        replace(page, sample=None, pictures=None, reason=page.reason or NO_WRITER)
        if page.side == "known" and not page.writer
        else page
        for page in pages
    ]
    known, questioned = usable_pages(pages, "known"), usable_pages(pages, "questioned")
    both, _ = with_duplicates([*known, *questioned])
    known, questioned = both[: len(known)], both[len(known) :]
    by_writer = defaultdict(list)
    for page, sample in zip(known, evidence_of(known), strict=True):
        by_writer[page.writer].append(sample)
    found = judge(method, evidence_of(questioned), by_writer)
    hands = [hand for page in questioned if page.division.hands for hand in page.hands_as_evidence]
    on_hands = iter(judge(method, hands, by_writer).verdicts if hands else ())
    verdicts = [
        with_hands(verdict, page, [next(on_hands) for _ in page.division.hands])
        for verdict, page in zip(found.verdicts, questioned, strict=True)
    ]
    if unseen := sorted({page.writer for page in pages if page.side == "known" and page.writer} - set(by_writer)):
        # "None of these" would exclude a writer who was never compared.
        reason = f"no writer compared fits, but there is no usable page by {', '.join(unseen[:5])}. Give another"
        verdicts = [Verdict("inconclusive", "", reason) if v.verdict == "none" else v for v in verdicts]
    ranking = np.argsort(-found.scores, axis=1, kind="stable")
    figures = found.writers, ranking, found.scores, found.log10_lr, verdicts
    return IdentifyResult(method, questioned + known, skipped_pages(pages), questioned, known, *figures)


def with_hands(verdict: Verdict, page: CasePage, on_hands: Sequence[Verdict]) -> Verdict:
    """A page keeps its main hand's verdict only if that hand stands for it, and no other is named."""
    if not on_hands or REASONS[SAME_SCAN] in verdict.reason:
        return verdict
    findings = []
    for hand, own in enumerate(on_hands):
        outcome = {"named": f"points to {own.writer}", "none": "is none of these"}.get(own.verdict, "is inconclusive")
        findings.append(f"{page.division.described(hand)} {outcome}")
    if evidence_of([page])[0].mixed or any(own.writer for own in on_hands[1:]):
        return Verdict("inconclusive", "", ". ".join([REASONS[MIXED], *findings]))
    main = f"it holds more than one hand, and this is for the main one alone: {verdict.reason}"
    return replace(verdict, reason=". ".join([main, *findings[1:]]))


FILES = ["writers.csv", "verdicts.csv"]
COMMAND = PageCommand("identify", ["questioned", "known"], FILES, add_flags, lambda c: identify(c.method, c.pages))
