"""The linear map that plays down what varies within one hand: the text, the alphabet, the pen and the scan.

A hundred writers can't estimate the covariance of a whole supervector, so it is whitened in two steps: fully within
each component, then along the strongest directions across components.
"""

from dataclasses import dataclass

import numpy as np

from writerid.arrays import Array, unit_rows
from writerid.config.beyond import WhiteningSettings


@dataclass(frozen=True)
class Whitening:
    """For supervectors of C components and D dimensions. E of each component's dimensions are kept."""

    mean: Array  # (C, D)
    blocks: Array  # (C, D, E)
    nuisances: Array  # (rank, C * E): orthogonal, and the longer the more of that direction is removed

    def __call__(self, supervectors: Array) -> Array:
        """(N, C, D) -> (N, C * E)."""
        return self._damp(_through(self.blocks, supervectors - self.mean))

    def transposed(self, vector: Array) -> Array:
        """The (C, D) direction whose product with a centred supervector is that of `vector` with its image."""
        return np.einsum("cde,ce->cd", self.blocks, self._damp(vector).reshape(len(self.blocks), -1))

    def _damp(self, vectors: Array) -> Array:
        return vectors - vectors @ self.nuisances.T @ self.nuisances


def fit_whitening(supervectors: Array, writers: Array, weights: Array, settings: WhiteningSettings) -> Whitening:
    """`weights` has each component's share of a vector's energy. `writers` are labels from 0 up."""
    mean = supervectors.mean(axis=0)
    centred = supervectors - mean
    blocks = _fit_blocks(centred, writers, settings.kept_dimensions) * np.sqrt(weights, dtype=np.float32)[:, None, None]
    return Whitening(mean, blocks, _fit_nuisances(_through(blocks, centred), writers, settings))


def _through(blocks: Array, centred: Array) -> Array:
    return (centred.swapaxes(0, 1) @ blocks).swapaxes(0, 1).reshape(len(centred), -1)


def _writer_means(rows: Array, writers: Array) -> Array:
    """For each row, the mean of its writer's rows."""
    names, labels, counts = np.unique(writers, return_inverse=True, return_counts=True)
    averages = ((names[:, None] == writers) / counts[:, None]).astype(np.float32)
    return np.tensordot(averages, rows, 1)[labels]


def _fit_blocks(centred: Array, writers: Array, kept: int) -> Array:
    """Linear discriminants of each component, with the within-writer covariance shrunk half-way to a sphere."""

    def covariances(rows: Array) -> Array:
        by_component = np.ascontiguousarray(rows.swapaxes(0, 1))
        return by_component.mT @ by_component / len(rows)

    means = _writer_means(centred, writers)
    within, between = covariances(centred - means), covariances(means)
    # A component that the pages hardly use must not be blown up for being so steady.
    spread = np.einsum("cdd->c", within) / within.shape[1]
    sphere = np.maximum(spread, 0.5 * spread.mean() + 1e-9)[:, None, None] * np.eye(within.shape[1])
    whiten = np.linalg.inv(np.linalg.cholesky((within + sphere) / 2)).mT
    axes = np.linalg.eigh(whiten.mT @ between @ whiten).eigenvectors
    return (whiten @ axes[..., -kept:]).astype(np.float32)


def _fit_nuisances(vectors: Array, writers: Array, settings: WhiteningSettings) -> Array:
    """Within-class covariance normalisation, with a little of the between-writer covariance added.

    Without that, a few traits such as slant outweigh all the others.
    """
    spread = vectors - np.float32(1 - settings.between_writers**0.5) * _writer_means(vectors, writers)
    energies, mixtures = np.linalg.eigh(spread @ spread.T)
    rank = min(settings.rank, len(vectors) // 2)
    ridged = energies[::-1] + settings.ridge * np.einsum("ij,ij->", vectors, vectors) / len(vectors)
    removed = 1 - np.sqrt(ridged[rank] / ridged[:rank])
    return unit_rows(mixtures[:, ::-1][:, :rank].T @ spread) * np.sqrt(removed, dtype=np.float32)[:, None]
