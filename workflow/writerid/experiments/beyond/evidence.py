"""The kinds of pairs on which the likelihood ratios are measured."""

from collections.abc import Iterator, Mapping

import numpy as np

from writerid.arrays import Array
from writerid.datasets.listing import ListedPage
from writerid.experiments.beyond.robustness import ALTERED, AMOUNTS, CONDITIONS, first_pages, same_writer
from writerid.methods.calibration import TRUSTED, Evidence
from writerid.methods.method import Method
from writerid.methods.sample import Sample, pool

QUESTIONED = {name: (AMOUNTS | ALTERED)[name] for name in ("two-lines", "line", "word", "thicker", "150dpi")}

Pairs = tuple[Array, Array, Array]  # flat: the log10 LR, whether it is trusted, and whether the writer is the same


def all_pairs(method: Method, samples: list[Sample], writers: Array) -> Pairs:
    each_pair_once = np.tri(len(samples), k=-1, dtype=bool)
    return _pairs(method.evidence(samples, samples), writers[:, None] == writers, each_pair_once)


def first_page_pairs(
    method: Method, pages: list[ListedPage], samples: list[Sample], answers: Mapping[str, Array]
) -> Iterator[tuple[str, str, Pairs]]:
    """Each writer's first page against each writer's other pages: pooled, then one by one with the first altered."""
    every, first, mates = np.array(samples), first_pages(pages), same_writer(pages)
    evidence = method.evidence(every[first].tolist(), [pool(every[~first][own].tolist()) for own in mates])
    same = np.eye(len(mates), dtype=bool)
    yield "pooled", "A page against the others pooled", _pairs(evidence, same, np.ones_like(same))
    for condition, title in QUESTIONED.items():
        row = CONDITIONS.index(condition)
        yield condition, title, (answers["log10_lr"][row].ravel(), answers["trusted"][row].ravel(), mates.ravel())


def _pairs(evidence: Evidence, same: Array, used: Array) -> Pairs:
    return evidence.log10_lr[used], evidence.doubts[used] == TRUSTED, same[used]
