"""Re-ranking with the other, unlabelled pages of a collection. Time grows with the cube of their number."""

import numpy as np

from writerid.arrays import Array

# Chosen on held-out writers and texts of the ICDAR 2013 training set, also with pages removed and noise added.
RIDGE = 2.5
LEADS_BY_ROUND = 2.0, 1.4, 1.0, 1.0, 1.0  # times the highest score that chance gives among so many pages
OWN_SHARE = 0.4


def rerank(scores: Array, bonus: Array | float = 0.0) -> Array:
    """New (N, N) scores from dot products: whiten on the collection, then join each page to those above chance.

    The surest come first. Two pages in one alphabet then find those in the other more easily together. `bonus` is
    for each pair, in units of a page's usual best score.
    """
    own = joined = _cosines(_whitened(scores.astype(np.float64)))
    itself = np.eye(len(own))
    usual_best = max(float(np.median((own - 2 * itself).max(axis=1))), 1e-3)
    bonus = usual_best * bonus
    for lead in LEADS_BY_ROUND:
        above = joined - np.median(joined)
        chance = 1.48 * np.median(np.abs(above)) * np.sqrt(2 * np.log(len(own)))
        sure = above + bonus - np.max(bonus) / 2 > lead * chance
        weights = np.where(sure, own.clip(0) / usual_best, 0) * (1 - itself) + itself
        joined = _cosines(weights @ own @ weights.T)
    return (OWN_SHARE * own + (1 - OWN_SHARE) * joined + bonus).astype(np.float32)


def alphabet_bonus(alphabets: Array, bonus: float) -> Array:
    """One hand scores less across two alphabets than within one. Each row has a page's probability of each."""
    return bonus * (1 - alphabets @ alphabets.T)


def _whitened(products: Array) -> Array:
    centred = products - products.mean(axis=0) - products.mean(axis=1)[:, None] + products.mean()
    energies, axes = np.linalg.eigh(centred)
    energies = energies.clip(0)
    return axes * (energies / (energies + RIDGE * energies.mean() + 1e-12)) @ axes.T


def _cosines(products: Array) -> Array:
    lengths = np.sqrt(np.maximum(products.diagonal(), 1e-12))
    return products / np.outer(lengths, lengths)
