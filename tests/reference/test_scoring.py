"""The exemplar classifiers and the metrics against LIBLINEAR and scikit-learn."""

import numpy as np
import pytest
from sklearn.metrics import average_precision_score, roc_curve
from sklearn.svm import LinearSVC

from writerid.arrays import unit_rows
from writerid.metrics.retrieval import retrieve
from writerid.metrics.verification import equal_error_rate
from writerid.scoring.exemplar import fit_ldas, fit_svms
from writerid.scoring.scorers import exemplar_scores, quarter_splits, validate_complexity


@pytest.fixture(scope="module")
def vectors():
    random = np.random.default_rng(0)
    return unit_rows(random.normal(size=(80, 12)) @ random.normal(size=(12, 150)) + random.normal(size=(80, 150)))


@pytest.mark.parametrize("complexity", [1, 100, 10000])
def test_svms_are_liblinears(vectors, complexity):
    positives, negatives = vectors[:5], vectors[5:]
    ours = fit_svms(positives, negatives, complexity, threads=2)
    for positive, weights, bias in zip(positives, ours.weights, ours.biases, strict=True):
        svm = LinearSVC(C=complexity, class_weight={1: 0.5, 0: 0.01}, tol=1e-8, max_iter=10**5, random_state=0)
        svm.fit(np.vstack([positive, negatives]), [1] + [0] * len(negatives))
        assert np.allclose([*weights, bias], [*svm.coef_[0], *svm.intercept_], atol=1e-4)


def test_lda_inverts_the_shrunk_covariance(vectors):
    positives, negatives = vectors[:5], vectors[5:]
    covariance = np.cov(negatives.T, bias=True)
    shrunk = covariance + 0.3 * np.trace(covariance) / len(negatives) * np.eye(len(covariance))
    direct = np.linalg.solve(shrunk, (positives - negatives.mean(axis=0)).T).T
    assert np.allclose(unit_rows(fit_ldas(positives, negatives, 0.3).weights), unit_rows(direct))


@pytest.mark.parametrize("scorer", ["esvm", "esvm-encoder", "elda"])
def test_a_pairs_score_uses_no_other_test_page(vectors, scorer):
    among_many, alone = (exemplar_scores(scorer, vectors[:count], vectors[20:], 100) for count in (20, 2))
    assert np.allclose(among_many[:2, :2], alone)


def test_validation_holds_out_whole_writers_and_scores_as_the_test_does(vectors):
    writers = np.arange(80) // 4
    splits = quarter_splits(vectors, writers, seed=0)
    assert sorted(np.concatenate([held_out for _, _, held_out in splits])) == list(writers)
    assert [len(negatives) for negatives, _, _ in splits] == [60] * 4
    direct = [retrieve(exemplar_scores("esvm", pages, negatives, 100), w).mean("mAP") for negatives, pages, w in splits]
    assert validate_complexity("esvm", splits, [100], 1) == {100: pytest.approx(round(np.mean(direct), 2))}


@pytest.mark.parametrize("seed", range(5))
def test_map_is_sklearns(seed):
    random = np.random.default_rng(seed)
    writers, scores = random.integers(15, size=40), random.normal(size=(40, 40))
    mates = [np.delete(writers == writer, query) for query, writer in enumerate(writers)]
    theirs = [average_precision_score(m, np.delete(scores[query], query)) for query, m in enumerate(mates) if m.any()]
    assert np.allclose(retrieve(scores, writers).per_query("mAP"), 100 * np.array(theirs))


@pytest.mark.parametrize("decimals", [0, 8])
def test_eer_is_where_sklearns_roc_crosses_the_diagonal(decimals):
    random = np.random.default_rng(0)
    same, different = random.normal(2, 1, 300).round(decimals), random.normal(0, 1, 5000).round(decimals)
    false, true, _ = roc_curve([1] * 300 + [0] * 5000, np.r_[same, different])
    assert equal_error_rate(same, different) == pytest.approx(100 * np.interp(0, false + true - 1, false))
