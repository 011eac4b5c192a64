"""Fitting a calibration on pairs of samples whose writers are known."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from sklearn.linear_model import LogisticRegression

from writerid.arrays import Array
from writerid.config.beyond import Caution
from writerid.methods.calibration import Calibration, placing_doubts
from writerid.methods.doubts import TRUSTED
from writerid.methods.pairs import BENT, HIGH_SCORE, SLOPED, Pairs, Profiles
from writerid.methods.sample import Sample, dot_scores, same_scan
from writerid.metrics.evidence import evidence_metrics

RIDGE = 0.05  # against the cost of one same-writer pair
MOST_PAIRS = 1000  # of either kind, for each unit of a trial's weight
LARGEST_LOG10_LR = 3.0  # however many writers there are, the rates beyond this rest on a handful of them


@dataclass(frozen=True)
class Trials:
    """Pairs of one kind, by writers that the embedding was not fitted on."""

    pairs: Pairs
    scores: Array
    same: Array
    weight: float  # shared with the other folds' trials of this kind
    kind: Hashable
    fold: int


def drawn_pairs(
    a: Sequence[Sample], b: Sequence[Sample], same: Array, allowed: Array, alphabets: Array, weight: float
) -> tuple[Pairs, Array, Array]:
    """The first three fields of a trial."""
    scores, random = dot_scores(a, b), np.random.default_rng(0)
    allowed = allowed & ~same_scan(a, b, scores)
    most = round(MOST_PAIRS * max(weight, 1))
    rows, columns = np.vstack([random.permutation(np.argwhere(allowed & kind))[:most] for kind in (same, ~same)]).T
    return Pairs(Profiles.of(a)[rows], Profiles.of(b)[columns], alphabets), scores[rows, columns], same[rows, columns]


def fit_calibration(
    pages: Sequence[Trials], others: Sequence[Trials], writer_pairs: int, caution: Caution
) -> tuple[Calibration, dict[str, float]]:
    """Also its error rates on `pages`, the pairs of whole pages, each under a regression fitted without its fold.

    N pairs of writers can't show that something happens less than once in N times, which bounds the ratio.
    """
    same, every, alphabets = (
        np.concatenate([trials.same for trials in pages]),
        [*pages, *others],
        pages[0].pairs.alphabets,
    )
    if not same.any() or same.all():
        return Calibration.none(len(alphabets)), {}
    bounds = (np.log10(1 + np.array([same.sum(), writer_pairs])) * (-1, 1)).clip(-LARGEST_LOG10_LR, LARGEST_LOG10_LR)

    def fitted(chosen: Sequence[Trials]) -> Calibration:
        coefficients = fit_coefficients(chosen, caution.most_novelty, RIDGE / same.sum())
        return replace(
            Calibration.none(), coefficients=coefficients, bounds=bounds, alphabets=alphabets, caution=caution
        )

    without = {fold: fitted([t for t in every if t.fold != fold]) for fold in {trials.fold for trials in pages}}
    trusted = np.concatenate([without[t.fold].doubts(t.pairs) == TRUSTED for t in pages])
    ratios = np.concatenate([without[t.fold].log10_ratios(t.pairs, t.scores) for t in pages]).clip(*bounds) * trusted
    ours, theirs = (np.quantile(ratios[kind], np.linspace(0, 1, 201)) for kind in (same, ~same))
    counts = {"same-pairs": same.sum(), "different-pairs": (~same).sum()}
    return replace(fitted(every), same=ours, different=theirs), counts | evidence_metrics(ratios, trusted, same)


def fit_coefficients(trials: Sequence[Trials], most_novelty: float, ridge: float) -> Array:
    """Each kind of trial weighs its `weight` on either side, however many pairs it has."""
    used = [placing_doubts(each.pairs, most_novelty) == TRUSTED for each in trials]
    rows = [
        (each.kind, same, each.weight) for each, u in zip(trials, used, strict=True) for same in each.same[u].tolist()
    ]
    counts, truth = Counter(rows), np.array([same for _, same, _ in rows], bool)
    if not truth.any() or truth.all():
        return np.zeros((3, 0))
    weights, used_rows = np.array([row[2] / counts[row] for row in rows]), np.concatenate(used)
    conditions = [each.pairs.conditions() for each in trials]
    terms = np.vstack([np.column_stack([*each.values()]) for each in conditions])[used_rows].astype(np.float64)
    scores = np.concatenate([each.scores for each in trials])[used_rows, None]
    sloped, bent = (terms * np.isin(list(conditions[0]), names) for names in (SLOPED, BENT))
    features = np.hstack([terms, sloped * scores, bent * (scores - HIGH_SCORE).clip(0)])
    # There is no intercept, so that no writing means no evidence.
    regression = LogisticRegression(fit_intercept=False, solver="newton-cholesky", tol=1e-10)
    return regression.fit(features, truth, weights / weights.sum() / ridge).coef_.reshape(3, -1) / np.log(10)
