"""From likelihood ratios to the verdicts of `identify`."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import samples
from writerid.casework.wording import verdict_of
from writerid.methods import doubts, verdict
from writerid.methods.model_file import load_method

MODEL = load_method()


def sample(writer, page, **kind):
    return samples.sample(writer, page, populations=np.eye(len(MODEL.populations))[0], **kind)


def verdicts(questioned, known):
    return [(each.verdict, each.writer) for each in verdict.judge(MODEL, questioned, known).verdicts]


def on_ratios(log10_lr, untrusted=()):
    log10_lr, doubt = np.array(log10_lr, float), doubts.SHORT * np.isin(range(len(log10_lr)), untrusted)
    return verdict.verdict_on([f"w{number}" for number in range(len(log10_lr))], log10_lr, log10_lr, doubt)


@settings(derandomize=True)
@given(st.floats(-4, 4).map(lambda value: round(value, 3)))
def test_with_one_known_writer_identify_agrees_with_verify(log10_lr):
    names = {"same": "named", "different": "none", "inconclusive": "inconclusive"}
    assert on_ratios([log10_lr]).verdict == names[verdict_of(log10_lr)]


@pytest.mark.parametrize(
    ("log10_lr", "untrusted", "reason"),
    [
        ([1.1, -3, -3], (), verdict.NAMED),
        ([0.9, -3, -3], (), verdict.WEAK),  # however far ahead
        ([1.9] + [-3] * 99, (), verdict.WEAK),  # one in a hundred strangers may reach this
        ([2.1] + [-3] * 99, (), verdict.NAMED),
        ([3, 2.1], (), verdict.SEVERAL),
        ([-0.6, -3, -3], (), verdict.NONE),
        ([-0.6, -0.7, -3], (), verdict.WEAK),
        ([0.5] + [-3] * 99, (), verdict.WEAK),  # a writer whom the evidence favours is not ruled out
        ([-2, -3], [1], verdict.UNTESTED.format("w1")),
        ([3, -3], [0], doubts.REASONS[doubts.SHORT]),
    ],
)
def test_a_verdict_follows_from_the_ratios(log10_lr, untrusted, reason):
    found = on_ratios(log10_lr, untrusted)
    assert (found.reason, found.writer) == (reason, "w0" * (reason == verdict.NAMED))
    assert found.verdict == {verdict.NAMED: "named", verdict.NONE: "none"}.get(reason, "inconclusive")


@pytest.mark.parametrize("writers", [1, 3, 60])
def test_known_writers_are_named_and_strangers_are_not(writers):
    known = {f"w{writer}": [sample(writer, page) for page in (2, 3)] for writer in range(writers)}
    assert verdicts([sample(0, 1), sample(99, 1)], known) == [("named", "w0"), ("none", "")]


@pytest.mark.parametrize("writers", [1, 3, 60])
def test_writing_that_cannot_be_placed_names_nobody_and_rules_nobody_out(writers):
    known = {f"w{writer}": [sample(writer, 2, script=0.5, novelty=6)] for writer in range(writers)}
    assert (
        verdicts([sample(writer, 1, script=0.5, novelty=6) for writer in (0, 99)], known) == [("inconclusive", "")] * 2
    )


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
