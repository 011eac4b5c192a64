"""From a page's statistics to its sample."""

from dataclasses import dataclass

import numpy as np

from writerid.arrays import Array, unit_rows
from writerid.methods.calibration import FEWEST_LETTERS
from writerid.methods.default.novelty import Novelty
from writerid.methods.default.streams import supervectors
from writerid.methods.default.whitening import Whitening
from writerid.methods.sample import Sample

LEAST_AGREEMENT = 0.05  # between halves; below this, the estimate is mostly chance
LEAST_AGREEMENT_OF_A_SCRAP = 0.15  # or a few letters, corrected so strongly, would outscore whole pages


@dataclass(frozen=True)
class Embedding:
    whitening: Whitening
    novelty: Novelty
    redrawn: Array  # (C,): the components that novelty is judged by, since a new pen is nothing strange

    def samples(self, statistics: Array, letters: Array) -> list[Sample]:
        """`statistics` is (N, 2, C, D + 1).

        Sampling noise lowers every cosine of a page, and the more so the less writing it has. Spearman's correction
        for attenuation undoes that, with the reliability that Spearman and Brown's formula gives for two halves.
        """
        statistics = statistics.astype(np.float32)
        parts = np.concatenate([statistics.sum(axis=1), statistics[:, 0], statistics[:, 1]])
        whole, first, second = np.split(unit_rows(self.whitening(supervectors(parts))), 3)
        least = np.where(letters < FEWEST_LETTERS, LEAST_AGREEMENT_OF_A_SCRAP, LEAST_AGREEMENT).astype(np.float32)
        agreement = np.clip(np.einsum("nd,nd->n", first, second), least, 1)
        reliability = 2 * agreement / (1 + agreement)
        vectors = whole / np.sqrt(reliability)[:, None]
        novelty = self.novelty(statistics[:, :, self.redrawn, -1])
        numbers = np.column_stack([1 / reliability - 1, letters, novelty]).tolist()
        return [Sample(vector, *row) for vector, row in zip(vectors, numbers, strict=True)]
