"""What kind of writing a sample is, read from the directions that the whitening plays down.

The score must ignore the script, the pen and the scan. The likelihood ratio must not: they decide what a score means.
"""

from dataclasses import dataclass

import numpy as np

from writerid.arrays import Array, unit_rows
from writerid.methods.sample import CHANGES

RIDGE = 3.0  # against unit vectors
SHRINKAGE = 0.1
TEMPERATURE = 10.0  # a discriminant takes its hundreds of coordinates for independent, and would be sure of everything
ABSENT = -1e4  # the logit of a population with no pages
BETWEEN_WRITERS = 0.3


@dataclass(frozen=True)
class Placing:
    """Linear read-outs of a supervector's R coordinates along the whitening's nuisances."""

    conditions: Array  # (R + 1, 2): how poor the scan is, and how surely in pencil
    changes: Array  # (R, CHANGES): where one hand's pages differ most, in their standard deviations
    populations: Array  # (R + 1, K): the logits

    def __call__(self, coordinates: Array) -> tuple[Array, Array, Array]:
        logits = _with_one(coordinates) @ self.populations
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        conditions = (_with_one(unit_rows(coordinates)) @ self.conditions).clip(0, 1)
        return conditions, coordinates @ self.changes, odds / odds.sum(axis=1, keepdims=True)


def fit_placing(
    coordinates: Array, originals: Array, in_pencil: Array, writers: Array, weights: Array, populations: Array
) -> Placing:
    """`originals` has the coordinates that each row was altered from, or its own. `populations` is (N, K), one-hot."""
    coordinates = coordinates.astype(np.float64)
    units = unit_rows(coordinates)
    harm = 1 - np.einsum("nr,nr->n", units, unit_rows(originals))
    terms, ridge = _with_one(units), np.diag(np.r_[np.full(units.shape[1], RIDGE), 0])
    conditions = np.linalg.solve(terms.T @ terms + ridge, terms.T @ np.column_stack([harm, in_pencil]))
    parts = conditions, _fit_changes(coordinates, writers, weights), _fit_populations(coordinates, populations)
    return Placing(*(part.astype(np.float32) for part in parts))


def _with_one(rows: Array) -> Array:
    return np.column_stack([rows, np.ones(len(rows), rows.dtype)])


def _sphere(covariance: Array) -> Array:
    return np.eye(len(covariance)) * (np.trace(covariance) / max(len(covariance), 1) + 1e-9)


def _fit_changes(coordinates: Array, writers: Array, weights: Array) -> Array:
    members = writers[:, None] == np.unique(writers)
    means = (members.T @ coordinates / members.sum(axis=0)[:, None])[members.argmax(axis=1)]
    within, between = ((rows.T * weights) @ rows / weights.sum() for rows in (coordinates - means, means))
    whiten = np.linalg.inv(np.linalg.cholesky(BETWEEN_WRITERS * between + _sphere(within))).T
    variances, axes = (part[..., -CHANGES:] for part in np.linalg.eigh(whiten.T @ within @ whiten))
    return np.pad(whiten @ axes / np.sqrt(variances + 1e-9), ((0, 0), (0, CHANGES - len(variances))))


def _fit_populations(coordinates: Array, members: Array) -> Array:
    """Linear discriminant analysis, in which every population counts the same."""
    shares = members / members.sum(axis=0).clip(1)
    means = shares.T @ coordinates
    deviations, weights = coordinates - members @ means, shares.sum(axis=1) / shares.sum()
    within = (deviations.T * weights) @ deviations
    slopes = np.linalg.solve((1 - SHRINKAGE) * within + SHRINKAGE * _sphere(within), means.T) / TEMPERATURE
    return np.vstack([slopes, np.where(members.any(axis=0), -0.5 * np.einsum("kr,rk->k", means, slopes), ABSENT)])
