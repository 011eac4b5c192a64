"""The calibration, the placing and their metrics, each against a second route."""

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import log_expit
from scipy.stats import norm
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import Ridge

from samples import pairs, sample
from writerid.arrays import unit_rows
from writerid.config.beyond import Caution
from writerid.methods.calibration import NO_CAUTION, cautious
from writerid.methods.default import placing
from writerid.methods.pairs import Pairs, Profiles
from writerid.methods.trials import Trials, fit_calibration, fit_coefficients
from writerid.metrics.evidence import cllr, evidence_metrics, least_cllr, observed_ratios

PLAIN, PENCIL = sample(0, 0), sample(0, 0, pencil=1)


def trials(side, means, counts, fold=0, weight=1.0):
    """Scores with a deviation of 0.15 about `means`, for one writer and for two."""
    same, profiles = np.repeat([True, False], counts), Profiles.of([side])[np.zeros(sum(counts), int)]
    scores = np.random.default_rng(fold).normal(np.repeat(means, counts), 0.15)
    return Trials(Pairs(profiles, profiles, np.zeros((1, 1))), scores, same, weight, means, fold)


def test_the_calibration_finds_each_conditions_true_ratio_however_many_pairs_each_side_has():
    kinds = (PLAIN, (0.4, 0.1)), (PENCIL, (0.55, 0.25))
    given = [trials(side, means, (4000, 20_000), fold) for side, means in kinds for fold in range(2)]
    calibration, _ = fit_calibration(given, [], 10_000, NO_CAUTION)
    scores = np.linspace(0.1, 0.55, 6)
    for side, (one, two) in kinds:
        true = (norm.logpdf(scores, one, 0.15) - norm.logpdf(scores, two, 0.15)) / np.log(10)
        np.testing.assert_allclose(calibration.log10_ratios(pairs([side], [side]), scores), true, atol=0.06)


def test_a_kind_of_trial_counts_by_its_weight():
    given = [trials(PLAIN, (0.3, 0.0), (50, 400), weight=3), trials(PLAIN, (0.25, 0.1), (300, 30), 1)]
    given = [Trials(each.pairs, each.scores.clip(max=0.6), *list(vars(each).values())[2:]) for each in given]

    def cost(line):
        logits = [(each, line[0] + line[1] * each.scores) for each in given]
        return -sum(t.weight * (log_expit(x[t.same]).mean() + log_expit(-x[~t.same]).mean()) for t, x in logits)

    fitted = fit_coefficients(given, 2.5, 1e-9) @ np.ravel([*pairs([PLAIN], [PLAIN]).conditions().values()])
    np.testing.assert_allclose(fitted[:2] * np.log(10), minimize(cost, np.zeros(2)).x, atol=0.01)


def test_the_bounds_follow_the_number_of_pairs_and_the_rates_are_held_out():
    folds = [trials(PLAIN, (0.9, 0.0), (20, 200)), trials(PLAIN, (2.5, 1.5), (20, 200), 1)]
    calibration, rates = fit_calibration(folds, [], 99, NO_CAUTION)
    np.testing.assert_allclose(calibration.bounds, [-np.log10(41), 2])
    # Each fold is separable, but not by the other's regression.
    assert rates["different-LR>10"] > 45 and rates["same-LR<0.1"] > 45


def test_caution_keeps_the_order_and_the_sign_and_takes_its_amount_from_a_large_ratio():
    caution = Caution(always=1, novel=0, poor=0, pencil=2, ruling_out=0.5, ruling_out_poor=3, most_novelty=4)
    raw = np.r_[-1e4, np.linspace(-5, 5, 100), 1e4]
    for side, taken in (PLAIN, [-0.5, 1]), (PENCIL, [-3.5, 3]):
        drawn = cautious(raw, pairs([side], [side]), caution)
        assert (np.diff(drawn) > 0).all() and ((drawn / raw > 0) & (drawn / raw <= 1)).all()
        np.testing.assert_allclose((raw - drawn)[[0, -1]], taken, atol=0.01)


def test_the_placing_is_a_discriminant_analysis_and_a_ridge_regression(monkeypatch):
    monkeypatch.setattr(placing, "TEMPERATURE", 1)
    random, populations = np.random.default_rng(0), np.arange(600) % 3
    x = random.normal(size=(600, 8)) @ random.normal(size=(8, 8)) + random.normal(size=(3, 8))[populations]
    pencil, members = x[:, 0] > 0, populations[:, None] == np.arange(4)
    conditions, _, shares = placing.fit_placing(x, x, pencil, np.arange(600) // 4, np.ones(600), members)(x)
    analysis = LinearDiscriminantAnalysis("lsqr", placing.SHRINKAGE).fit(x, populations)
    np.testing.assert_allclose(shares, np.pad(analysis.predict_proba(x), ((0, 0), (0, 1))), atol=1e-4)
    expected = Ridge(placing.RIDGE).fit(unit_rows(x), pencil).predict(unit_rows(x)).clip(0, 1)
    np.testing.assert_allclose(conditions, np.column_stack([np.zeros(600), expected]), atol=1e-4)


def test_cllr_and_the_rates_by_hand():
    assert cllr(np.zeros(3), np.zeros(5)) == pytest.approx(1)
    assert cllr(np.array([1.0]), np.array([-1.0, 2.0])) == pytest.approx(0.75 * np.log2(1.1) + 0.25 * np.log2(101))
    assert least_cllr(np.array([3.0, 4]), np.array([1.0, 2])) == pytest.approx(0, abs=1e-9)
    assert least_cllr(np.array([2.0, 4]), np.array([1.0, 3])) == pytest.approx(0.5)
    metrics = evidence_metrics(np.array([2, -2, 0, 1, 0.5]), np.arange(5) != 2, np.arange(5) < 2)
    expected = {"inconclusive": 20, "same-LR<0.1": 50, "different-LR>1": 67, "different-LR>10": 33}
    assert {name: round(metrics[name]) for name in expected} == expected and metrics["answered-different-LR>10"] == 50


def test_true_ratios_of_two_gaussians_are_calibrated():
    random = np.random.default_rng(0)
    same, different = (2 * random.normal(mean, 1, count) / np.log(10) for mean, count in ((1, 20_000), (-1, 60_000)))
    assert least_cllr(same, different) == pytest.approx(cllr(same, different), abs=0.005)
    assert cllr(3 * same, 3 * different) > cllr(same, different) + 0.1
    np.testing.assert_allclose(*observed_ratios(same, different, np.arange(-1.25, 1.5, 0.5)), atol=0.08)
