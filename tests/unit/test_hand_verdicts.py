"""Likelihood ratios and verdicts of the shipped calibration, on samples whose scores are known by construction."""

import numpy as np
import pytest

from writerid.methods.model_file import load_method
from writerid.methods.sample import Sample
from writerid.methods.verdict import judge

MODEL = load_method()


def direction(*seed):
    vector = np.random.default_rng(seed).normal(size=5120).astype(np.float32)
    return vector / np.linalg.norm(vector)


def sample(writer, page, script=0.0, letters=200, novelty=1.0, printed=False):
    """One writer's pages score 0.85, and different writers' `script`."""
    own = (0.85 - script) ** 0.5 * direction(1, writer) + 1.15**0.5 * direction(2, writer, page)
    return Sample(script**0.5 * direction(0) + own, 1.0, letters, novelty, printed)


def ratio(a, b):
    evidence = MODEL.evidence([a], [b])
    return evidence.log10_lr.item(), evidence.reason(0, 0)


def verdicts(questioned, known):
    return [(verdict.verdict, verdict.writer) for verdict in judge(MODEL, questioned, known).verdicts]


def test_a_ratio_is_bounded_symmetric_and_blind_to_other_samples():
    samples = [sample(0, 1), sample(0, 2), sample(1, 1, letters=40, novelty=2)]
    together = MODEL.evidence(samples, samples).log10_lr
    assert together[0, 1] == MODEL.calibration.bounds[1] and MODEL.calibration.bounds[0] <= together[0, 2] < -0.5
    assert together[0, 2] == pytest.approx(ratio(samples[2], samples[0])[0], abs=1e-4)


@pytest.mark.parametrize("other", [0, 1])
def test_a_ratio_shrinks_with_the_writing(other):
    sizes = [abs(ratio(sample(0, 1, letters=n), sample(other, 2, letters=n))[0]) for n in (200, 20, 12, 5)]
    assert sizes == sorted(sizes, reverse=True) and sizes[2] < sizes[0] and sizes[3] == 0


@pytest.mark.parametrize("letters", [12, 200, 1e5])
@pytest.mark.parametrize("novelty", [0, 1, 2.4])
def test_a_higher_score_never_lowers_the_ratio(letters, novelty):
    one, *others = (sample(writer, 1, 0.5 * (writer < 2), letters, novelty) for writer in range(3))
    closer, further = MODEL.evidence([one], others).unbounded[0]
    assert closer > further


@pytest.mark.parametrize(
    ("first", "second", "reason"),
    [
        ({"novelty": 7}, {}, "too unlike"),
        ({"letters": 6}, {}, "too little"),
        ({"printed": True}, {}, "print"),
    ],
)
def test_what_cannot_be_trusted_has_no_ratio(first, second, reason):
    log10_lr, doubt = ratio(sample(0, 1, **first), sample(0, 2, **second))
    assert log10_lr == 0 and reason in doubt


def test_a_shared_strange_script_is_not_taken_for_one_hand():
    one, mate, other = (sample(writer, page, script=0.55, novelty=4) for writer, page in ((0, 1), (0, 2), (1, 1)))
    assert ratio(one, other)[0] == 0 and "too unlike" in ratio(one, other)[1]
    assert 0 < ratio(one, mate)[0] < 1
    assert ratio(one, sample(2, 1, novelty=4)) == (-0.95, "the writing is too unlike the model's calibration data")


@pytest.mark.parametrize("writers", [3, 60])
@pytest.mark.parametrize("kind", [{}, {"script": 0.5, "novelty": 4}])
def test_known_writers_are_named_and_strangers_are_not_in_any_script(writers, kind):
    known = {f"w{writer}": [sample(writer, page, **kind) for page in (2, 3)] for writer in range(writers)}
    assert verdicts([sample(1, 1, **kind), sample(99, 1, **kind)], known) == [("named", "w1"), ("none", "")]


def test_a_single_known_writer_is_enough():
    assert verdicts([sample(0, 1), sample(1, 1)], {"a": [sample(0, 2)]}) == [("named", "a"), ("none", "")]
    strange = [sample(writer, 1, script=0.6, novelty=4) for writer in range(2)]
    assert verdicts(strange[:1], {"a": strange[1:]}) == [("inconclusive", "")]


@pytest.mark.parametrize(
    ("questioned", "second_writer"),
    [
        (sample(0, 2), sample(1, 2)),  # the known page itself
        (sample(0, 1, letters=5), sample(1, 2)),
        (sample(0, 1), sample(0, 3)),  # one hand under two names
        (sample(9, 1), sample(1, 2, letters=5)),  # who can't be ruled out
    ],
)
def test_doubtful_cases_are_inconclusive(questioned, second_writer):
    assert verdicts([questioned], {"a": [sample(0, 2)], "b": [second_writer]}) == [("inconclusive", "")]
