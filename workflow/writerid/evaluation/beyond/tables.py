"""The rows of the tidy tables."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from writerid.arrays import Array
from writerid.datasets.listing import ListedPage
from writerid.evaluation.beyond.robustness import CONDITIONS, first_pages, hits, same_writer
from writerid.evaluation.beyond.tallied import Tallied
from writerid.evaluation.bootstrap import writer_interval
from writerid.hand.calibration import TRUSTED, Evidence
from writerid.hand.excerpts import EXCERPTS
from writerid.hand.model import Model
from writerid.hand.sample import pool
from writerid.ink.alterations import ALTERATIONS

COLUMNS = ["dataset", "method", "metric", "value", "published", "low", "high", "status", "condition", "title"]
AMOUNTS = {"unaltered": "A page", **dict(zip(EXCERPTS, ("Two lines", "A line", "A word"), strict=True))}
ALTERED = {name: alteration.title for name, alteration in ALTERATIONS.items()}

Record = dict[str, Any]
Pairs = tuple[Array, Array, Array]  # flat: the log10 LR, whether it is trusted, and whether the writer is the same


def records(figures: Mapping[str, float], **shared: Any) -> Iterator[Record]:
    for metric, value in figures.items():
        yield {"method": "default", "metric": metric, "value": round(float(value), 3)} | shared


def top1_records(
    answers: Mapping[str, Array], pages: list[ListedPage], titles: Mapping[str, str], seed: int
) -> Iterator[Record]:
    for condition, title in titles.items():
        for method in ("default", "proposed"):
            found = hits(answers[method][CONDITIONS.index(condition)], same_writer(pages))
            low, high = np.round(writer_interval(found, np.arange(len(found)), seed), 2)
            shared = {"method": method, "condition": condition, "title": title, "low": low, "high": high}
            yield from records({"S-1": found.mean()}, **shared)


def all_pairs(model: Model, tallied: Tallied) -> Pairs:
    samples, writers = tallied.documents(model.embedding), tallied.document_writers
    return _pairs(model.evidence(samples, samples), writers[:, None] == writers, np.tri(len(samples), k=-1, dtype=bool))


def pooled_pairs(model: Model, tallied: Tallied) -> Pairs:
    """Each writer's first page against each writer's other pages together."""
    samples, first = np.array(tallied.samples(model.embedding)), first_pages(tallied.pages)
    known = [pool(samples[~first][own].tolist()) for own in same_writer(tallied.pages)]
    same = np.eye(len(known), dtype=bool)
    return _pairs(model.evidence(samples[first].tolist(), known), same, np.ones_like(same))


def questioned_pairs(answers: Mapping[str, Array], pages: list[ListedPage], condition: str) -> Pairs:
    row = CONDITIONS.index(condition)
    return answers["log10_lr"][row].ravel(), answers["trusted"][row].ravel(), same_writer(pages).ravel()


def _pairs(evidence: Evidence, same: Array, used: Array) -> Pairs:
    return evidence.log10_lr[used], evidence.doubts[used] == TRUSTED, same[used]
