"""From a pair's score to a log10 likelihood ratio, and the cases in which no number is given.

The ratio is a logistic regression on the score, whose offset and slope depend on the pair's conditions. It is then
drawn towards 1, because a new collection never quite behaves like those that were measured.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from writerid.arrays import Array
from writerid.config.beyond import Caution
from writerid.methods.doubts import (
    ALPHABETS,
    MIXED,
    PRINTED,
    REASONS,
    SAME_SCAN,
    SHORT,
    TRUSTED,
    UNCALIBRATED,
    UNPLACED,
)
from writerid.methods.pairs import HIGH_SCORE, UNBRIDGED, Pairs, Profiles
from writerid.methods.sample import ROWS_IN_A_BLOCK, Sample, column, dot_scores, same_scan

DECISIVE_LOG10_LR = 1.0  # a ratio nearer to 1 than tenfold is inconclusive
FEWEST_LETTERS = 12
ONE_SIDED_NOVELTY = 2.4  # one sample alone may be this many times more novel than a pair
NOVEL_SHARES = 0.42, 0.75  # of the most novelty allowed: where the caution for it begins, and where it is whole
WEAK_DOUBT = -0.7  # a ratio from here to 1 rules nobody out, and needs no caution
NO_CAUTION = Caution(always=0, novel=0, poor=0, pencil=0, ruling_out=0, ruling_out_poor=0, most_novelty=2.5)


@dataclass(frozen=True)
class Evidence:
    """For A x B pairs of samples."""

    scores: Array
    log10_lr: Array  # within the calibration's bounds, and 0 where it can't be trusted
    doubts: Array  # TRUSTED, or why not
    unbounded: Array  # for decisions among more writers than the bounds allow for

    def reason(self, a: int, b: int) -> str:
        return REASONS[self.doubts[a, b]]


@dataclass(frozen=True)
class Calibration:
    coefficients: Array  # a column for each condition, of its offset, slope and rise in slope; empty if not calibrated
    bounds: Array  # the lowest and the highest log10 LR that is given
    same: Array  # quantiles of the log10 LR of the calibration's same-writer pairs of pages
    different: Array
    alphabets: Array  # as in Pairs
    caution: Caution

    @staticmethod
    def none(populations: int = 1) -> Calibration:
        alphabets = np.zeros((populations, populations), int)
        return Calibration(np.zeros((3, 0)), np.zeros(2), np.zeros(201), np.zeros(201), alphabets, NO_CAUTION)

    def __bool__(self) -> bool:
        return bool(self.coefficients.size)

    def evidence(self, a: Sequence[Sample], b: Sequence[Sample]) -> Evidence:
        products, ours, theirs = dot_scores(a, b), Profiles.of(a), Profiles.of(b)
        unbounded, doubts = np.zeros(products.shape), np.zeros(products.shape, np.uint8)
        for start in range(0, len(a), ROWS_IN_A_BLOCK):
            rows = slice(start, start + ROWS_IN_A_BLOCK)
            pairs = Pairs(ours[rows, None], theirs, self.alphabets)
            unbounded[rows], doubts[rows] = self.log10_ratios(pairs, products[rows]), self.doubts(pairs)
        doubts[np.logical_or.outer(column(a, "mixed"), column(b, "mixed"))] = MIXED
        doubts[same_scan(a, b, products)] = SAME_SCAN
        doubts[np.logical_or.outer(column(a, "printed"), column(b, "printed"))] = PRINTED
        return Evidence(products, np.where(doubts == TRUSTED, unbounded.clip(*self.bounds), 0), doubts, unbounded)

    def log10_ratios(self, pairs: Pairs, scores: Array) -> Array:
        """Unbounded, and whether or not they can be trusted."""
        offset, slope, rise = lines = np.zeros((3, *scores.shape))
        for coefficients, condition in zip(self.coefficients.T, pairs.conditions().values(), strict=False):
            for line, coefficient in zip(lines, coefficients, strict=False):
                line += coefficient * condition
        log10_lr = offset + slope.clip(0) * scores + rise.clip(0) * (scores - HIGH_SCORE).clip(0)
        return cautious(log10_lr, pairs, self.caution)

    def doubts(self, pairs: Pairs) -> Array:
        return placing_doubts(pairs, self.caution.most_novelty, bool(self))

    def is_capped(self, log10_lr: float) -> bool:
        return bool(self) and not self.bounds[0] < log10_lr < self.bounds[1]


def placing_doubts(pairs: Pairs, most_novelty: float, calibrated: bool = True) -> Array:
    either = np.maximum(pairs.a.novelty, pairs.b.novelty)
    cases = {
        SHORT: np.minimum(pairs.a.letters, pairs.b.letters) < FEWEST_LETTERS,
        UNCALIBRATED: np.array(not calibrated),
        UNPLACED: np.maximum(pairs.novelty, either / ONE_SIDED_NOVELTY) > most_novelty,
        ALPHABETS: pairs.across(UNBRIDGED) > 0.5,
    }
    return np.select(list(cases.values()), list(cases), TRUSTED)


def cautious(log10_lr: Array, pairs: Pairs, caution: Caution) -> Array:
    """A large value loses about the caution that applies. The order is kept."""
    novel = np.interp(np.log(pairs.novelty / caution.most_novelty), np.log(NOVEL_SHARES), (0, 1))
    (poor, either_poor), (both_pencil, either_pencil) = pairs.trait("poorness"), pairs.trait("pencil")
    for_one = caution.always + caution.novel * novel + caution.poor * poor + caution.pencil * both_pencil
    for_two = caution.ruling_out + caution.ruling_out_poor * np.maximum(either_pencil, either_poor)
    kept = log10_lr.clip(WEAK_DOUBT, 0)
    rest = log10_lr - kept
    return kept + rest * np.abs(rest) / (np.abs(rest) + np.where(rest > 0, for_one, for_two) + 1e-12)
