"""Ranking, grouping and adaptation, on vectors drawn to the default model's scale."""

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from writerid.collection import ranking
from writerid.collection.adapting import adapt, group_adapted
from writerid.collection.grouping import STRICT, group, group_means
from writerid.collection.ranking import nearest
from writerid.methods.sample import at_unit_signal

DIMENSIONS = 1024
COLLECTIONS = {
    "one writer": [30],
    "two writers": [12, 9],
    "three writers": [4, 4, 4],
    "one dominant writer": [150] + [1, 2, 3] * 10,
    "all different": [1] * 80,
    "a few, all different": [1] * 5,
    "many writers": [1, 2, 4, 7] * 20,
}


def directions(random, count):
    return random.standard_normal((count, DIMENSIONS), np.float32) / DIMENSIONS**0.5


def draw(sizes, script=0.0, drift=0.1, noise=0.6):
    """Pages and their writers. `script` is what different hands score, and a hand's pages score 1 - `drift`."""
    random = np.random.default_rng(0)
    writers = random.permutation(np.repeat(np.arange(len(sizes)), sizes))
    hands = script**0.5 * directions(random, 1) + (1 - script - drift) ** 0.5 * directions(random, len(sizes))
    return hands[writers] + (drift + noise) ** 0.5 * directions(random, len(writers)), writers


def adapt_and_group(vectors):
    adapted = adapt(vectors)
    return group_adapted(vectors, adapted)


def top_1(vectors, writers):
    return np.mean(writers[nearest(vectors, 1)[0][:, 0]] == writers)


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("queries", [None, np.array([70, 3, 3, 41])])
def test_blocks_rank_as_a_full_sort_does(monkeypatch, threads, queries):
    monkeypatch.setattr(ranking, "_BLOCK", 16)
    random = np.random.default_rng(0)
    vectors = random.integers(-2, 3, (75, 6)).astype(np.float32)  # whole numbers, for exact ties
    documents = random.integers(0, 20, 75)
    full = np.where(documents[:, None] == documents, -np.inf, vectors @ vectors.T)
    full = full if queries is None else full[queries]
    expected = np.argsort(-full, axis=1, kind="stable")[:, :9]

    matches, scores = nearest(vectors, 9, queries, documents, threads)

    np.testing.assert_array_equal(matches, expected)
    np.testing.assert_array_equal(scores, np.take_along_axis(full, expected, axis=1))


def test_places_without_a_candidate_are_marked():
    matches, scores = nearest(np.eye(2, dtype=np.float32), 3)
    assert matches.tolist() == [[1, -1, -1], [0, -1, -1]]
    assert scores.tolist() == [[0, -np.inf, -np.inf]] * 2


def test_products_of_group_means_are_average_scores():
    vectors, writers = draw([3, 5], script=0.3, drift=0.3)
    means = group_means(vectors, writers)
    assert means[0] @ means[1] == pytest.approx((vectors[writers == 0] @ vectors[writers == 1].T).mean(), abs=1e-5)


@pytest.mark.parametrize("script", [0, 0.45])
@pytest.mark.parametrize("name", COLLECTIONS)
def test_hands_are_grouped_without_their_number(name, script):
    vectors, writers = draw(COLLECTIONS[name], script)
    assert adjusted_rand_score(writers, adapt_and_group(vectors)) > 0.98


def test_a_writer_s_two_alphabets_join_though_they_score_as_strangers_do_elsewhere():
    random = np.random.default_rng(0)
    pages = np.arange(160)
    parts = [directions(random, 160)[pages // size] for size in (4, 2, 1)]
    vectors = 0.5**0.5 * parts[0] + 0.4**0.5 * parts[1] + parts[2]
    assert adjusted_rand_score(pages // 4, adapt_and_group(vectors)) > 0.95


@pytest.mark.parametrize(("sizes", "count"), [([1], 1), ([2], 1), ([1, 1], 2)])
def test_one_or_two_pages(sizes, count):
    assert len(set(adapt_and_group(draw(sizes, script=0.45)[0]))) == count


@pytest.mark.parametrize(
    ("log10_lr", "writers", "joins"), [(0.4, 20, False), (0.6, 20, True), (0.6, 400, False), (np.nan, 20, True)]
)
def test_where_there_is_a_ratio_it_decides_and_a_large_collection_needs_more(log10_lr, writers, joins):
    vectors, truth = draw([2] * writers)

    def weigh(labels, closest):
        hands = truth[np.unique(labels, return_index=True)[1]]
        return np.where(hands == hands[closest], log10_lr, -2)

    assert adjusted_rand_score(truth if joins else np.arange(len(truth)), group(vectors, weigh=weigh)) == 1


def test_groups_depend_neither_on_the_pages_order_nor_on_who_found_the_neighbours():
    vectors, _ = draw(COLLECTIONS["many writers"], drift=0.55)
    groups = group(vectors)
    assert adjusted_rand_score(groups, group(vectors[::-1].copy())[::-1]) == 1
    np.testing.assert_array_equal(groups, group(vectors, neighbours=nearest(vectors, 20)))


@pytest.mark.parametrize("name", ["one writer", "two writers", "three writers", "a few, all different"])
def test_few_hands_are_not_adapted_to(name):
    vectors, _ = draw(COLLECTIONS[name])
    assert adapt(vectors) is vectors


def test_a_dominant_writer_is_not_whitened_away():
    vectors, writers = draw(COLLECTIONS["one dominant writer"], script=0.3)
    adapted = adapt(vectors)
    scores = adapted[writers == 0] @ adapted.T
    assert adapted is not vectors
    assert scores[:, writers == 0].min() > scores[:, writers != 0].max() + 0.2


def test_adaptation_plays_down_a_trait_that_many_writers_share():
    vectors, writers = draw([2] * 100, drift=0.55)
    random = np.random.default_rng(1)
    papers = directions(random, 4)[random.integers(0, 4, len(writers))]
    vectors = 0.5**0.5 * (vectors + papers)
    assert top_1(vectors, writers) < 0.5
    assert top_1(adapt(vectors), writers) > 0.9


def test_the_paper_s_supervectors_are_grouped_whatever_their_length():
    vectors, writers = draw(COLLECTIONS["many writers"], script=0.3, drift=0.05, noise=0.1)
    lengths = np.random.default_rng(1).uniform(0.1, 0.3, len(vectors)).astype(np.float32)
    hands = at_unit_signal(vectors * lengths[:, None], 0.1 * lengths**2)
    assert adjusted_rand_score(writers, group_adapted(hands, adapt(hands, 1, STRICT), 1, STRICT)) > 0.98
