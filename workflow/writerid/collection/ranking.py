"""Each page's closest pages, exactly, one block of scores at a time."""

import threading

import numpy as np
from threadpoolctl import threadpool_limits

from writerid.arrays import Array
from writerid.kernels.compiled import kernel
from writerid.parallel import thread_map

_BLOCK = 1024


def nearest(
    vectors: Array, top: int, queries: Array | None = None, documents: Array | None = None, threads: int = 1
) -> tuple[Array, Array]:
    """Row numbers and dot products of each query's `top` closest rows, best first, as two (Q, top) arrays.

    `queries` are row numbers, by default all. Rows with the same number in `documents` never match each other.
    A tie goes to the lower row. Places that can't be filled hold -1 and minus infinity.
    """
    rows = np.arange(len(vectors))
    documents = rows if documents is None else np.asarray(documents, np.int64)
    asked = rows if queries is None else np.asarray(queries, np.int64)
    everyone = np.array_equal(asked, rows)
    matches = np.full((len(asked), top), -1, np.int64)
    scores = np.full((len(asked), top), -np.inf, np.float32)
    lock = threading.Lock()

    def rank_block(start: int) -> None:
        mine = asked[start : start + _BLOCK]
        block = vectors[mine]
        # When all rows are asked, a block above the diagonal serves its mirror image too.
        for first in range(start if everyone else 0, len(vectors), _BLOCK):
            products = block @ vectors[first : first + _BLOCK].T
            theirs = rows[first : first + _BLOCK]
            with lock:
                _admit(products, mine, theirs, documents, matches[start:], scores[start:])
                if everyone and first > start:
                    _admit(products.T, theirs, mine, documents, matches[first:], scores[first:])

    if top > 0:
        with threadpool_limits(1):
            list(thread_map(rank_block, range(0, len(asked), _BLOCK), threads))
    return matches, scores


@kernel
def _admit(products: Array, queries: Array, candidates: Array, documents: Array, matches: Array, scores: Array) -> None:
    """Inserts a block's candidates into the queries' sorted lists. The order of the blocks does not matter."""
    last = scores.shape[1] - 1
    # Narrow strips keep a transposed block in the cache.
    for strip in range(0, len(candidates), 64):
        for i in range(len(queries)):
            worst = scores[i, last]
            for j in range(strip, min(strip + 64, len(candidates))):
                score = products[i, j]
                if score < worst or documents[queries[i]] == documents[candidates[j]]:
                    continue
                place = last + 1
                while place > 0 and (score, -candidates[j]) > (scores[i, place - 1], -matches[i, place - 1]):
                    place -= 1
                    if place < last:
                        scores[i, place + 1], matches[i, place + 1] = scores[i, place], matches[i, place]
                if place <= last:
                    scores[i, place], matches[i, place] = score, candidates[j]
                    worst = scores[i, last]
