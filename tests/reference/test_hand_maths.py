"""The maths of the `default` method, each piece against a second route."""

import numpy as np
import pytest
from scipy.linalg import fractional_matrix_power

from writerid.config.beyond import WhiteningSettings
from writerid.datasets.synthetic import draw_page
from writerid.ink.otsu import binarise
from writerid.methods.default import cutting
from writerid.methods.default.cells import Cells
from writerid.methods.default.redrawing import normalise
from writerid.methods.default.streams import statistics_of_halves
from writerid.methods.default.whitening import Whitening, fit_whitening
from writerid.methods.model_file import load_method
from writerid.methods.sample import dot_scores
from writerid.metrics.retrieval import retrieve
from writerid.scoring.rerank import rerank


def test_the_whitening_is_the_inverse_root_of_its_covariance_and_has_its_transpose():
    random, writers = np.random.default_rng(0), np.arange(120) // 4
    x = (random.normal(size=(120, 5, 6)) + random.normal(size=(30, 5, 6))[writers]).astype(np.float32)
    settings = WhiteningSettings(
        weights={}, copies=[], copy_strength=1, kept_dimensions=4, rank=19, between_writers=0.1, ridge=0.5
    )
    whitening = fit_whitening(x, writers, np.zeros(120, int), np.ones(120), np.ones(5), settings)
    plain = Whitening(whitening.mean, whitening.blocks, np.zeros((0, 20)))(x)
    means = plain.reshape(30, 4, 20).mean(axis=1)[writers]
    scatter = (plain - means).T @ (plain - means) + 0.1 * means.T @ means + 0.5 * (plain**2).sum(1).mean() * np.eye(20)
    expected = plain @ fractional_matrix_power(scatter / np.linalg.eigvalsh(scatter)[0], -0.5)
    np.testing.assert_allclose(whitening(x), expected, atol=1e-3)


def test_the_cells_add_up_to_the_pages_statistics():
    streams, writing = load_method().streams, normalise(binarise(draw_page(0, 1, lines=5)))
    cells, halves = Cells.of(streams, writing), statistics_of_halves(streams, writing)
    np.testing.assert_allclose(cells.halves, halves, atol=2e-3)
    np.testing.assert_allclose(cells.statistics.sum(axis=0), halves.sum(axis=0), atol=2e-3)
    assert cells.letters.sum() == pytest.approx(writing.letters)


@pytest.mark.parametrize("seed", range(3))
def test_the_first_cut_is_the_best_of_all_rectangles(seed, monkeypatch):
    random, places = np.random.default_rng(seed), np.argwhere(np.ones((3, 6)))
    letters, vectors = random.uniform(4, 12, 18), random.normal(size=(18, 30)).astype(np.float32)
    products = vectors @ vectors.T * (1 - np.eye(18, dtype=np.float32))
    pairs = np.outer(letters, letters) * (1 - np.eye(18))

    def contrast(inside):
        means = [[products[a][:, b].sum() / pairs[a][:, b].sum() for b in (inside, ~inside)] for a in (inside, ~inside)]
        return (np.multiply(means, [[1, -1], [-1, 1]])).sum() * letters[inside].sum() * letters[~inside].sum()

    rectangles = [((places >= first) & (places <= last)).all(axis=1) for first in places for last in places]
    best = max((each for each in rectangles if min(letters[each].sum(), letters[~each].sum()) >= 20), key=contrast)
    monkeypatch.setattr(cutting, "MOST_PARTS", 2)
    monkeypatch.setattr(cutting, "LEAST_CONTRAST", 0)
    parts = cutting.cut(Cells(None, None, places, letters, None, None), products)
    assert (parts == 1).tolist() in (best.tolist(), (~best).tolist())


def test_the_correction_gives_one_hand_the_same_score_for_any_amount_of_writing():
    embedding, random = load_method().embedding, np.random.default_rng(0)
    components, dimensions = embedding.whitening.mean.shape
    hand = random.normal(size=(components, dimensions))
    for noise in 1, 2.5:
        sums = 30 * (hand + noise * random.normal(size=(20, 2, components, dimensions)))
        samples = embedding.samples(np.pad(sums, [(0, 0)] * 3 + [(0, 1)], constant_values=50), np.full(20, 200))
        assert dot_scores(samples[:10], samples[10:]).mean() == pytest.approx(1, abs=0.06)
    assert samples[0].noise > 1  # so the plain cosine is below a half


def test_reranking_joins_a_writers_two_alphabets_whatever_the_order():
    random, writers = np.random.default_rng(0), np.arange(240) // 4
    hand, alphabet, page = (random.normal(size=(240 // n, 300)).repeat(n, axis=0) for n in (4, 2, 1))
    vectors = 0.5 * hand + 0.6 * alphabet + page
    scores, order = vectors @ vectors.T, random.permutation(240)
    assert retrieve(rerank(scores), writers).mean("mAP") > retrieve(scores, writers).mean("mAP") + 3
    np.testing.assert_allclose(rerank(scores[np.ix_(order, order)]), rerank(scores)[np.ix_(order, order)], atol=1e-5)
