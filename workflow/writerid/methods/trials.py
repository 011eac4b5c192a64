"""Fitting a calibration on pairs of samples whose writers are known."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.linear_model import LogisticRegression

from writerid.arrays import Array
from writerid.methods.calibration import NOVELTY_OF_BOTH, TRUSTED, Calibration, conditions, doubts, joint_novelty
from writerid.methods.sample import Sample, dot_scores

RIDGE = 1e-3  # against the cost of one same-writer pair


@dataclass(frozen=True)
class Trials:
    """Pairs of one kind, by writers that the embedding was not fitted on."""

    features: Array  # (pairs, 2 * conditions)
    same: Array
    weight: float

    @staticmethod
    def of(a: Sequence[Sample], b: Sequence[Sample], same: Array, allowed: Array, weight: float) -> "Trials":
        products = dot_scores(a, b)
        used = allowed & (doubts(a, b, products) == TRUSTED) & (joint_novelty(a, b) <= NOVELTY_OF_BOTH)
        terms = np.column_stack([condition[used] for condition in conditions(a, b)])
        return Trials(np.hstack([terms, terms * products[used][:, None]]), same[used], weight)


def fit_calibration(pages: Sequence[Trials], others: Sequence[Trials], writer_pairs: int) -> Calibration:
    """`pages` are the pairs of whole pages. `writer_pairs` is how many pairs of different writers they hold.

    N pairs can't show that something happens less than once in N times, which bounds the ratio on either side.
    """
    kinds = [trials for trials in (*pages, *others) if trials.same.any() and not trials.same.all()]
    same = np.concatenate([trials.same for trials in pages])
    if not same.any() or same.all():
        return Calibration.none()
    weights = np.concatenate([kind.weight / np.where(kind.same, kind.same.sum(), (~kind.same).sum()) for kind in kinds])
    features, truth = np.vstack([kind.features for kind in kinds]), np.concatenate([kind.same for kind in kinds])
    # There is no intercept, so that no writing means no evidence.
    regression = LogisticRegression(fit_intercept=False, solver="newton-cholesky", tol=1e-10)
    coefficients = regression.fit(features, truth, weights / weights.sum() * same.sum() / RIDGE).coef_[0] / np.log(10)
    bounds = -float(np.log10(1 + same.sum() / 2)), float(np.log10(1 + writer_pairs))  # pairs come in both orders
    ratios = np.clip(np.vstack([trials.features for trials in pages]) @ coefficients, *bounds)
    levels = np.linspace(0, 1, 201)
    return Calibration(
        coefficients.reshape(2, -1), bounds, np.quantile(ratios[same], levels), np.quantile(ratios[~same], levels)
    )
