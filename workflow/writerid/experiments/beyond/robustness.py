"""Each writer's first page is altered or cut down, and searched among everybody's other pages."""

import hashlib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import product
from pathlib import Path

import numpy as np

from writerid.arrays import Array, load_arrays, save_arrays
from writerid.datasets.listing import ListedPage, read_listing
from writerid.errors import InputError
from writerid.experiments.beyond.statistics import StoredStatistics
from writerid.experiments.paths import Files
from writerid.experiments.scored import Scored
from writerid.experiments.tables import BEYOND_COLUMNS, Record, records
from writerid.files import write_csv
from writerid.ink.alterations import ALTERATIONS
from writerid.methods.calibration import TRUSTED
from writerid.methods.default.excerpts import EXCERPTS, excerpts
from writerid.methods.default.method import DefaultMethod
from writerid.methods.method import Method
from writerid.methods.model_file import load_as, load_method
from writerid.methods.sample import Sample
from writerid.metrics.bootstrap import writer_interval
from writerid.parallel import thread_map

CONDITIONS = (*ALTERATIONS, *EXCERPTS)
AMOUNTS = {"unaltered": "A page", **dict(zip(EXCERPTS, ("Two lines", "A line", "A word"), strict=True))}
ALTERED = {name: alteration.title for name, alteration in ALTERATIONS.items()}


def first_pages(pages: list[ListedPage]) -> Array:
    """A mask of the questioned pages."""
    questioned = np.zeros(len(pages), bool)
    questioned[np.unique([page.writer for page in pages], return_index=True)[1]] = True
    return questioned


def question_pages(model: str, statistics: str, listing: str, encodings: str, answers: str, threads: int) -> None:
    """Arrays of shape (conditions, questioned pages, known pages). A page that is taken for blank matches nothing."""
    default, paper = load_as(DefaultMethod, model), load_method(model, "paper")
    stored = StoredStatistics.load(statistics, listing)
    pages, questioned = stored.pages, first_pages(stored.pages)
    known = [sample for sample, asked in zip(stored.samples(default.embedding), questioned, strict=True) if not asked]
    paper_known = load_arrays(encodings)["encodings"][~questioned]
    nothing = np.full(len(known), -np.inf)

    def answer(row: int) -> Array:
        versions, by_content = [], {}
        for grey in _versions(pages[row].grey(), default):
            # Neither method reads the resolution tag, so conditions that differ only in it share their pixels.
            key = hashlib.sha1(np.ascontiguousarray(grey), usedforsecurity=False).digest()
            if key not in by_content:
                by_content[key] = _encode(default, grey), _encode(paper, grey)
            versions.append(by_content[key])
        rows = np.zeros((len(CONDITIONS), 4, len(known)), np.float32)
        rows[:, 0] = [paper_known @ theirs.vector if theirs else nothing for _, theirs in versions]
        rows[:, 1] = nothing
        if found := {number: ours for number, (ours, _) in enumerate(versions) if ours}:
            evidence = default.evidence(list(found.values()), known)
            rows[list(found), 1:] = np.stack([evidence.scores, evidence.log10_lr, evidence.doubts == TRUSTED], 1)
        return rows

    found = np.array(list(thread_map(answer, np.flatnonzero(questioned).tolist(), threads))).transpose(2, 1, 0, 3)
    save_arrays(answers, proposed=found[0], default=found[1], log10_lr=found[2], trusted=found[3] > 0)


def tabulate_robustness(
    answers: str, listing: str, scores: Files, robustness: str, amounts: str, dataset: str, status: str, seed: int
) -> None:
    stored, same = load_arrays(answers), same_writer(read_listing(listing))
    methods = {Path(path).stem: path for path in scores}

    def top1(titles: Mapping[str, str]) -> Iterator[Record]:
        for (condition, title), method in product(titles.items(), methods):
            found = hits(stored[method][CONDITIONS.index(condition)], same)
            low, high = np.round(writer_interval(found, np.arange(len(found)), seed), 2)
            cells = {"method": method, "condition": condition, "title": title, "low": low, "high": high}
            yield from records({"S-1": found.mean()}, **cells)

    altered = list(top1(ALTERED))
    for method, path in methods.items():
        standard = {"mAP": Scored.load(path, listing).retrieval.mean("mAP")}
        altered += records(standard, method=method, condition="unaltered", title=ALTERED["unaltered"])
    for table, rows in (robustness, altered), (amounts, top1(AMOUNTS)):
        write_csv(table, BEYOND_COLUMNS, (row | {"dataset": dataset, "status": status} for row in rows))


def same_writer(pages: list[ListedPage]) -> Array:
    """Shape (questioned pages, known pages)."""
    writers, questioned = np.array([page.writer for page in pages]), first_pages(pages)
    return writers[questioned, None] == writers[~questioned]


def hits(scores: Array, same: Array) -> Array:
    """100 for each questioned page whose closest known page is its writer's, and 0 for the others. A tie is a miss."""
    return 100.0 * (scores.max(axis=1, where=same, initial=-np.inf) > scores.max(axis=1, where=~same, initial=-np.inf))


def _versions(grey: Array, method: Method) -> Iterator[Array]:
    yield from (alteration.apply(grey) for alteration in ALTERATIONS.values())
    yield from excerpts(method.find_ink(grey).binary).values()


def _encode(method: Method, grey: Array) -> Sample | None:
    with suppress(InputError):
        return method.encode(grey)[0]
    return None
