"""From a page's statistics to its sample."""

from dataclasses import dataclass, replace

import numpy as np

from writerid.arrays import Array, unit_rows
from writerid.methods.calibration import FEWEST_LETTERS
from writerid.methods.default.novelty import Novelty
from writerid.methods.default.placing import Placing
from writerid.methods.default.streams import supervectors
from writerid.methods.default.whitening import Whitening
from writerid.methods.sample import ROWS_IN_A_BLOCK, Sample

LEAST_AGREEMENT = 0.05  # between halves; below this, the estimate is mostly chance
LEAST_AGREEMENT_OF_A_SCRAP = 0.15  # or a few letters, corrected so strongly, would outscore whole pages
TYPICALITY = 0.4, 3.0  # the range of either measure, in units of the usual


@dataclass(frozen=True)
class Embedding:
    whitening: Whitening
    novelty: Novelty
    redrawn: Array  # (C,): the components that novelty is judged by, since a new pen is nothing strange
    placing: Placing
    usual: Array  # the energy and the undamped share of a training page, or zeros to leave both out

    def samples(self, statistics: Array, letters: Array) -> list[Sample]:
        """`statistics` is (N, 2, C, D + 1).

        Sampling noise lowers every cosine of a page, and the more so the less writing it has. Spearman's correction
        for attenuation undoes that, with the reliability that Spearman and Brown's formula gives for two halves.
        """
        blocks = range(ROWS_IN_A_BLOCK, len(letters), ROWS_IN_A_BLOCK)
        parts = map(self._samples, np.split(statistics, blocks), np.split(letters, blocks), strict=True)
        return [sample for part in parts for sample in part]

    def _samples(self, statistics: Array, letters: Array) -> list[Sample]:
        statistics = statistics.astype(np.float32)
        vectors, reliability, typicality, coordinates = measured(self.whitening, statistics, letters)
        typicality = np.log((typicality / self.usual).clip(*TYPICALITY)) if self.usual.all() else 0 * typicality
        # An unknown script shows twice: in its use of the components, and in lying where nothing is damped.
        novelty = self.novelty(statistics[:, :, self.redrawn, -1]) * np.exp(2 * typicality[:, 1])
        conditions, changes, populations = self.placing(coordinates)
        numbers = np.column_stack([1 / reliability - 1, letters, novelty]).tolist()
        rows = zip(vectors, numbers, np.hstack([typicality, conditions, changes]), populations, strict=True)
        return [
            replace(Sample(vector, *own), traits=traits, populations=shares) for vector, own, traits, shares in rows
        ]


def measured(whitening: Whitening, statistics: Array, letters: Array) -> tuple[Array, Array, Array, Array]:
    """Vectors, reliabilities, noise-free energies beside undamped shares, and coordinates along the nuisances."""
    parts = np.concatenate([statistics.sum(axis=1), statistics[:, 0], statistics[:, 1]])
    undamped = whitening.undamped(supervectors(parts))
    along = undamped @ whitening.nuisances.T
    (whole, first, second), (_, *before) = np.split(undamped - along @ whitening.nuisances, 3), np.split(undamped, 3)
    least = np.where(letters < FEWEST_LETTERS, LEAST_AGREEMENT_OF_A_SCRAP, LEAST_AGREEMENT).astype(np.float32)
    agreement = np.clip(np.vecdot(unit_rows(first), unit_rows(second)), least, 1)
    reliability = 2 * agreement / (1 + agreement)
    share = np.vecdot(first, second) / np.vecdot(*before).clip(1e-6)
    typicality = np.column_stack([reliability * np.vecdot(whole, whole), share])
    coordinates = along[: len(whole)] / np.linalg.norm(whitening.nuisances, axis=1).clip(1e-6)
    return unit_rows(whole) / np.sqrt(reliability)[:, None], reliability, typicality, coordinates
