"""Find each page's closest pages, and groups of likely the same hand.

examples:
  writerid search scans --out found
  writerid search scans --out found --labels catalogue.xlsx --exclude-same shelfmark
  writerid search scans --out found --confirmed confirmed.csv
  writerid search scans --out found --like letter.jpg
  writerid search scans --out found --no-adapt --only-new
"""

import json
import math
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from writerid.arrays import Array
from writerid.casework.command import Case, PageCommand
from writerid.casework.flags import add_shared, path, positive
from writerid.casework.group_tables import group_tables
from writerid.casework.hits import find_hits
from writerid.casework.result import Result
from writerid.casework.tables import Cells, Table, carried, columns_of, rounded
from writerid.casework.wording import counted, shortened
from writerid.collection.case_pages import CasePage, skipped_pages, usable_pages, with_duplicates
from writerid.collection.groups import Groups, find_groups
from writerid.collection.hand_list import HandList, Matches
from writerid.collection.review import Suspect, review, suspects
from writerid.collection.searching import Searchable
from writerid.errors import InputError
from writerid.files import write_text
from writerid.methods.method import Method
from writerid.pages.folders import WORK_FOLDER
from writerid.report.case.honeycomb import map_of
from writerid.report.case.view import CANDIDATES, Candidate, Query, View

HISTORY, NUMBERS = f"{WORK_FOLDER}/searched.json", f"{WORK_FOLDER}/group-numbers.json"
FILES = [f"{name}.csv" for name in ("matches", "groups", "passages", "runs", "accuracy", "mislabelled", "hits")]


def add_flags(parser: ArgumentParser) -> None:
    add_shared(
        parser, "pages", "--writers-from-folders", "--labels", "--layout", "--zones", "--model", "--method", "--jobs"
    )
    add = parser.add_argument
    add("--top", type=positive, metavar="N", help="matches for each page (default: 10)")
    add("--exclude-same", metavar="WHAT", help="leave out matches within one `folder`, `file` or value of a column")
    add("--no-adapt", dest="adapt", action="store_false", help="do not adapt to the collection")
    add("--only-new", action="store_true", help="rank only pages that the last search in DIR lacked; make no groups")
    add("--confirmed", type=path, metavar="SHEET", help="hold the groups to a sheet with the columns page,hand")
    add("--like", type=path, metavar="SAMPLE", help="only rank the pages against this scan, or folder of one writer's")


@dataclass(frozen=True)
class SearchResult(Result):
    queries: Array  # (Q,) the pages that were ranked: all, or only the new ones
    matches: Matches
    groups: Groups | None  # None if only new pages were ranked
    vectors: Array  # (N, D) as they were compared
    adapted: bool
    accuracy: Mapping[str, float]  # "Top-1" and "mAP" in percent, and "queries"; empty without labels
    suspects: Sequence[Suspect]

    def own_tables(self) -> dict[str, Table]:
        names = [page.name for page in self.pages]
        own = [carried(page) for page in self.pages]
        extra = columns_of(own)

        def matches() -> Iterator[Cells]:
            rows = self.queries, self.matches.pages.tolist(), self.matches.scores.tolist()
            for query, found, scores in zip(*rows, strict=True):
                for rank, (match, score) in enumerate(zip(found, scores, strict=True), 1):
                    if match >= 0:
                        row = {"page": names[query], "rank": rank, "match": names[match], "score": rounded(score, 5)}
                        yield row | own[query] | {f"match_{name}": cell for name, cell in own[match].items()}

        theirs = [f"match_{name}" for name in extra]
        tables = {"matches": Table(["page", "rank", "match", "score", *extra, *theirs], matches())}
        if self.groups is not None:
            tables |= group_tables(self.pages, self.groups)
        if self.accuracy:
            rows = [{"metric": metric, "value": round(value, 2)} for metric, value in self.accuracy.items()]
            tables["accuracy"] = Table(["metric", "value"], rows)
        if self.groups is not None and "writer" in extra:
            rows = [
                {"page": names[s.page], "likely_writer": s.likely_writer, "closest": names[s.closest], **own[s.page]}
                for s in self.suspects
            ]
            others = [name for name in extra if name != "writer"]
            tables["mislabelled"] = Table(["page", "writer", "likely_writer", "closest", *others], rows)
        return tables

    def own_lines(self) -> Iterator[str]:
        pages = self.pages
        if self.groups is None:
            yield f"Ranked {counted(len(self.queries), 'new page')} among {len(pages):,}."
            rows = zip(self.queries, self.matches.pages[:, :1].ravel(), strict=False)
            closest = [f"{pages[page].name} is closest to {pages[match].name}" for page, match in rows if match >= 0]
            yield from shortened(closest, "matches.csv")
            yield "The tables now cover only new pages. Run without --only-new for all the matches, and for groups.csv."
        else:
            sizes = [size for size in Counter(self.groups.of_pages).values() if size > 1]
            largest = f" (the largest has {max(sizes):,} pages)" if sizes else ""
            groups, lone = counted(len(sizes), "group"), counted(len(pages) - sum(sizes), "lone page")
            yield f"{counted(len(pages), 'page')}: {groups} of likely the same hand{largest}, and {lone}."
        if accuracy := self.accuracy:
            basis = f"over the {counted(int(accuracy['queries']), 'page')} whose writer has another"
            yield f"Against your labels: Top-1 {accuracy['Top-1']:.1f}%, mAP {accuracy['mAP']:.1f}%, {basis}."
        if self.suspects:
            yield f"{counted(len(self.suspects), 'page')} may be mislabelled: see mislabelled.csv."

    def view(self) -> View:
        columns = (each[:, :CANDIDATES].tolist() for each in vars(self.matches).values())
        queries = [
            Query(
                page,
                [Candidate([n], round(score, 3), None, hands) for n, score, hands in zip(*row, strict=True) if n >= 0],
            )
            for page, *row in zip(self.queries.tolist(), *columns, strict=True)
        ]
        extras: dict[str, Any] = {}
        if groups := self.groups:
            labels = np.unique(np.array(groups.of_pages, str), return_inverse=True)[1]
            extras = {
                "groups": [[*map(str, own)] for own in groups.names],
                "confidences": [
                    [None if math.isnan(each) else round(each, 2) for each in own] for own in groups.confidences
                ],
                "confirmed": [[page.name, page.hand] for page in [*self.pages, *self.skipped] if page.hand],
                "cells": map_of(self.vectors, labels).tolist(),
            }
        summary = [line for line in self.own_lines() if not line.startswith(" ")]
        doubted = [(int(suspect.page), int(suspect.closest)) for suspect in self.suspects]
        return View("search", self.pages, summary, queries, doubted, extras)


def search(
    method: Method,
    pages: Sequence[CasePage],
    top: int,
    adapt: bool,
    exclude_same: str | None,
    only: Collection[str] | None,
    threads: int,
    numbers: Mapping[str, int],
) -> SearchResult:
    """With `only`, just the pages of those names are ranked, and none are grouped. `numbers` are the last groups'.

    A scan counts once however many copies it has. Each copy gets its matches and its group, and is no page's match.
    """
    usable, firsts = with_duplicates(usable_pages(pages, ""))
    originals, row_of = np.unique(firsts, return_inverse=True)
    distinct = [usable[index] for index in originals]
    hands = HandList.of(distinct)
    collection = Searchable(method, hands.samples, adapt, threads)
    documents, top = documents_of(distinct, exclude_same), min(top, len(distinct))
    queries = np.array([n for n, page in enumerate(usable) if only is None or page.name in only], dtype=int)
    stand_ins = hands.standing_for(usable, row_of)
    asked = sorted({row for query in queries for row in stand_ins[query]})
    closest = collection.closest(np.array(asked, int), documents[hands.pages], hands.enough_for(top))
    place_of = {row: place for place, row in enumerate(asked)}
    found = hands.closest_pages([[place_of[row] for row in stand_ins[query]] for query in queries], *closest, top)
    groups = None
    if only is None:
        groups = find_groups(collection, usable, stand_ins, None if exclude_same else closest, numbers)

    mains = [own[0] for own in stand_ins]
    # A crop of a page's second hand is rightly labelled otherwise than the page.
    firsts = [first if main < len(distinct) else n for n, (first, main) in enumerate(zip(firsts, mains, strict=True))]
    writers = [page.writer for page in distinct]  # of the main hands
    labelled = collection.score_rows(np.array([row for row in asked if row < len(distinct) and writers[row]], int))
    reviewed = review(((row, scores[: len(distinct)]) for row, scores in labelled), writers, documents)
    doubted = suspects(writers, [groups.names[index][0] for index in originals], reviewed) if groups else []
    return SearchResult(
        method=method,
        pages=usable,
        skipped=skipped_pages(pages),
        queries=queries,
        matches=replace(found, pages=np.where(found.pages < 0, -1, originals[found.pages])),
        groups=groups,
        vectors=collection.vectors[: len(usable)] if len(distinct) == len(usable) else collection.vectors[mains],
        adapted=collection.is_adapted,
        accuracy=reviewed.accuracy,
        suspects=[
            *(Suspect(int(originals[s.page]), s.likely_writer, int(originals[s.closest])) for s in doubted),
            *copies_with_another_label(usable, firsts),
        ],
    )


def documents_of(pages: Sequence[CasePage], exclude_same: str | None) -> Array:
    """A number for each page. Pages with the same number never match; one with an empty cell has its own."""
    if exclude_same is None:
        return np.arange(len(pages))
    columns = {name.lower(): name for page in pages for name in page.columns}
    if heading := columns.get(exclude_same.lower()):
        names = [page.columns.get(heading, "") for page in pages]
    elif exclude_same == "folder":
        names = [page.name.rpartition("/")[0] or "." for page in pages]
    elif exclude_same == "file":
        names = [page.sha256 for page in pages]
    else:
        choices = ", ".join(["folder", "file", *columns.values()])
        raise InputError(f'--exclude-same "{exclude_same}" is not a column of the label sheet. Choose from: {choices}.')
    numbers: dict[str | int, int] = {}
    return np.array([numbers.setdefault(name or index, len(numbers)) for index, name in enumerate(names)])


def copies_with_another_label(pages: Sequence[CasePage], firsts: Sequence[int]) -> Iterator[Suspect]:
    for index, first in enumerate(firsts):
        if pages[index].writer and pages[first].writer not in ("", pages[index].writer):
            yield Suspect(index, pages[first].writer, first)


def answer(case: Case) -> Result:
    """New pages are those that the last search of a different collection lacked, so that a search can be repeated."""
    options, now = case.options, {page.name: page.sha256 for page in case.pages if page.sample is not None}
    if options.like:
        if options.only_new or options.exclude_same:
            raise InputError("--like ranks every page against the sample. Leave out --only-new and --exclude-same.")
        return replace(find_hits(case.method, case.pages), keeps=FILES)
    before, last = remembered(case.out / HISTORY) or ({}, {})
    before = (before if now == last else last) if options.only_new else now
    new = {name for name, sha256 in now.items() if before.get(name) != sha256} if options.only_new else None
    settings = options.top, options.adapt, options.exclude_same, new, case.threads
    result = search(case.method, case.pages, *settings, remembered(case.out / NUMBERS) or {})
    memory: dict[str, Any] = {NUMBERS: result.groups.numbers} if result.groups else {}
    memory[HISTORY] = [before, now]
    return replace(result, files={name: partial(write_text, text=json.dumps(each)) for name, each in memory.items()})


def remembered(file: Path) -> Any:
    with suppress(FileNotFoundError, ValueError):
        return json.loads(file.read_bytes())


COMMAND = PageCommand("search", ["pages"], FILES, add_flags, answer, further_inputs=["like"])
