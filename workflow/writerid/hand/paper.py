"""The paper's `proposed` method behind the interface of a model: KL-normalised supervectors of adapted means."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from writerid.arrays import Array
from writerid.background.gmm import Statistics
from writerid.encoding.encodings import encode
from writerid.errors import InputError
from writerid.hand.sample import Sample, column
from writerid.hand.streams import Stream, View

COMPLEXITY = 1000.0  # the Exemplar-SVMs' C, as validated on the ICDAR 2013 training set
VARIANCE_FLOOR = 0.01  # as for `proposed`
EVERY_POINT = 2**31
POINTS_OF_A_LETTER = 120  # at 300 dpi, which the paper's method takes for granted


@dataclass(frozen=True)
class PaperMethod:
    stream: Stream
    relevance: float
    negatives: Array  # (pages, dimensions): the Exemplar-SVMs' negatives. The shipped model has none.

    def sample(self, binary: Array) -> Sample:
        view = View.of(binary, EVERY_POINT)
        letters = len(view.points) / POINTS_OF_A_LETTER
        if letters < 1:
            raise InputError("blank: no writing was found")
        first, second = (self.stream.statistics(half) for half in view.halves())
        statistics = Statistics.stack([first + second, first, second])
        whole, one, other = encode(self.stream.background.ubm, statistics, "sv-m", "kl", self.relevance)
        return Sample(whole, float(np.square(one - other).sum() / 4), letters)

    def exemplar_scores(self, a: Sequence[Sample], b: Sequence[Sample]) -> Array:
        from writerid.scoring.exemplar import centre, fit_svms

        negatives = centre(self.negatives, self.negatives)
        svms = fit_svms(centre(column(a, "vector"), self.negatives), negatives, COMPLEXITY)
        return svms.scores(centre(column(b, "vector"), self.negatives))

    def directions(self, others: Sequence[Sample]) -> Array:
        """How each of `others` departs from the UBM, shape (M, K, D)."""
        ubm = self.stream.background.ubm
        nothing = Statistics(np.zeros_like(ubm.weights), np.zeros_like(ubm.means), np.zeros_like(ubm.means))
        origin = encode(ubm, nothing, "sv-m", "kl", self.relevance)
        return (column(others, "vector") - origin).reshape(-1, *ubm.means.shape)
