"""The words match the numbers."""

import pytest

from writerid.casework import wording


@pytest.mark.parametrize(
    ("log10_lr", "capped", "verdict", "words"),
    [
        (0.1, False, "inconclusive", "about as probable"),
        (0.955, False, "inconclusive", "Weak support for the same writer, short of the tenfold"),
        (0.9999, False, "inconclusive", "about 9.9 times"),
        (-0.5, False, "inconclusive", "about 3.1 times more probable if two people wrote them"),
        (1.0, False, "same", "Moderate support for the same writer: this degree of likeness is about 10 times"),
        (1.9999, False, "same", "Moderate support for the same writer: this degree of likeness is about 99 times"),
        (3.0, True, "same", "at least 1,000 times"),
        (1.83, True, "same", "at least 67 times"),
        (-3.5, False, "different", "Strong support for different writers: this degree of likeness is about 3,100"),
    ],
)
def test_a_ratio_in_words(log10_lr, capped, verdict, words):
    assert wording.verdict_of(log10_lr) == verdict and words in wording.finding(log10_lr, capped)


@pytest.mark.parametrize(
    ("log10_lr", "capped", "withheld", "line"),
    [
        (0, False, True, "No likelihood ratio is given"),
        (-0.004, False, False, "Likelihood ratio: about 1"),
        (0.999, False, False, "log10 likelihood ratio: 0.99"),
        (3, True, False, "log10 likelihood ratio: at least 3.00"),
        (-3, True, False, "log10 likelihood ratio: at most -3.00"),
    ],
)
def test_the_figure_beside_them(log10_lr, capped, withheld, line):
    assert wording.ratio_line(log10_lr, capped, withheld) == line
