"""An encoded page, or several pooled, and what can be done with such samples without the model."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from writerid.arrays import Array, unit_rows

# Two samples that differ by less than this share of their sampling noise hold the very same writing.
DISTANCE_OF_A_COPY = 0.4
# Compression and resampling add more noise than that, but leave the thumbnail as it was.
LIKENESS_OF_A_COPY, SCORE_OF_A_COPY = 0.985, 0.7
THUMBNAIL_SIDE = 16
SKETCH_COLUMNS = 96
DRIFT = 0.2  # how a hand's pages differ however long they are, in the units of `Sample.noise`


@dataclass(frozen=True)
class Sample:
    vector: Array
    """float32. For `default`, its noise-free part has length 1, so little writing doesn't lower a score."""
    noise: float
    """The vector's expected squared error, from holding these letters and not others."""
    letters: float
    """Roughly how many."""
    novelty: float = 0.0
    """How unlike the training pages its shapes are. A usual page of a new writer has 1."""
    printed: bool = False
    pages: int = 1
    thumbnail: Array = field(default_factory=lambda: np.zeros(THUMBNAIL_SIDE**2, np.float32))
    """See thumbnail.py. All zero for pooled pages."""


def column(samples: Sequence[Sample], name: str) -> Array:
    return np.array([getattr(sample, name) for sample in samples])


def dot_scores(a: Sequence[Sample], b: Sequence[Sample]) -> Array:
    """Shape (A, B). Higher is closer."""
    rows = column(a, "vector")
    return np.hstack([rows @ column(b[start : start + 2048], "vector").T for start in range(0, len(b), 2048)])


def energies(samples: Sequence[Sample]) -> Array:
    return np.array([sample.vector @ sample.vector for sample in samples])


def at_unit_signal(vectors: Array, noise: Array) -> Array:
    """Rows scaled so that their noise-free parts have length 1. `noise` is each row's expected squared error."""
    energy = np.einsum("ij,ij->i", vectors, vectors)
    return vectors / np.sqrt(np.maximum(energy - noise, 0.1 * energy + 1e-12))[:, None].astype(np.float32)


def same_scan(a: Sequence[Sample], b: Sequence[Sample], products: Array) -> Array:
    """Which pairs are one piece of writing, perhaps saved or scanned twice. `products` are their `dot_scores`."""
    energy_a, energy_b = energies(a)[:, None], energies(b)
    noise = (column(a, "noise")[:, None] / energy_a + column(b, "noise") / energy_b) / 2
    look_alike = column(a, "thumbnail") @ column(b, "thumbnail").T > LIKENESS_OF_A_COPY
    return (look_alike & (products > SCORE_OF_A_COPY)) | (
        1 - products / np.sqrt(energy_a * energy_b) < DISTANCE_OF_A_COPY * noise + 1e-5
    )


def first_copies(samples: Sequence[Sample]) -> Array:
    """For each sample, the index of the first that is the same scan: its own, if there is none before it."""
    first = np.arange(len(samples))
    if len(samples) < 2:
        return first
    # Among many samples, the thumbnail and a few columns are enough to find each one's only candidate.
    step = 1 if len(samples) < 200 else max(1, len(samples[0].vector) // SKETCH_COLUMNS)
    sketches = np.array([sample.vector[::step] for sample in samples])
    sketches = np.hstack([unit_rows(sketches - 0.9 * sketches.mean(axis=0)), column(samples, "thumbnail")])
    for start in range(1, len(samples), 512):
        rows = first[start : start + 512].copy()
        likeness = sketches[rows] @ sketches[: rows[-1]].T
        likeness[:, start:][np.arange(start, rows[-1]) >= rows[:, None]] = -np.inf
        for row, earlier in zip(rows, likeness.argmax(axis=1), strict=True):
            a, b = samples[row], samples[earlier]
            if same_scan([a], [b], a.vector @ b.vector).item():
                first[row] = first[earlier]
    return first


def pool(samples: Sequence[Sample]) -> Sample:
    """One sample for several pages by one hand. A scan counts once, and typed pages only if there is nothing else."""
    samples = [sample for sample in samples if not sample.printed] or samples
    samples = [samples[index] for index in np.unique(first_copies(samples))]
    if len(samples) == 1:
        return samples[0]
    noises = column(samples, "noise")
    weights = 1 / (noises + DRIFT)
    weights /= weights.sum()
    vector, noise = weights.astype(np.float32) @ column(samples, "vector"), float(weights**2 @ noises)
    signal = max(float(vector @ vector) - noise, float(weights @ weights))
    return Sample(
        vector / np.float32(np.sqrt(signal)),
        noise / signal,
        float(column(samples, "letters").sum()),
        float(weights @ column(samples, "novelty")),
        samples[0].printed,
        int(column(samples, "pages").sum()),
    )
