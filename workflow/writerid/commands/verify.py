"""Weigh whether one person wrote two pages, or two folders of pages.

examples:
  writerid verify letter.jpg sample.jpg --out case
  writerid verify letters samples/anna --out case
"""

from argparse import ArgumentParser
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np

from writerid.casework import wording
from writerid.casework.command import Case, PageCommand
from writerid.casework.flags import add_shared, path
from writerid.casework.result import Result
from writerid.casework.tables import Table, rounded
from writerid.collection.case_pages import (
    CasePage,
    evidence_of_one_writer,
    samples_of,
    skipped_pages,
    usable_pages,
    with_duplicates,
)
from writerid.methods.doubts import MIXED, REASONS
from writerid.methods.method import Method
from writerid.methods.sample import dot_scores
from writerid.pages.folders import printable
from writerid.report.case.view import Candidate, Query, View

PAIRS_IN_A_RECORD, HANDS_IN_A_REASON = 4, 6


def add_flags(parser: ArgumentParser) -> None:
    parser.add_argument("a", type=path, metavar="A", help="a scan, or a folder of scans by one writer")
    parser.add_argument("b", type=path, metavar="B", help="the same for the other side")
    add_shared(parser, "--labels", "--layout", "--zones", "--model", "--method")


@dataclass(frozen=True)
class VerifyResult(Result):
    names: tuple[str, str]  # of the two files or folders
    a: Sequence[CasePage]
    b: Sequence[CasePage]
    score: float
    log10_lr: float
    ratio_line: str
    population: str
    verdict: str  # "same", "different" or "inconclusive"
    reason: str  # the finding as a sentence, or why there is none

    def own_tables(self) -> dict[str, Table]:
        figures = {"score": rounded(self.score, 5), "log10_lr": rounded(self.log10_lr, 3)}
        row = {"a": self.names[0], "b": self.names[1], **figures, "verdict": self.verdict, "reason": self.reason}
        row["population"] = self.population
        return {"verify": Table(list(row), [row])}

    def own_lines(self) -> Iterator[str]:
        yield "Inconclusive: " * (self.verdict == "inconclusive") + self.reason
        yield f"{self.ratio_line}. The hypotheses, first against second:"
        yield from (f"  {number}. {hypothesis}" for number, hypothesis in enumerate(wording.HYPOTHESES, 1))
        yield f"Reference population: {self.population}"
        yield wording.NOT_A_PROBABILITY
        yield wording.NOT_VALIDATED

    def view(self) -> View:
        """The closest pairs of pages not yet shown. A duplicate appears only if its side has nothing else."""
        a, b = ([n for n, page in enumerate(side) if not page.duplicate_of] or [0] for side in (self.a, self.b))
        scores = dot_scores(samples_of([self.a[n] for n in a]), samples_of([self.b[n] for n in b]))
        repeats = np.zeros(scores.shape, int)
        queries = []
        for _ in range(min(PAIRS_IN_A_RECORD, max(scores.shape))):
            row, column = divmod(int(np.where(repeats == repeats.min(), scores, -np.inf).argmax()), len(b))
            queries.append(Query(a[row], [Candidate([len(self.a) + b[column]], round(float(scores[row, column]), 3))]))
            repeats[row] += 1
            repeats[:, column] += 1
        return View("verify", self.pages, queries=queries, one_file=True)


def verify(method: Method, pages: Sequence[CasePage], name_a: Path, name_b: Path) -> VerifyResult:
    a, b = usable_pages(pages, "a"), usable_pages(pages, "b")
    found = method.compare(evidence_of_one_writer(a), evidence_of_one_writer(b))
    both, _ = with_duplicates([*a, *b])
    capped = method.calibration.is_capped(found.log10_lr)
    reason = f"{found.doubt}." if found.doubt else wording.finding(found.log10_lr, capped)
    for name, side, other in ("A", a, b), ("B", b, a):
        if (folders := len({page.name.rpartition("/")[0] for page in side})) > 1:
            pooled = f"{name} spans {folders} folders, whose pages were all taken as one person's."
            reason = f"{reason.rstrip('.')}. {pooled}"
        if divided := sum(bool(page.division.hands) for page in side):
            reason += f" {name} holds more than one hand, on {wording.counted(divided, 'page')}."
            reason += " Of such a page, only a hand with four fifths of the writing counts." * (not found.doubt)
        if found.doubt == REASONS[MIXED] and all(each.mixed for each in evidence_of_one_writer(side)):
            reason = " ".join([reason, *islice(hand_by_hand(method, side, other), HANDS_IN_A_REASON)])
    sides = short_names(name_a, name_b), both[: len(a)], both[len(a) :]
    line, verdict = wording.ratio_line(found.log10_lr, capped, bool(found.doubt)), wording.verdict_of(found.log10_lr)
    words = line, found.population, verdict, reason
    return VerifyResult(method, both, skipped_pages(pages), *sides, found.score, found.log10_lr, *words)


def hand_by_hand(method: Method, side: Sequence[CasePage], others: Sequence[CasePage]) -> Iterator[str]:
    outcomes = {"same": "points to the same writer", "different": "points to another writer"}
    for page in side:
        for hand, sample in enumerate(page.hands_as_evidence):
            verdict = wording.verdict_of(method.compare([sample], evidence_of_one_writer(others)).log10_lr)
            where = [f"{page.name}:"] * (len(side) > 1) + [page.division.described(hand)] * bool(page.division.hands)
            yield f"{' '.join(where)} {outcomes.get(verdict, 'is inconclusive')}."


def short_names(a: Path, b: Path) -> tuple[str, str]:
    """The last parts of the two paths, as many as it takes to tell them apart."""
    depths = range(1, max(len(a.parts), len(b.parts)))
    depth = next((depth for depth in depths if a.parts[-depth:] != b.parts[-depth:]), 1)
    return printable(Path(*a.parts[-depth:]).as_posix()), printable(Path(*b.parts[-depth:]).as_posix())


def answer(case: Case) -> VerifyResult:
    return verify(case.method, case.pages, *(Path(str(side)).absolute() for side in (case.options.a, case.options.b)))


COMMAND = PageCommand("verify", ["a", "b"], ["verify.csv"], add_flags, answer)
