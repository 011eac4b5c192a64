"""Fit a model on your own pages, for the other commands' --model.

examples:
  writerid train scans --labels writers.csv --out my-model
"""

import os
from argparse import ArgumentParser
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from writerid.arrays import Array
from writerid.casework.command import Case, PageCommand
from writerid.casework.flags import add_shared
from writerid.casework.result import Result
from writerid.casework.tables import Table, rounded
from writerid.casework.wording import counted
from writerid.collection.case_pages import evidence_of, skipped_pages, usable_pages, with_duplicates
from writerid.errors import InputError
from writerid.methods.calibration import FEWEST_LETTERS
from writerid.methods.default.method import DefaultMethod
from writerid.methods.method import Origin
from writerid.methods.model_file import MODEL_FILE, load_as, save_model
from writerid.methods.paper import PaperMethod
from writerid.methods.training import Rates, train_model
from writerid.pages.scans import Scan
from writerid.report.case.view import View

FEWEST_PAGES, MOST_PAGES = 4, 800
RIDGE = 0.2  # the shipped model's is meant for five times the pages


def add_flags(parser: ArgumentParser) -> None:
    add_shared(parser, "pages", "--writers-from-folders", "--labels", "--layout", "--zones", "--jobs")
    parser.add_argument("--population", metavar="TEXT", help="whom the pages stand for, as reports will quote it")


@dataclass(frozen=True)
class TrainResult(Result):
    rates: Rates

    def own_tables(self) -> dict[str, Table]:
        rows = [{"metric": metric, "value": rounded(value, 3)} for metric, value in self.rates.items()]
        return {"errors": Table(["metric", "value"], rows)} if rows else {}

    def own_lines(self) -> Iterator[str]:
        writers = {page.writer for page in self.pages} - {""}
        by = f"by {counted(len(writers), 'writer')}" if writers else "with no writers named"
        yield f"Trained on {counted(len(self.pages), 'page')} {by}."
        if not self.method.calibration:
            yield "The model ranks pages but gives no likelihood ratios: too few writers have two pages or more."
        elif rates := self.rates:
            yield (
                f"On writers held out of the fitting, {rates['different-LR>10']:.1f}% of "
                f"{counted(int(rates['different-pairs']), 'pair')} by two writers were called the same, and "
                f"{rates['same-LR<0.1']:.1f}% of {counted(int(rates['same-pairs']), 'pair')} by one were called "
                f"different. Cllr is {rates['Cllr']:.2f}: see errors.csv."
            )

    def view(self) -> View:
        return View("train", self.pages, list(self.own_lines()))


def answer(case: Case) -> TrainResult:
    """By the shipped model's recipes. How that model encodes the pages shows the unusable ones and the duplicates."""
    usable, _ = with_duplicates(usable_pages(case.pages, ""))
    scan_of = {scan.name: scan for scan in case.scans if not scan.problem}
    rows, samples = [row for row, page in enumerate(usable) if not page.duplicate_of], evidence_of(usable)
    drawn = [rows[number] for number in draw([usable[row].writer for row in rows], case.seed)]
    drawn = [row for row in drawn if samples[row].letters >= FEWEST_LETTERS]
    scans = [scan_of[usable[row].name] for row in drawn if not samples[row].printed and not samples[row].mixed]
    if len(scans) < FEWEST_PAGES:
        raise InputError(
            f"Training needs at least {FEWEST_PAGES} pages of handwriting in one hand each, and found {len(scans)}."
        )
    writers = [scan.label.writer for scan in scans]
    default, paper = load_as(DefaultMethod).recipe, load_as(PaperMethod).recipe
    # Users search the very pages that they trained on. More directions would take each page's own traits out of it.
    rank = min(default.whitening.rank, sum(2 if writer else 1 for writer in writers) // 8)
    population = f"the writers of the {counted(len(rows), 'page')} that this model was trained on"
    recipes, origin = (
        (default.with_whitening({"rank": rank, "ridge": RIDGE}), paper),
        Origin(case.options.population or population),
    )
    pages = [partial(read, scan) for scan in scans]
    ours, theirs, rates = train_model(pages, writers, recipes, origin, case.seed, case.threads)
    files = {MODEL_FILE: partial(save_model, methods=[ours, theirs])}
    return TrainResult(ours, usable, skipped_pages(case.pages), rates, files=files)


def read(scan: Scan) -> tuple[Array, Array | None]:
    try:
        return scan.read_with_mask()
    except InputError as error:
        raise InputError(f"{scan.name} was chosen for training, but now {error}.") from error


def draw(writers: Sequence[str], seed: int) -> list[int]:
    """All the pages, or from a large folder those of random writers, up to eight each."""
    if len(writers) <= MOST_PAGES:
        return list(range(len(writers)))
    groups: dict[str | int, list[int]] = {}
    for number in np.random.default_rng(seed).permutation(len(writers)).tolist():
        groups.setdefault(writers[number] or number, []).append(number)
    each = max(8, MOST_PAGES // len(groups))
    return sorted([number for group in groups.values() for number in group[:each]][:MOST_PAGES])


USE_IT = f"Use it with: --model {{}}{os.sep}{MODEL_FILE}"
COMMAND = PageCommand("train", ["pages"], [MODEL_FILE, "errors.csv"], add_flags, answer, USE_IT)
