"""From a pair's score to a log10 likelihood ratio, and the cases in which no number is given.

The ratio is a logistic regression on the score. Its slope and offset depend on the amount of writing, on the number
of pages, and on how novel both samples are: two writers of a script that the model has not seen score higher.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from writerid.arrays import Array
from writerid.hand.sample import Sample, column, same_scan, scores

HALF_WEIGHT_LETTERS = 100.0
FEWEST_LETTERS = 12
# Beyond these, ratios misled on the development collections.
NOVELTY_OF_BOTH, NOVELTY_OF_EITHER = 2.5, 6.0
# Between two novel samples, a shared script could explain any score in this range. Outside it, a ratio is kept small.
AMBIGUOUS_SCORES = 0.25, 0.8
LARGEST_NOVEL_LOG10_LR = 0.95  # short of tenfold, so that the verdict is always inconclusive

TRUSTED, NOVEL, SHORT, SAME_SCAN, PRINTED, UNCALIBRATED = range(6)
REASONS = (
    "",
    "the writing is too unlike the model's calibration data",
    "too little writing",
    "both sides hold the same scan",
    "machine print, not handwriting",
    "the model is not calibrated",
)


@dataclass(frozen=True)
class Evidence:
    """For A x B pairs of samples."""

    scores: Array
    log10_lr: Array  # within the calibration's bounds, and 0 where it can't be trusted
    doubts: Array  # TRUSTED, or why not
    novel: Array  # the pair is unlike the calibration data, whether or not it got a ratio
    unbounded: Array  # the regression's own value, for decisions among more writers than the bounds allow for

    def reason(self, a: int, b: int) -> str:
        return REASONS[NOVEL if self.novel[a, b] and self.doubts[a, b] == TRUSTED else self.doubts[a, b]]


@dataclass(frozen=True)
class Calibration:
    coefficients: Array  # (2, conditions), for the offset and the slope; empty if not calibrated
    bounds: tuple[float, float]
    same: Array  # quantiles of the log10 LR of the calibration's same-writer pairs of pages
    different: Array

    @staticmethod
    def none() -> "Calibration":
        return Calibration(np.zeros((2, 0)), (0.0, 0.0), np.zeros(201), np.zeros(201))

    def __bool__(self) -> bool:
        return bool(self.coefficients.size)

    def evidence(self, a: Sequence[Sample], b: Sequence[Sample]) -> Evidence:
        products = scores(a, b)
        doubt = doubts(a, b, products)
        unbounded = np.zeros(products.shape)
        if self:
            for offset, slope, condition in zip(*self.coefficients, conditions(a, b), strict=True):
                unbounded += condition * (offset + slope * products)
        else:
            doubt[doubt <= NOVEL] = UNCALIBRATED
        novel = (doubt == NOVEL) | (_joint_novelty(a, b) > NOVELTY_OF_BOTH)
        limit = np.where(doubt == TRUSTED, np.where(novel, LARGEST_NOVEL_LOG10_LR, np.inf), 0)
        return Evidence(products, unbounded.clip(*self.bounds).clip(-limit, limit) + 0.0, doubt, novel, unbounded)


def doubts(a: Sequence[Sample], b: Sequence[Sample], products: Array) -> Array:
    doubt = np.zeros(products.shape, np.uint8)
    ambiguous = (products > AMBIGUOUS_SCORES[0]) & (products < AMBIGUOUS_SCORES[1])
    doubt[ambiguous & (_joint_novelty(a, b) > NOVELTY_OF_BOTH)] = NOVEL
    doubt[np.maximum.outer(column(a, "novelty"), column(b, "novelty")) > NOVELTY_OF_EITHER] = NOVEL
    doubt[np.minimum.outer(column(a, "letters"), column(b, "letters")) < FEWEST_LETTERS] = SHORT
    doubt[same_scan(a, b, products)] = SAME_SCAN
    doubt[np.logical_or.outer(column(a, "printed"), column(b, "printed"))] = PRINTED
    return doubt


def _joint_novelty(a: Sequence[Sample], b: Sequence[Sample]) -> Array:
    return np.sqrt(np.outer(column(a, "novelty").clip(0.5), column(b, "novelty").clip(0.5)))


def conditions(a: Sequence[Sample], b: Sequence[Sample]) -> list[Array]:
    """Each is (A, B), and goes to 0 with the amount of writing on either side."""
    weights = (np.sqrt(1 / (1 + HALF_WEIGHT_LETTERS / column(side, "letters"))) for side in (a, b))
    amount = np.outer(*weights)
    novelty = np.log(np.clip(_joint_novelty(a, b), 1, NOVELTY_OF_BOTH))
    pooled = 1 - 1 / np.minimum(np.maximum.outer(column(a, "pages"), column(b, "pages")), 4)
    return [amount, amount * np.minimum(amount, 0.8), amount * novelty, amount * pooled]


@dataclass(frozen=True)
class Trials:
    """Pairs of one kind, by writers that the embedding was not fitted on."""

    features: Array  # (pairs, 2 * conditions)
    same: Array
    weight: float

    @staticmethod
    def of(a: Sequence[Sample], b: Sequence[Sample], same: Array, allowed: Array, weight: float) -> "Trials":
        products = scores(a, b)
        used = allowed & (doubts(a, b, products) == TRUSTED) & (_joint_novelty(a, b) <= NOVELTY_OF_BOTH)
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
    weights = [kind.weight / np.where(kind.same, kind.same.sum(), (~kind.same).sum()) for kind in kinds]
    features, truth = np.vstack([kind.features for kind in kinds]), np.concatenate([kind.same for kind in kinds])
    coefficients = logistic_regression(features, truth, np.concatenate(weights), 1e-3 / same.sum()) / np.log(10)
    bounds = -float(np.log10(1 + same.sum() / 2)), float(np.log10(1 + writer_pairs))  # pairs come in both orders
    ratios = np.clip(np.vstack([trials.features for trials in pages]) @ coefficients, *bounds)
    levels = np.linspace(0, 1, 201)
    return Calibration(
        coefficients.reshape(2, -1), bounds, np.quantile(ratios[same], levels), np.quantile(ratios[~same], levels)
    )


def logistic_regression(features: Array, truth: Array, weights: Array, ridge: float) -> Array:
    """Newton's method. There is no intercept, so that no writing means no evidence."""
    weights, coefficients = weights / weights.sum(), np.zeros(features.shape[1])
    for _ in range(25):
        chances = 0.5 + 0.5 * np.tanh(features @ coefficients / 2)
        gradient = features.T @ (weights * (chances - truth)) + ridge * coefficients
        hessian = (features.T * weights * chances * (1 - chances)) @ features + ridge * np.eye(len(coefficients))
        coefficients -= np.linalg.solve(hessian, gradient)
    return coefficients
