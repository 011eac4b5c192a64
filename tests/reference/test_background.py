"""The PCA, the UBM and the encodings against scikit-learn and VLFeat."""

import numpy as np
import pytest
from cyvlfeat.fisher import fisher
from cyvlfeat.vlad import vlad
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.metrics import pairwise_distances_argmin_min
from sklearn.mixture import GaussianMixture
from sklearn.preprocessing import normalize

from writerid.background.projection import fit_projection
from writerid.background.statistics import accumulate
from writerid.background.ubm import expectation, fit_kmeans, fit_ubm
from writerid.datasets.synthetic import draw_page
from writerid.encoding.encodings import encode
from writerid.features import sift
from writerid.features.sampling import contour_points
from writerid.ink.otsu import binarise


@pytest.fixture(scope="module")
def descriptors():
    pages = [binarise(draw_page(writer, 1)) for writer in range(1, 5)]
    return np.vstack([block[::5] for page in pages for block in sift.describe(page, contour_points(page), 4)])


@pytest.fixture(scope="module", params=[20, 64])
def x(descriptors, request):
    return np.ascontiguousarray(fit_projection(descriptors, dimensions=request.param)(descriptors))


@pytest.fixture(scope="module")
def ubm(x):
    return fit_ubm(x, 18, variance_floor=1e-6)


def as_sklearn(gmm):
    mixture = GaussianMixture(len(gmm.weights), covariance_type="diag")
    mixture.weights_, mixture.means_, mixture.precisions_cholesky_ = gmm.weights, gmm.means, gmm.variances**-0.5
    return mixture


@pytest.mark.parametrize("root, whiten", [(True, True), (True, False), (False, True)])
def test_projection_is_sklearns(descriptors, root, whiten):
    mapped = np.sqrt(normalize(descriptors.astype(float), "l1")) if root else descriptors.astype(float)
    theirs = normalize(PCA(64, whiten=whiten, svd_solver="full").fit_transform(mapped))
    ours = fit_projection(descriptors, root, 64, whiten)(descriptors)
    assert np.allclose(ours * np.sign((ours * theirs).sum(axis=0)), theirs, atol=2e-4)


def test_without_pca_only_rootsift_is_left(descriptors):
    ours = fit_projection(descriptors, dimensions=0)(descriptors)
    assert np.allclose(ours, np.sqrt(normalize(descriptors, "l1")), atol=1e-6)


def test_likelihood_and_statistics_are_sklearns(x, ubm):
    statistics, log_likelihood = expectation(ubm, x)
    posteriors = as_sklearn(ubm).predict_proba(x.astype(float))
    assert log_likelihood == pytest.approx(as_sklearn(ubm).score(x.astype(float)), abs=1e-4)
    assert np.allclose(ubm.posteriors(x), posteriors, atol=1e-5)
    for ours, values in (statistics.counts, np.ones(len(x))), (statistics.sums, x), (statistics.squares, x**2):
        assert np.allclose(ours, posteriors.T @ values, rtol=1e-4, atol=2e-3)


def test_em_fits_as_well_as_sklearns(x, ubm):
    theirs = GaussianMixture(18, covariance_type="diag", random_state=0).fit(x).score(x)
    one_gaussian = GaussianMixture(1, covariance_type="diag").fit(x).score(x)
    assert expectation(ubm, x)[1] - one_gaussian > 0.93 * (theirs - one_gaussian)


def test_kmeans_fits_as_well_as_sklearns(x):
    distances = pairwise_distances_argmin_min(x, fit_kmeans(x, 18).means)[1]
    assert (distances**2).sum() < 1.03 * KMeans(18, random_state=0).fit(x).inertia_


def test_threads_do_not_change_the_ubm(x, ubm):
    assert np.array_equal(fit_ubm(x, 18, variance_floor=1e-6, threads=3).means, ubm.means)


def test_fisher_vector_is_vlfeats(x, ubm):
    theirs = fisher(
        x[:900], *(array.astype(np.float32) for array in (ubm.means, ubm.variances, ubm.weights)), improved=True
    )
    assert encode(ubm, accumulate(ubm, x[:900]), "fisher", "ssr", 0) @ theirs > 0.9999


@pytest.mark.parametrize("hard", [True, False])
@pytest.mark.parametrize(
    "normalisation, option", [("l2", None), ("ssr", "square_root"), ("intra", "normalize_components")]
)
def test_vlad_is_vlfeats(x, ubm, hard, normalisation, option):
    gmm, x = fit_kmeans(x, 18) if hard else ubm, np.ascontiguousarray(x[::3])
    shares = np.eye(18)[pairwise_distances_argmin_min(x, gmm.means)[0]] if hard else as_sklearn(ubm).predict_proba(x)
    theirs = vlad(x, gmm.means.astype(np.float32), shares.astype(np.float32), **{option: True} if option else {})
    assert encode(gmm, accumulate(gmm, x, hard), "vlad", normalisation, 0) @ theirs > 0.9999
