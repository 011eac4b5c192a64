"""The encodings. Each takes the UBM, the statistics of P pages and the relevance factor, and gives its parts.

A part has the shape (P, K, ...), and is named "w", "m" or "c" for the order of the statistics behind it.
To add an encoding, write such a function and name it in ENCODINGS.
"""

from collections.abc import Callable

import numpy as np

from writerid.arrays import Array, unit_rows
from writerid.background.gmm import Gmm, Statistics
from writerid.encoding.map_adaptation import TINY, adapted_means, adapted_variances, adapted_weights
from writerid.encoding.normalisations import NORMALISATIONS, Parts
from writerid.errors import InputError

Encoding = Callable[[Gmm, Statistics, float], Parts]


def supervector(parts: str) -> Encoding:
    """Equation 12, or those of its weights, means and covariances that `parts` names."""
    adapt = {"w": adapted_weights, "m": adapted_means, "c": adapted_variances}
    return lambda ubm, statistics, relevance: {part: adapt[part](ubm, statistics, relevance) for part in parts}


def residuals(ubm: Gmm, statistics: Statistics) -> Array:
    """Equation 20."""
    return statistics.sums - statistics.counts[..., None] * ubm.means


def vlad(ubm: Gmm, statistics: Statistics, _relevance: float) -> Parts:
    """Probabilistic VLAD on a GMM's statistics, and hard VLAD on those of k-means."""
    return {"m": residuals(ubm, statistics)}


def gaussianized(ubm: Gmm, statistics: Statistics, _relevance: float) -> Parts:
    """Equation 21."""
    return {"m": residuals(ubm, statistics) / np.sqrt(np.maximum(statistics.counts[..., None], TINY) * ubm.variances)}


def fisher(ubm: Gmm, statistics: Statistics, _relevance: float) -> Parts:
    """The Fisher vector of Sánchez et al., which equations 18 and 19 misprint."""
    counts = statistics.counts[..., None]
    scale = 1 / (np.maximum(counts.sum(axis=-2, keepdims=True), TINY) * np.sqrt(ubm.weights[:, None]))
    scatter = statistics.squares - 2 * ubm.means * statistics.sums + counts * ubm.means**2
    return {
        "m": scale * residuals(ubm, statistics) / np.sqrt(ubm.variances),
        "c": scale * (scatter / ubm.variances - counts) / np.sqrt(2),
    }


ENCODINGS: dict[str, Encoding] = {
    **{f"sv-{parts}": supervector(parts) for parts in ("w", "m", "c", "mc", "wmc")},
    "fisher": fisher,
    "vlad": vlad,
    "gaussianized": gaussianized,
}


def encode(ubm: Gmm, statistics: Statistics, encoding: str, normalisation: str, relevance: float) -> Array:
    """A float32 vector of unit length for each page, or one vector for the statistics of one page."""
    if encoding not in ENCODINGS:
        raise InputError(f"There is no encoding {encoding}. Choose from {', '.join(ENCODINGS)}.")
    parts = NORMALISATIONS[normalisation](ubm, ENCODINGS[encoding](ubm, statistics, relevance))
    pages = statistics.counts.shape[:-1]
    return unit_rows(np.concatenate([part.reshape(*pages, -1) for part in parts.values()], axis=-1, dtype=np.float32))
