"""From a pair's score to a log10 likelihood ratio, and the cases in which no number is given.

The ratio is a logistic regression on the score. Its slope and offset depend on the amount of writing, on the number
of pages, and on how novel both samples are: two writers of a script that the model has not seen score higher.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from writerid.arrays import Array
from writerid.methods.sample import Sample, column, dot_scores, same_scan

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
        products = dot_scores(a, b)
        doubt = doubts(a, b, products)
        unbounded = np.zeros(products.shape)
        if self:
            for offset, slope, condition in zip(*self.coefficients, conditions(a, b), strict=True):
                unbounded += condition * (offset + slope * products)
        else:
            doubt[doubt <= NOVEL] = UNCALIBRATED
        novel = (doubt == NOVEL) | (joint_novelty(a, b) > NOVELTY_OF_BOTH)
        limit = np.where(doubt == TRUSTED, np.where(novel, LARGEST_NOVEL_LOG10_LR, np.inf), 0)
        return Evidence(products, unbounded.clip(*self.bounds).clip(-limit, limit) + 0.0, doubt, novel, unbounded)


def doubts(a: Sequence[Sample], b: Sequence[Sample], products: Array) -> Array:
    doubt = np.zeros(products.shape, np.uint8)
    ambiguous = (products > AMBIGUOUS_SCORES[0]) & (products < AMBIGUOUS_SCORES[1])
    doubt[ambiguous & (joint_novelty(a, b) > NOVELTY_OF_BOTH)] = NOVEL
    doubt[np.maximum.outer(column(a, "novelty"), column(b, "novelty")) > NOVELTY_OF_EITHER] = NOVEL
    doubt[np.minimum.outer(column(a, "letters"), column(b, "letters")) < FEWEST_LETTERS] = SHORT
    doubt[same_scan(a, b, products)] = SAME_SCAN
    doubt[np.logical_or.outer(column(a, "printed"), column(b, "printed"))] = PRINTED
    return doubt


def joint_novelty(a: Sequence[Sample], b: Sequence[Sample]) -> Array:
    return np.sqrt(np.outer(column(a, "novelty").clip(0.5), column(b, "novelty").clip(0.5)))


def conditions(a: Sequence[Sample], b: Sequence[Sample]) -> list[Array]:
    """Each is (A, B), and goes to 0 with the amount of writing on either side."""
    weights = (np.sqrt(1 / (1 + HALF_WEIGHT_LETTERS / column(side, "letters"))) for side in (a, b))
    amount = np.outer(*weights)
    novelty = np.log(np.clip(joint_novelty(a, b), 1, NOVELTY_OF_BOTH))
    pooled = 1 - 1 / np.minimum(np.maximum.outer(column(a, "pages"), column(b, "pages")), 4)
    return [amount, amount * np.minimum(amount, 0.8), amount * novelty, amount * pooled]
