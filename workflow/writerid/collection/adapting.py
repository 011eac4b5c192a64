"""Playing down, without labels, what many hands of a collection share: its script, its period, its paper.

Whitening the pages would also whiten away a prolific writer. So the pages are grouped first, each group counts once,
and only directions that several groups share are damped.
"""

from dataclasses import replace

import numpy as np
from threadpoolctl import threadpool_limits

from writerid.arrays import Array, unit_rows
from writerid.collection.grouping import PLAIN, Linking, Neighbours, Weigh, group, group_means
from writerid.methods.sample import at_unit_signal
from writerid.parallel import thread_map

_FEWEST_GROUPS = 20
_MOST_PAGES = 2000
"""A larger collection is fitted on this many, evenly spaced."""
_SHARED, _SHARED_FOR_EACH_GROUP = 4.0, 0.005
"""A direction is damped to this energy, where one group's own has 1.

A writer who is still split by alphabet or pen has up to 2, and chance adds more as the groups grow in number.
"""
_NOISE_KEPT = 0.85
"""Sampling noise is spread over all directions, so most of it outlasts the damping."""
_BLOCK = 1024


def adapt(vectors: Array, threads: int = 1, linking: Linking = PLAIN) -> Array:
    """Vectors whose products are the adapted scores, or `vectors` itself if they show too few hands.

    Like the default model's, a vector has a noise-free part of length 1, and the rest of its energy is noise.
    """
    count = min(len(vectors), _MOST_PAGES)
    sample = vectors[np.arange(count) * len(vectors) // count]
    hands = group_means(sample, group(sample, threads, linking=linking))
    if len(hands) < _FEWEST_GROUPS:
        return vectors
    adapted = np.empty_like(vectors)

    def adapt_block(start: int) -> None:
        block = vectors[start : start + _BLOCK]
        damped = block - centre
        damped -= damped @ directions.T @ directions
        noise = np.einsum("ij,ij->i", block, block) - 1
        adapted[start : start + _BLOCK] = at_unit_signal(damped, _NOISE_KEPT * noise)

    with threadpool_limits(1):
        # Shrunk, since the mean of a few hands holds much of each.
        centre = hands.sum(axis=0) / (len(hands) + 4)
        directions = _shared_directions(unit_rows(hands - centre))
        list(thread_map(adapt_block, range(0, len(vectors), _BLOCK), threads))
    return adapted


def group_adapted(
    hands: Array,
    adapted: Array,
    threads: int = 1,
    linking: Linking = PLAIN,
    neighbours: Neighbours | None = None,
    weigh: Weigh | None = None,
    confirmed: Array | None = None,
) -> Array:
    """The groups of `hands`, given what `adapt` made of them."""
    linking = linking if adapted is hands else replace(linking, certain=linking.certain_once_adapted)
    return group(adapted, threads, neighbours, linking, weigh, confirmed)


def _shared_directions(hands: Array) -> Array:
    """Orthogonal rows, the longer the more of that direction is to be removed."""
    energies, mixtures = np.linalg.eigh(hands @ hands.T)
    level = _SHARED + _SHARED_FOR_EACH_GROUP * len(hands)
    shared = energies > level
    removed = 1 - np.sqrt(level / energies[shared])
    return unit_rows(mixtures[:, shared].T @ hands) * np.sqrt(removed)[:, None]
