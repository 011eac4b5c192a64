"""Intervals from resampling writers, since one writer's queries succeed or fail together."""

import numpy as np

from writerid.arrays import Array

RESAMPLES, PERMUTATIONS = 2000, 9999


def writer_interval(values: Array, writers: Array, seed: int = 0) -> tuple[float, float]:
    """95% percentile interval of the mean of per-query values. For a paired comparison, give the differences."""
    labels = np.unique(writers, return_inverse=True)[1]
    totals, queries = np.bincount(labels, values), np.bincount(labels)
    draws = np.random.default_rng(seed).integers(len(totals), size=(RESAMPLES, len(totals)))
    low, high = np.percentile(totals[draws].sum(axis=1) / queries[draws].sum(axis=1), [2.5, 97.5])
    return float(low), float(high)


def paired_p_value(differences: Array, writers: Array, seed: int = 0) -> float:
    """Two-sided, for two methods being alike. Under that, each writer's results could be swapped between them."""
    totals = np.bincount(np.unique(writers, return_inverse=True)[1], differences)
    signs = np.random.default_rng(seed).choice((-1.0, 1.0), (PERMUTATIONS, len(totals)))
    return float(1 + (np.abs(signs @ totals) >= abs(totals.sum()) - 1e-9).sum()) / (1 + PERMUTATIONS)
