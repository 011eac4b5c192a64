"""Re-ranking with the other, unlabelled pages of a collection. Time grows with the cube of their number."""

import numpy as np

from writerid.arrays import Array

# Chosen on held-out writers of the ICDAR 2013 training set, who have four pages each.
RIDGE = 2.5
NEIGHBOURS_BY_ROUND = (1, 2, 3, 3, 3)
OWN_SHARE = 0.4


def rerank(scores: Array) -> Array:
    """New (N, N) scores from dot products: whiten on the collection, then join each page to its mutual neighbours.

    The surest neighbours come first. Two pages in one alphabet then find those in the other more easily together.
    """
    own = joined = _cosines(_whitened(scores.astype(np.float64)))
    itself = np.eye(len(own))
    closeness = own.clip(0) / max((own - 2 * itself).max(axis=1).mean(), 1e-3)
    for neighbours in NEIGHBOURS_BY_ROUND:
        ranks = (2 * itself - joined).argsort(axis=1).argsort(axis=1)
        weights = np.where(np.maximum(ranks, ranks.T) < neighbours, closeness, 0) * (1 - itself) + itself
        joined = _cosines(weights @ own @ weights.T)
    return (OWN_SHARE * own + (1 - OWN_SHARE) * joined).astype(np.float32)


def _whitened(products: Array) -> Array:
    centred = products - products.mean(axis=0) - products.mean(axis=1)[:, None] + products.mean()
    energies, axes = np.linalg.eigh(centred)
    energies = energies.clip(0)
    return axes * (energies / (energies + RIDGE * energies.mean() + 1e-12)) @ axes.T


def _cosines(products: Array) -> Array:
    lengths = np.sqrt(np.maximum(products.diagonal(), 1e-12))
    return products / np.outer(lengths, lengths)
