"""The encodings. Each takes the UBM, the statistics of P pages and the relevance factor, and gives its parts.

A part has the shape (P, K, ...), and is named "w", "m" or "c" for the order of the statistics behind it.
One whose second parameter is `descriptors` gets one page's instead, after the PCA, and its parts have no first axis.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from writerid.arrays import Array, unit_rows
from writerid.background.gmm import Gmm, Statistics
from writerid.encoding.map_adaptation import TINY, adapted_means, adapted_variances, adapted_weights
from writerid.encoding.normalisations import NORMALISATIONS, Parts

Encoding = Callable[[Gmm, Any, float], Parts]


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


def generalised_max_pooling(ubm: Gmm, descriptors: Array, ridge: float) -> Parts:
    """Murray and Perronnin's (2014), on VLAD's unit residuals. A component's vector is about as like each one."""
    closest, identity = ubm.posteriors(descriptors).argmax(axis=1), np.eye(descriptors.shape[1])
    owns = (unit_rows(descriptors[closest == k] - mean) for k, mean in enumerate(ubm.means))
    return {"m": np.array([np.linalg.solve(own.T @ own + ridge * identity, own.sum(axis=0)) for own in owns])}


ENCODINGS: dict[str, Encoding] = {
    **{f"sv-{parts}": supervector(parts) for parts in ("w", "m", "c", "mc", "wmc")},
    "fisher": fisher,
    "vlad": vlad,
    "gaussianized": gaussianized,
    "gmp": generalised_max_pooling,
}


def encode(
    ubm: Gmm, pages: Statistics | Array, encoding: str | Encoding, normalisation: str, relevance: float
) -> Array:
    """A float32 vector of unit length for each page, or one vector for one page's statistics or descriptors."""
    function = ENCODINGS[encoding] if isinstance(encoding, str) else encoding
    parts = NORMALISATIONS[normalisation](ubm, function(ubm, pages, relevance))
    shape = pages.counts.shape[:-1] if isinstance(pages, Statistics) else ()
    return unit_rows(np.concatenate([part.reshape(*shape, -1) for part in parts.values()], axis=-1, dtype=np.float32))
