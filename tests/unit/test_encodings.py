import numpy as np
import pytest

from writerid.arrays import unit_rows
from writerid.background.gmm import Gmm, Statistics
from writerid.background.statistics import accumulate
from writerid.config.experiments import OF_STATISTICS
from writerid.encoding.encodings import encode
from writerid.encoding.map_adaptation import adapted_means, adapted_variances, adapted_weights

RANDOM = np.random.default_rng(0)
UBM = Gmm(RANDOM.dirichlet(np.ones(5) * 9), RANDOM.normal(size=(5, 7)), RANDOM.uniform(1, 2, (5, 7)))
X = RANDOM.normal(size=(3000, 7))
POSTERIORS = UBM.posteriors(X)
COUNTS = POSTERIORS.sum(axis=0)[:, None]


def adapted(statistics, relevance):
    return [adapt(UBM, statistics, relevance) for adapt in (adapted_weights, adapted_means, adapted_variances)]


@pytest.mark.parametrize("x, relevance", [(X[:0], 64), (X[:0], 0), (X, 1e12)])
def test_no_data_or_endless_relevance_gives_the_ubm(x, relevance):
    for ours, prior in zip(
        adapted(accumulate(UBM, x), relevance), (UBM.weights, UBM.means, UBM.variances), strict=True
    ):
        assert np.allclose(ours, prior)


def test_relevance_0_gives_the_maximum_likelihood_estimate():
    weights, means, variances = adapted(accumulate(UBM, X), 0)
    assert np.allclose(weights, POSTERIORS.mean(axis=0), atol=1e-4)
    for k, shares in enumerate(POSTERIORS.T):
        assert np.allclose(means[k], np.average(X, 0, shares), atol=1e-3)
        assert np.allclose(variances[k], np.cov(X.T, aweights=shares, bias=True).diagonal(), atol=1e-3)


def test_the_proposed_encoding_follows_equations_8_10_and_14():
    alpha = COUNTS / (COUNTS + 64)
    means = alpha * (POSTERIORS.T @ X) / COUNTS + (1 - alpha) * UBM.means
    expected = unit_rows((np.sqrt(UBM.weights)[:, None] * UBM.variances**-0.5 * means).ravel())
    assert np.allclose(encode(UBM, accumulate(UBM, X), "sv-m", "kl", 64), expected, atol=1e-4)


def test_the_gaussianized_vector_follows_equation_21():
    residuals = np.einsum("tk,tkd->kd", POSTERIORS, X[:, None] - UBM.means)
    expected = unit_rows((residuals / np.sqrt(COUNTS * UBM.variances)).ravel())
    assert np.allclose(encode(UBM, accumulate(UBM, X), "gaussianized", "l2", 0), expected, atol=1e-4)


@pytest.mark.parametrize("cut", [1, 23, 24, 1033, 2999])
def test_statistics_of_parts_add_up(cut):
    whole, parts = accumulate(UBM, X), accumulate(UBM, X[:cut]) + accumulate(UBM, X[cut:])
    assert np.allclose(whole.squares, parts.squares, rtol=1e-5) and whole.counts.sum() == pytest.approx(len(X))


@pytest.mark.parametrize("encoding", OF_STATISTICS)
@pytest.mark.parametrize("normalisation", ["l2", "ssr", "intra"])
def test_pages_are_encoded_independently_and_a_blank_one_gives_no_nan(encoding, normalisation):
    pages = Statistics.stack([accumulate(UBM, x) for x in (X[:500], X[500:], X[:0])])
    together = encode(UBM, pages, encoding, normalisation, 28)
    assert np.isfinite(together).all() and np.allclose(np.linalg.norm(together[:2], axis=1), 1)
    assert np.allclose(together[1], encode(UBM, pages[1], encoding, normalisation, 28), atol=1e-6)
