"""Exemplar-SVMs (section 3.4, equation 22) and Exemplar-LDA: one classifier for each page, against shared negatives.

The objective is LIBLINEAR's default, which the authors used: a squared hinge, with the bias regularised as one more
weight. All the SVMs share the negatives' Gram matrix, so each is solved in the dual, whatever the dimension.
"""

from dataclasses import dataclass

import numpy as np

from writerid.arrays import Array, unit_rows
from writerid.kernels.compiled import kernel
from writerid.parallel import thread_map

POSITIVE_WEIGHT, NEGATIVE_WEIGHT = 0.5, 0.01  # c_p and c_n, section 4.6
TOLERANCE = 1e-5  # on the dual's projected gradient
MAX_SWEEPS = 5000
SMOOTHING = 0.05  # of the mean variance, so that a dimension which hardly varies can't dominate


@dataclass(frozen=True)
class Exemplars:
    weights: Array  # (pages, dimensions)
    biases: Array  # (pages,)

    def scores(self, vectors: Array) -> Array:
        """A row for each exemplar."""
        return self.weights @ vectors.T + self.biases[:, None]


def centre(vectors: Array, negatives: Array) -> Array:
    """Standardise each dimension by the negatives, then normalise.

    Supervectors all lie close to the UBM's own, so only their offsets from the negatives tell pages apart.
    """
    variances = negatives.var(axis=0)
    return unit_rows((vectors - negatives.mean(axis=0)) / np.sqrt(variances + SMOOTHING * variances.mean() + 1e-30))


def fit_svms(positives: Array, negatives: Array, complexity: float, threads: int = 1) -> Exemplars:
    """One SVM for each row of `positives`. `complexity` is the paper's C."""
    # The bias is a constant feature of 1, and a squared hinge adds 1 / (2 c) to the diagonal.
    gram = (negatives @ negatives.T).astype(np.float64) + 1
    gram[np.diag_indices_from(gram)] += 1 / (2 * complexity * NEGATIVE_WEIGHT)
    crossed = (positives @ negatives.T).astype(np.float64) + 1
    own = np.einsum("ij,ij->i", positives, positives).astype(np.float64) + 1 + 1 / (2 * complexity * POSITIVE_WEIGHT)
    # Coordinate descent stalls in a fixed order.
    orders = np.random.default_rng(0).permuted(np.tile(np.arange(len(gram)), (32, 1)), axis=1)
    blocks = np.array_split(np.arange(len(positives)), 4 * threads)
    duals = np.vstack(
        list(thread_map(lambda rows: _solve_duals(gram, crossed[rows], own[rows], orders), blocks, threads))
    )
    positive_duals = (1 + (crossed * duals).sum(axis=1)) / own
    weights = positive_duals[:, None].astype(positives.dtype) * positives - duals.astype(positives.dtype) @ negatives
    return Exemplars(weights, (positive_duals - duals.sum(axis=1)).astype(positives.dtype))


def fit_ldas(positives: Array, negatives: Array, shrinkage: float) -> Exemplars:
    """w = inverse(covariance + ridge) (x - mean), with a ridge of `shrinkage` times the mean eigenvalue."""
    mean = negatives.mean(axis=0)
    spread, offsets = negatives - mean, positives - mean
    gram = (spread @ spread.T).astype(np.float64)
    ridge = shrinkage * np.trace(gram) / len(gram) * np.eye(len(gram))
    # Woodbury's identity, less a constant factor
    weights = offsets - np.linalg.solve(gram + ridge, spread @ offsets.T).T.astype(offsets.dtype) @ spread
    return Exemplars(weights, -weights @ mean)


@kernel
def _solve_duals(gram: Array, crossed: Array, own: Array, orders: Array) -> Array:
    """Coordinate descent on the negatives' dual variables. The positive's is never 0, and follows in closed form."""
    duals = np.zeros_like(crossed)
    for exemplar in range(len(crossed)):
        alpha, similarity, inverse_own = duals[exemplar], crossed[exemplar], 1 / own[exemplar]
        pull = np.zeros(len(gram))  # gram @ alpha
        positive = inverse_own
        for sweep in range(MAX_SWEEPS):
            worst = 0.0
            for i in orders[sweep % len(orders)]:
                gradient = pull[i] - positive * similarity[i] - 1
                if alpha[i] == 0 and gradient >= 0:
                    continue
                worst = max(worst, abs(gradient))
                step = max(-gradient / (gram[i, i] - similarity[i] ** 2 * inverse_own), -alpha[i])
                alpha[i] += step
                positive += step * similarity[i] * inverse_own
                row = gram[i]
                for j in range(len(pull)):
                    pull[j] += step * row[j]
            if worst < TOLERANCE:
                break
    return duals
