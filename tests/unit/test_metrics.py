import numpy as np
import pytest

from writerid.errors import InputError
from writerid.experiments.paper.claims import claim_verdict
from writerid.metrics.bootstrap import writer_interval
from writerid.metrics.retrieval import retrieve
from writerid.metrics.verification import equal_error_rate, pair_scores


@pytest.mark.parametrize("score", [1.0, np.nan])
def test_ties_never_favour_the_right_answer(score):
    retrieval = retrieve(np.full((6, 6), score), np.array(list("aabbcc")))
    assert (retrieval.mean("S-4"), retrieval.mean("S-5"), retrieval.mean("mAP")) == (0, 100, 20)


def test_soft_and_hard_rates_and_a_page_without_a_mate():
    scores = np.array([[9, 3, 1, 2], [3, 9, 2, 1], [1, 2, 9, 3], [0, 0, 0, 9]])
    retrieval = retrieve(scores, np.array(list("aaab")))
    assert retrieval.queries.tolist() == [0, 1, 2]
    assert retrieval.per_query("S-1").tolist() == [100, 100, 0]
    assert retrieval.per_query("H-2").tolist() == [0, 100, 0]


def test_a_set_without_mates_is_refused():
    with pytest.raises(InputError, match="No writer has two pages"):
        retrieve(np.eye(2), np.array(["a", "b"]))


def test_eer_runs_from_perfect_to_chance():
    writers = np.arange(12) // 3
    assert equal_error_rate(*pair_scores(1.0 * (writers[:, None] == writers), writers)) == 0
    assert equal_error_rate(*pair_scores(np.ones((12, 12)), writers)) == 50


def test_the_interval_counts_writers_not_pages():
    values = np.random.default_rng(0).normal(size=400)
    low, high = writer_interval(values.repeat(4), np.arange(400).repeat(4))
    assert high - low == pytest.approx(2 * 1.96 * values.std() / 20, rel=0.1)


@pytest.mark.parametrize(
    "low, high, within, expected",
    [(0.1, 2, None, "holds"), (-0.1, 2, None, "within noise"), (-2, -0.1, None, "fails")]
    + [
        (-1, 1, 1.5, "holds"),
        (0, 2, 1.5, "within noise"),
        (-2.4, -0.7, 1.5, "borderline"),
        (2, 3, 1.5, "fails"),
        (-3, -2, 1.5, "fails"),
    ],
)
def test_a_claim_is_judged_by_its_whole_interval(low, high, within, expected):
    assert claim_verdict(low, high, within) == expected
