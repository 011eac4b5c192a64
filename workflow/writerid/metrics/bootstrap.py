"""Intervals from resampling writers, since one writer's queries succeed or fail together."""

import numpy as np

from writerid.arrays import Array

RESAMPLES = 2000


def writer_interval(values: Array, writers: Array, seed: int = 0) -> tuple[float, float]:
    """95% percentile interval of the mean of per-query values. For a paired comparison, give the differences."""
    labels = np.unique(writers, return_inverse=True)[1]
    totals, queries = np.bincount(labels, values), np.bincount(labels)
    draws = np.random.default_rng(seed).integers(len(totals), size=(RESAMPLES, len(totals)))
    low, high = np.percentile(totals[draws].sum(axis=1) / queries[draws].sum(axis=1), [2.5, 97.5])
    return float(low), float(high)
