"""Likelihood ratios of the shipped calibration, on samples whose scores are known by construction."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import samples
from writerid.methods.model_file import load_method
from writerid.methods.sample import ROWS_IN_A_BLOCK

MODEL = load_method()
SCORES = np.linspace(-0.5, 1.5, 41)


def sample(writer, page, like="course70", **kind):
    [population] = [number for number, name in enumerate(MODEL.populations) if like in name]
    return samples.sample(writer, page, populations=np.eye(len(MODEL.populations))[population], **kind)


def ratio(a, b):
    evidence = MODEL.evidence([a], [b])
    return evidence.log10_lr.item(), evidence.reason(0, 0)


def ratios(scores, a, b):
    pairs = samples.pairs([sample(0, 1, **a)], [sample(0, 2, **b)], MODEL.calibration.alphabets)
    return MODEL.calibration.log10_ratios(pairs, np.array(scores))


def test_a_ratio_is_symmetric_and_blind_to_other_samples():
    three = [sample(0, 1), sample(0, 2, poorness=0.3), sample(1, 1, letters=40, novelty=2)]
    together = MODEL.evidence(three * (1 + ROWS_IN_A_BLOCK // 3), three).log10_lr[-3:]
    assert together[0, 1] > 1 and together[0, 2] < -0.5
    for a, b in (0, 1), (0, 2), (1, 2):
        assert together[a, b] == pytest.approx(ratio(three[b], three[a])[0], abs=1e-4)


def test_a_ratio_stops_at_what_the_calibration_can_support_and_says_so():
    a, b = (sample(0, page, letters=1e4) for page in (1, 2))
    a.vector[:] *= 2
    evidence = MODEL.evidence([a], [b])
    assert evidence.unbounded.item() > evidence.log10_lr.item() == MODEL.calibration.bounds[1]
    assert [MODEL.calibration.is_capped(each) for each in (evidence.log10_lr.item(), 2, -2)] == [True, False, False]


@pytest.mark.parametrize("other", [0, 1])
def test_a_ratio_shrinks_with_the_writing(other):
    sizes = [abs(ratio(sample(0, 1, letters=n), sample(other, 2, letters=n))[0]) for n in (200, 20, 12, 5)]
    assert sizes == sorted(sizes, reverse=True) and sizes[2] < sizes[0] and sizes[3] == 0


KINDS = st.fixed_dictionaries(
    {"letters": st.floats(12, 1e5), "novelty": st.floats(0, 4.5)}
    | dict.fromkeys(["poorness", "pencil"], st.floats(0, 1))
    | dict.fromkeys(["distinctness", "undamped"], st.floats(-0.9, 1.1))
)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(KINDS, KINDS)
def test_a_higher_score_never_lowers_the_ratio(a, b):
    assert (np.diff(ratios(SCORES, a, b)) >= 0).all()


@pytest.mark.parametrize("shared", [{"poorness": 0.6}, {"pencil": 1}, {"novelty": 3.5}, {"undamped": -0.7}])
def test_likeness_counts_for_less_where_both_pages_share_its_cause(shared):
    assert ratios([0.8], shared, shared) < ratios([0.8], {}, {}) - 0.3


@pytest.mark.parametrize("other", [{"poorness": 0.6}, {"pencil": 1}, {"like": "Greek alphabet"}])
def test_a_middling_score_rules_nobody_out_across_a_change(other):
    assert ratios([0.3], {}, other) > -1 and ratios([0.0], {}, {}) < -1


@pytest.mark.parametrize("other", [0, 1])
@pytest.mark.parametrize(
    ("first", "second", "reason"),
    [
        ({"novelty": 12}, {}, "too unlike"),
        ({"novelty": 5}, {"novelty": 5}, "too unlike"),
        ({"letters": 6}, {}, "too little"),
        ({"printed": True}, {}, "print"),
        ({"like": "Arabic"}, {}, "alphabets"),
    ],
)
def test_what_cannot_be_trusted_has_no_ratio_either_way(first, second, reason, other):
    log10_lr, doubt = ratio(sample(0, 1, **first), sample(other, 2, **second))
    assert log10_lr == 0 and reason in doubt


@pytest.mark.parametrize("like", ["Arabic", "medieval"])
def test_the_answer_names_the_writers_that_the_pair_is_like(like):
    whole, _, closest = MODEL.compare([sample(0, 1, like)], [sample(0, 2, like)]).population.partition(". ")
    assert whole == MODEL.origin.population and like in closest and "English" not in closest
