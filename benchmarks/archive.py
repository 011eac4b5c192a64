"""Adapting, ranking and grouping an archive of synthetic vectors, as `search` does once the pages are encoded."""

import json
import os
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from sklearn.metrics import adjusted_rand_score

from measuring import measure
from writerid.collection.adapting import adapt, group_adapted
from writerid.collection.ranking import nearest

DIMENSIONS = 5120
TOP = 10
CHECKED_QUERIES = 200


def figures(pages: int) -> Iterator[tuple[str, object]]:
    with tempfile.TemporaryDirectory() as folder:
        result = Path(folder) / "result.json"
        cost = measure([sys.executable, __file__, pages, result])
        found = json.loads(result.read_text())
    yield (
        f"Adapting, ranking and grouping {pages:,} synthetic vectors",
        f"{found['seconds']:.1f} s, {cost.gigabytes:.2f} GB",
    )
    yield f"- recall of the exact top {TOP}, for {CHECKED_QUERIES} of them", f"{found['recall']:.3f}"
    yield "- adjusted Rand index of the groups (synthetic)", f"{found['rand']:.3f}"


def draw_archive(pages: int) -> tuple[np.ndarray, np.ndarray]:
    """Vectors on the default model's scale, and their writers: many with one page, a few with dozens."""
    random = np.random.default_rng(0)
    writers = random.permutation(np.repeat(np.arange(pages), np.minimum(random.zipf(2, pages), 50))[:pages])
    script = random.standard_normal(DIMENSIONS, np.float32)
    vectors = np.empty((pages, DIMENSIONS), np.float32)
    for rows in np.split(np.argsort(writers), np.bincount(writers).cumsum()[:-1]):
        hand, *errors = random.standard_normal((1 + len(rows), DIMENSIONS), np.float32)
        vectors[rows] = (0.5 * script + 0.8 * hand + 0.8 * np.array(errors)) / DIMENSIONS**0.5
    return vectors, writers


def run(pages: int, threads: int) -> dict[str, float]:
    plain, writers = draw_archive(pages)
    start = time.perf_counter()
    vectors = adapt(plain, threads)
    neighbours = nearest(vectors, TOP, threads=threads)
    groups = group_adapted(plain, vectors, threads, neighbours=neighbours)
    seconds = time.perf_counter() - start

    queries = np.linspace(0, pages - 1, CHECKED_QUERIES).astype(int)
    scores = vectors[queries] @ vectors.T
    scores[np.arange(len(queries)), queries] = -np.inf
    exact = np.argpartition(scores, -TOP)[:, -TOP:]
    recall = (exact[:, :, None] == neighbours[0][queries, None]).any(axis=2).mean()
    return {"seconds": seconds, "recall": float(recall), "rand": adjusted_rand_score(writers, groups)}


if __name__ == "__main__":
    Path(sys.argv[2]).write_text(json.dumps(run(int(sys.argv[1]), len(os.sched_getaffinity(0)))))
