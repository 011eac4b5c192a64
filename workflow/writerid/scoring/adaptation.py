"""Playing down, without labels, what many hands of a collection share: its script, its period, its paper.

Whitening the pages would also whiten away a prolific writer. So the pages are grouped first, each group counts once,
and only directions that several groups share are damped.
"""

import numpy as np
from threadpoolctl import threadpool_limits

from writerid.arrays import unit_rows
from writerid.parallel import thread_map
from writerid.scoring.grouping import PAPER, PLAIN, Linking, group, group_means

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


def adapt(vectors: np.ndarray, threads: int = 1, linking: Linking = PLAIN) -> np.ndarray:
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
        noise, energy = _energy(block) - 1, _energy(damped)
        signal = np.maximum(energy - _NOISE_KEPT * noise, 0.1 * energy + 1e-12)
        adapted[start : start + _BLOCK] = damped / np.sqrt(signal)[:, None]

    with threadpool_limits(1):
        # Shrunk, since the mean of a few hands holds much of each.
        centre = hands.sum(axis=0) / (len(hands) + 4)
        directions = _shared_directions(unit_rows(hands - centre))
        list(thread_map(adapt_block, range(0, len(vectors), _BLOCK), threads))
    return adapted


def group_supervectors(residuals: np.ndarray, noise: np.ndarray, threads: int = 1) -> np.ndarray:
    """Groups for the paper's method, from its supervectors less the UBM's and their expected squared errors.

    They are brought to the default model's scale. Different hands score higher there, so it takes more to be certain.
    """
    energy = _energy(residuals)
    vectors = residuals / np.sqrt(np.maximum(energy - noise, 0.1 * energy + 1e-12))[:, None].astype(np.float32)
    return group(adapt(vectors, threads, PAPER), threads, linking=PAPER)


def _shared_directions(hands: np.ndarray) -> np.ndarray:
    """Orthogonal rows, the longer the more of that direction is to be removed."""
    energies, mixtures = np.linalg.eigh(hands @ hands.T)
    level = _SHARED + _SHARED_FOR_EACH_GROUP * len(hands)
    shared = energies > level
    removed = 1 - np.sqrt(level / energies[shared])
    return unit_rows(mixtures[:, shared].T @ hands) * np.sqrt(removed)[:, None]


def _energy(rows: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->i", rows, rows)
