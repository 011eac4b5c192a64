"""An encoded page, or several pooled, and what can be done with such samples without the model."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from writerid.arrays import Array, unit_rows
from writerid.methods.alignment import same_writing
from writerid.methods.landmarks import no_landmarks

# Two samples that differ by less than this share of their sampling noise hold the very same writing.
DISTANCE_OF_A_COPY = 0.4
# Crops and rescans differ by more, and are known by their landmarks. Those are compared only for each page's closest.
LEAST_SCORE_OF_A_COPY = 0.2
FEWEST_CANDIDATES, PAIRS_TO_SPARE = 4, 5000
MOST_UNSKETCHED, SKETCH_COLUMNS = 2000, 512  # among more samples, a few columns tell which are the closest
ROWS_IN_A_BLOCK = 512
NEARLY_ALL = 0.85  # two scans of one page differ so much in their counts of letters
DRIFT = 0.2  # how a hand's pages differ however long they are, in the units of `Sample.noise`
TRAITS = "distinctness", "undamped", "poorness", "pencil"
CHANGES = 4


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
    landmarks: Array = field(default_factory=no_landmarks)
    """See landmarks.py. Pooled pages have none."""
    traits: Array = field(default_factory=lambda: np.zeros(len(TRAITS) + CHANGES, np.float32))
    """TRAITS, then CHANGES numbers that differ between pages in another pen, scan or alphabet.

    `distinctness` is the log of how far the hand lies from the average one, and `undamped` the log of the share of it
    that the whitening leaves. Both are low for a common style. `poorness` and `pencil` run from 0 to 1.
    """
    populations: Array = field(default_factory=lambda: np.ones(1, np.float32))
    """How like each of the model's populations the writing is. They add up to 1."""
    mixed: bool = False
    """Its page holds so much in other hands that nothing may be said of the page as a whole."""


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
    """Which pairs share a piece of writing, saved, scanned or cut out twice. `products` are their `dot_scores`."""
    same = _within_noise(a, b, products)
    if any(len(sample.landmarks) for sample in a) and any(len(sample.landmarks) for sample in b):
        count = _candidates_each(len(a) + len(b))
        tried = np.zeros(products.shape, bool)
        np.put_along_axis(tried, _highest(products, count), True, axis=1)
        np.put_along_axis(tried.T, _highest(products.T, count), True, axis=1)
        for row, other in np.argwhere(tried & ~same & (products > LEAST_SCORE_OF_A_COPY)):
            same[row, other] = same_writing(a[row].landmarks, b[other].landmarks)
    return same


def first_copies(samples: Sequence[Sample], sides: Sequence[int] | None = None) -> Array:
    """For each sample, the index of the one that stands for its piece of writing, which may be its own.

    That is the copy on the lowest of `sides`, and there the first, unless another has clearly more writing.
    """
    first = np.arange(len(samples))
    if len(samples) < 2:
        return first
    side_of, letters = np.array(sides or [0] * len(samples)), column(samples, "letters")
    # A part looks for its whole, and joins one page only. So two pages are never joined by what both contain.
    order = np.argsort(-letters, kind="stable")
    for row, candidates in _earlier_candidates([samples[index] for index in order]):
        index = order[row]
        whole = next((other for other in order[candidates] if _is_copy(samples[index], samples[other])), index)
        first[index] = first[whole]
    for whole in np.flatnonzero(np.bincount(first) > 1):
        copies = np.flatnonzero(first == whole)
        eligible = copies[side_of[copies] == side_of[copies].min()]
        first[copies] = eligible[np.argmax(letters[eligible] >= NEARLY_ALL * letters[eligible].max())]
    return first


def _is_copy(a: Sample, b: Sample) -> bool:
    product = a.vector @ b.vector
    return bool(
        product > LEAST_SCORE_OF_A_COPY
        and (_within_noise([a], [b], product).item() or same_writing(a.landmarks, b.landmarks))
    )


def _within_noise(a: Sequence[Sample], b: Sequence[Sample], products: Array) -> Array:
    """This needs no landmarks, which pooled pages and scraps lack."""
    energy_a, energy_b = energies(a)[:, None], energies(b)
    noise = (column(a, "noise")[:, None] / energy_a + column(b, "noise") / energy_b) / 2
    return 1 - products / np.sqrt(energy_a * energy_b) < DISTANCE_OF_A_COPY * noise + 1e-5


def _earlier_candidates(samples: Sequence[Sample]) -> Iterator[tuple[int, Array]]:
    """For each sample but the first, the few closest before it, the closest first."""
    count, sketches = _candidates_each(len(samples)), [sample.vector for sample in samples]
    if len(samples) > MOST_UNSKETCHED:
        sketches = [vector[:: max(1, len(vector) // SKETCH_COLUMNS)] for vector in sketches]
    rows = np.array(sketches)
    rows = unit_rows(rows - 0.9 * rows.mean(axis=0))
    for start in range(1, len(rows), ROWS_IN_A_BLOCK):
        block = np.arange(start, min(start + ROWS_IN_A_BLOCK, len(rows)))
        likeness = rows[block] @ rows[: block[-1]].T
        likeness[:, start:][np.arange(start, block[-1]) >= block[:, None]] = -np.inf
        for row, highest in zip(block.tolist(), _highest(likeness, count), strict=True):
            yield row, highest[highest < row]


def _candidates_each(samples: int) -> int:
    return max(FEWEST_CANDIDATES, PAIRS_TO_SPARE // samples)


def _highest(scores: Array, count: int) -> Array:
    """The columns of each row's highest scores, the highest first."""
    count = min(count, scores.shape[1])
    columns = np.argpartition(scores, -count, axis=1)[:, -count:]
    return np.take_along_axis(columns, np.argsort(-np.take_along_axis(scores, columns, 1), kind="stable"), 1)


def pool(samples: Sequence[Sample]) -> Sample:
    """One sample for several pages by one hand.

    Of copies the fullest counts, and typed or mixed pages only if all are.
    """
    samples = [sample for sample in samples if not sample.printed] or samples
    samples = [sample for sample in samples if not sample.mixed] or samples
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
        no_landmarks(),
        (weights @ column(samples, "traits")).astype(np.float32),
        (weights @ column(samples, "populations")).astype(np.float32),
        samples[0].mixed,
    )
