"""How good likelihood ratios are: Brümmer and du Preez's Cllr, and the rates of misleading evidence."""

import numpy as np
from scipy.optimize import isotonic_regression

from writerid.arrays import Array


def cllr(same: Array, different: Array) -> float:
    """The cost in bits of log10 ratios: 0 is perfect, and 1 is what a ratio of 1 for every pair would cost."""
    costs = np.logaddexp(0, -same * np.log(10)).mean() + np.logaddexp(0, different * np.log(10)).mean()
    return float(costs / (2 * np.log(2)))


def least_cllr(same: Array, different: Array) -> float:
    """Cllr after the best rising recalibration on these very pairs. The rest of Cllr is due to miscalibration."""
    _, level, _ = np.unique(np.r_[same, different], return_inverse=True, return_counts=True)
    shares = [np.bincount(side, minlength=level.max() + 1) / len(side) for side in np.split(level, [len(same)])]
    chances = isotonic_regression(shares[0] / sum(shares), weights=sum(shares)).x.clip(1e-15, 1 - 1e-15)
    return cllr(*np.split(np.log10(chances / (1 - chances))[level], [len(same)]))


def evidence_metrics(log10_lr: Array, trusted: Array, same: Array) -> dict[str, float]:
    """For flat arrays of pairs. An inconclusive pair has a log10 LR of 0. Rates are percentages.

    What needs a kind of pair that is not there is left out.
    """
    ours, others = log10_lr[same], log10_lr[~same]
    costs = {"Cllr": cllr(ours, others), "Cllr-min": least_cllr(ours, others)} if len(ours) and len(others) else {}
    events = {
        "inconclusive": ~trusted,
        "same-LR<1": ours < 0,
        "same-LR<0.1": ours <= -1,
        "different-LR>1": others > 0,
        "different-LR>10": others >= 1,
        "different-LR>100": others >= 2,
        "answered-same-LR<0.1": log10_lr[same & trusted] <= -1,
        "answered-different-LR>10": log10_lr[~same & trusted] >= 1,
    }
    return costs | {name: 100 * happened.mean() for name, happened in events.items() if len(happened)}


def observed_ratios(same: Array, different: Array, edges: Array) -> tuple[Array, Array]:
    """For each band of stated log10 ratios that has both kinds of pair: its mean, and the log10 ratio observed."""
    ours, others = (np.histogram(side, edges)[0] for side in (same, different))
    both = (ours > 0) & (others > 0)
    stated = [np.histogram(side, edges, weights=side)[0][both] for side in (same, different)]
    means = (stated[0] / ours[both] + stated[1] / others[both]) / 2
    return means, np.log10(ours[both] / len(same) / (others[both] / len(different)))
