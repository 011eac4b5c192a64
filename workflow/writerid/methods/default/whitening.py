"""The linear map that plays down what varies within one hand: the text, the alphabet, the pen and the scan.

A few hundred writers can't estimate the covariance of a whole supervector, so it is whitened in two steps: fully within
each component, then along the strongest directions across components.
"""

from dataclasses import dataclass

import numpy as np

from writerid.arrays import Array
from writerid.config.beyond import WhiteningSettings


@dataclass(frozen=True)
class Whitening:
    """For supervectors of C components and D dimensions. E of each component's dimensions are kept."""

    mean: Array  # (C, D)
    blocks: Array  # (C, D, E)
    nuisances: Array  # (rank, C * E): orthogonal, and the longer the more of that direction is removed

    def __call__(self, supervectors: Array) -> Array:
        """(N, C, D) -> (N, C * E)."""
        vectors = self.undamped(supervectors)
        return vectors - vectors @ self.nuisances.T @ self.nuisances

    def undamped(self, supervectors: Array) -> Array:
        """After the first step only."""
        return self.through_blocks(supervectors - self.mean)

    def through_blocks(self, centred: Array) -> Array:
        return _through(self.blocks, centred)


def fit_whitening(
    supervectors: Array, writers: Array, sources: Array, rows: Array, components: Array, settings: WhiteningSettings
) -> Whitening:
    """`rows` has each supervector's weight, and `components` each component's share of a vector's energy."""
    rows = (rows / rows.mean()).astype(np.float32)
    mean = np.tensordot(rows / len(rows), supervectors, 1)
    within = supervectors - mean
    hands, writer_of, firsts = _means(within, writers)
    within -= hands[writer_of]
    kinds, source_of, _ = _means(hands, sources[firsts])
    hands -= kinds[source_of]
    # Each of the three is scaled so that its product with itself is a scatter matrix.
    for part, weights in (
        (within, rows),
        (hands, np.bincount(writer_of, rows)),
        (kinds, np.bincount(source_of[writer_of], rows)),
    ):
        part *= np.sqrt(weights, dtype=np.float32)[:, None, None]
    blocks = _fit_blocks(within, hands, settings.kept_dimensions) * np.sqrt(components, dtype=np.float32)[:, None, None]
    within, hands, kinds = (_through(blocks, part) for part in (within, hands, kinds))
    return Whitening(mean, blocks, _fit_nuisances(within, hands, kinds, settings))


def _through(blocks: Array, centred: Array) -> Array:
    return (centred.swapaxes(0, 1) @ blocks).swapaxes(0, 1).reshape(len(centred), -1)


def _means(rows: Array, labels: Array) -> tuple[Array, Array, Array]:
    """Each label's mean, each row's place among them, and each label's first row."""
    _, firsts, places = np.unique(labels, return_index=True, return_inverse=True)
    return np.array([rows[places == place].mean(axis=0) for place in range(len(firsts))]), places, firsts


def _fit_blocks(deviations: Array, hands: Array, kept: int) -> Array:
    """Linear discriminants of each component, with the within-writer covariance shrunk half-way to a sphere."""
    within, between = (
        np.array([x.T @ x for x in part.swapaxes(0, 1)]) / len(deviations) for part in (deviations, hands)
    )
    # A component that the pages hardly use must not be blown up for being so steady.
    spread = np.einsum("cdd->c", within) / within.shape[1]
    sphere = np.maximum(spread, 0.5 * spread.mean() + 1e-9)[:, None, None] * np.eye(within.shape[1])
    whiten = np.linalg.inv(np.linalg.cholesky((within + sphere) / 2)).mT
    axes = np.linalg.eigh(whiten.mT @ between @ whiten).eigenvectors
    return (whiten @ axes[..., -kept:]).astype(np.float32)


def _fit_nuisances(within: Array, hands: Array, kinds: Array, settings: WhiteningSettings) -> Array:
    """Within-class covariance normalisation, with a little of the between-writer covariance added.

    Without that, a few traits such as slant outweigh all the others. What sets the sources apart is added whole, so
    that two hands score no higher for sharing a script or a century.
    """
    from sklearn.utils.extmath import randomized_svd  # slow to import

    energy = (np.vdot(within, within) + np.vdot(hands, hands)) / len(within)
    spread = np.vstack([within, np.float32(settings.between_writers**0.5) * hands, kinds])
    rank = min(settings.rank, len(within) // 2)
    _, lengths, axes = randomized_svd(spread, rank + 1, n_oversamples=100, n_iter=2, random_state=0)
    ridged = lengths**2 + settings.ridge * energy
    return axes[:rank] * np.sqrt(1 - np.sqrt(ridged[rank] / ridged[:rank]), dtype=np.float32)[:, None]
