"""The maths of the `default` method, each piece against a second route."""

import numpy as np
import pytest
from scipy.linalg import fractional_matrix_power
from scipy.optimize import minimize
from scipy.special import log_expit

from writerid.config.beyond import WhiteningSettings
from writerid.datasets.synthetic import draw_page
from writerid.evaluation.evidence import cllr, evidence_metrics, least_cllr, observed_ratios
from writerid.evaluation.retrieval import retrieve
from writerid.hand.calibration import logistic_regression
from writerid.hand.model import Model
from writerid.hand.sample import scores
from writerid.hand.streams import View, supervectors
from writerid.hand.whitening import Whitening, fit_whitening
from writerid.ink.otsu import binarise
from writerid.scoring.rerank import rerank


def test_the_whitening_is_the_inverse_root_of_its_covariance_and_has_its_transpose():
    random, writers = np.random.default_rng(0), np.arange(120) // 4
    x = (random.normal(size=(120, 5, 6)) + random.normal(size=(30, 5, 6))[writers]).astype(np.float32)
    settings = WhiteningSettings(
        weights={}, copies=[], copy_strength=1, kept_dimensions=4, rank=19, between_writers=0.1, ridge=0.5
    )
    whitening = fit_whitening(x, writers, np.ones(5), settings)
    plain = Whitening(whitening.mean, whitening.blocks, np.zeros((0, 20)))(x)
    means = plain.reshape(30, 4, 20).mean(axis=1)[writers]
    scatter = (plain - means).T @ (plain - means) + 0.1 * means.T @ means + 0.5 * (plain**2).sum(1).mean() * np.eye(20)
    expected = plain @ fractional_matrix_power(scatter / np.linalg.eigvalsh(scatter)[0], -0.5)
    np.testing.assert_allclose(whitening(x), expected, atol=1e-3)
    direction = whitening.transposed(expected[0])
    np.testing.assert_allclose(((x - whitening.mean) * direction).sum(axis=(1, 2)), expected @ expected[0], atol=1e-2)


def test_the_points_shares_add_up_to_the_product_with_the_supervector():
    stream, view = Model.load().streams[0], View.of(binarise(draw_page(0, 1)))
    directions = np.random.default_rng(0).normal(size=(3, *stream.background.ubm.means.shape))
    expected = (directions * supervectors(stream.tally(view))).sum(axis=(1, 2))
    np.testing.assert_allclose(stream.shares(view, directions).sum(axis=1), expected, atol=0.02)


def test_the_correction_gives_one_hand_the_same_score_for_any_amount_of_writing():
    embedding, random = Model.load().embedding, np.random.default_rng(0)
    components, dimensions = embedding.whitening.mean.shape
    hand = random.normal(size=(components, dimensions))
    for noise in 1, 2.5:
        sums = 30 * (hand + noise * random.normal(size=(20, 2, components, dimensions)))
        samples = embedding.samples(np.pad(sums, [(0, 0)] * 3 + [(0, 1)], constant_values=50), np.full(20, 200))
        assert scores(samples[:10], samples[10:]).mean() == pytest.approx(1, abs=0.06)
    assert samples[0].noise > 1  # so the plain cosine is below a half


def test_logistic_regression_finds_the_minimum():
    random = np.random.default_rng(0)
    x, weights = random.normal(size=(300, 3)), random.random(300)
    truth = x @ [2, -1, 0] + random.logistic(size=300) > 0

    def cost(b):
        return -np.average(log_expit(np.where(truth, 1, -1) * (x @ b)), weights=weights) + 0.005 * b @ b

    np.testing.assert_allclose(logistic_regression(x, truth, weights, 0.01), minimize(cost, np.zeros(3)).x, atol=1e-3)


def test_cllr_by_hand():
    assert cllr(np.zeros(3), np.zeros(5)) == pytest.approx(1)
    assert cllr(np.array([1.0]), np.array([-1.0, 2.0])) == pytest.approx(0.75 * np.log2(1.1) + 0.25 * np.log2(101))
    assert least_cllr(np.array([3.0, 4]), np.array([1.0, 2])) == pytest.approx(0, abs=1e-9)
    assert least_cllr(np.array([2.0, 4]), np.array([1.0, 3])) == pytest.approx(0.5)
    metrics = evidence_metrics(np.array([2, 0, -2, 1.5, 0.5]), np.arange(5) != 1, np.arange(5) < 2)
    assert [round(metrics[name]) for name in ("inconclusive", "same-LR<1", "different-LR>1", "different-LR>10")] == [
        20,
        0,
        67,
        33,
    ]


def test_true_ratios_of_two_gaussians_are_calibrated():
    random = np.random.default_rng(0)
    same, different = (2 * random.normal(mean, 1, count) / np.log(10) for mean, count in ((1, 20_000), (-1, 60_000)))
    assert least_cllr(same, different) == pytest.approx(cllr(same, different), abs=0.005)
    assert cllr(3 * same, 3 * different) > cllr(same, different) + 0.1
    np.testing.assert_allclose(*observed_ratios(same, different, np.arange(-1.25, 1.5, 0.5)), atol=0.08)


def test_reranking_joins_a_writers_two_alphabets_whatever_the_order():
    random, writers = np.random.default_rng(0), np.arange(240) // 4
    hand, alphabet, page = (random.normal(size=(240 // n, 300)).repeat(n, axis=0) for n in (4, 2, 1))
    vectors = 0.5 * hand + 0.6 * alphabet + page
    scores, order = vectors @ vectors.T, random.permutation(240)
    assert retrieve(rerank(scores), writers).mean("mAP") > retrieve(scores, writers).mean("mAP") + 3
    np.testing.assert_allclose(rerank(scores[np.ix_(order, order)]), rerank(scores)[np.ix_(order, order)], atol=1e-5)
