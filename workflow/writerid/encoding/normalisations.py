"""Normalisations of an encoding's parts. The l2 normalisation of the whole vector follows each."""

from collections.abc import Callable

import numpy as np

from writerid.arrays import Array
from writerid.background.gmm import Gmm

Parts = dict[str, Array]


def signed_square_root(_ubm: Gmm, parts: Parts) -> Parts:
    """Equation 13, with rho = 0.5."""
    return {name: np.copysign(np.sqrt(np.abs(part)), part) for name, part in parts.items()}


def intra(_ubm: Gmm, parts: Parts) -> Parts:
    """All that belongs to one mixture component gets unit length."""
    parts = {name: part[..., None] if name == "w" else part for name, part in parts.items()}
    lengths = np.sqrt(sum((part**2).sum(axis=-1, keepdims=True) for part in parts.values()))
    return {name: part / np.maximum(lengths, 1e-20) for name, part in parts.items()}


def kullback_leibler(ubm: Gmm, parts: Parts) -> Parts:
    """Equations 14 and 15."""
    weights = ubm.weights[:, None]
    factors = {"m": np.sqrt(weights / ubm.variances), "c": np.sqrt(weights / 2) / ubm.variances}
    return {name: part * factors[name].astype(part.dtype) for name, part in parts.items()}


NORMALISATIONS: dict[str, Callable[[Gmm, Parts], Parts]] = {
    "l2": lambda _ubm, parts: parts,
    "ssr": signed_square_root,
    "intra": intra,
    "kl": kullback_leibler,
}
