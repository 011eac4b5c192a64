"""From a page's tallies to its sample."""

from dataclasses import dataclass

import numpy as np

from writerid.arrays import Array, unit_rows
from writerid.hand.calibration import FEWEST_LETTERS
from writerid.hand.novelty import Novelty
from writerid.hand.sample import Sample
from writerid.hand.streams import supervectors
from writerid.hand.whitening import Whitening

LEAST_AGREEMENT = 0.05  # between halves; below this, the estimate is mostly chance
LEAST_AGREEMENT_OF_A_SCRAP = 0.15  # or a few letters, corrected so strongly, would outscore whole pages


@dataclass(frozen=True)
class Embedding:
    whitening: Whitening
    novelty: Novelty
    redrawn: Array  # (C,): the components that novelty is judged by, since a new pen is nothing strange

    def samples(self, tallies: Array, letters: Array) -> list[Sample]:
        """`tallies` is (N, 2, C, D + 1).

        Sampling noise lowers every cosine of a page, and the more so the less writing it has. Spearman's correction
        for attenuation undoes that, with the reliability that Spearman and Brown's formula gives for two halves.
        """
        tallies = tallies.astype(np.float32)
        parts = np.concatenate([tallies.sum(axis=1), tallies[:, 0], tallies[:, 1]])
        whole, first, second = np.split(unit_rows(self.whitening(supervectors(parts))), 3)
        least = np.where(letters < FEWEST_LETTERS, LEAST_AGREEMENT_OF_A_SCRAP, LEAST_AGREEMENT).astype(np.float32)
        agreement = np.clip(np.einsum("nd,nd->n", first, second), least, 1)
        reliability = 2 * agreement / (1 + agreement)
        vectors = whole / np.sqrt(reliability)[:, None]
        novelty = self.novelty(tallies[:, :, self.redrawn, -1])
        numbers = np.column_stack([1 / reliability - 1, letters, novelty]).tolist()
        return [Sample(vector, *row) for vector, row in zip(vectors, numbers, strict=True)]
