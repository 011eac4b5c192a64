"""Writer verification over all pairs of pages: the error rates behind ROC and DET curves, and the EER."""

import numpy as np

from writerid.arrays import Array


def pair_scores(scores: Array, writers: Array) -> tuple[Array, Array]:
    """The scores of same-writer and of different-writer pairs, in both directions."""
    labels = np.unique(writers, return_inverse=True)[1]
    same = labels[:, None] == labels
    return scores[same & ~np.eye(len(labels), dtype=bool)], scores[~same]


def error_rates(same: Array, different: Array) -> tuple[Array, Array]:
    """False acceptance and false rejection in percent, when scores from a rising threshold on are accepted."""
    same, different = np.sort(same), np.sort(different)
    levels = np.unique(same)
    thresholds: Array = np.r_[-np.inf, np.column_stack([levels, np.nextafter(levels, np.inf)]).ravel(), np.inf]
    accepted = 1 - np.searchsorted(different, thresholds) / len(different)
    return 100 * accepted, 100 * np.searchsorted(same, thresholds) / len(same)


def equal_error_rate(same: Array, different: Array) -> float:
    """In percent."""
    acceptance, rejection = error_rates(same, different)
    return float(np.interp(0, rejection - acceptance, rejection))
