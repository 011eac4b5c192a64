"""The scorers that need negatives, by their names in the config, and the validation of their C (section 4.6)."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from threadpoolctl import threadpool_limits

from writerid.arrays import Array, unit_rows
from writerid.errors import InputError
from writerid.metrics.retrieval import retrieve
from writerid.parallel import thread_map
from writerid.scoring.cosine import cosine_scores
from writerid.scoring.exemplar import centre, fit_ldas, fit_svms

Split = tuple[Array, Array, Array]  # negatives, validation vectors and their writers
QUARTERS = 4
# The scorers that go without this project's standardising, and what they do instead.
INPUTS: dict[str, Callable[[Array, Array], Array]] = {
    "esvm-centred": lambda vectors, negatives: unit_rows(vectors - negatives.mean(axis=0)),
    "esvm-plain": lambda vectors, _negatives: vectors,
}


def exemplar_scores(
    scorer: str, vectors: Array, negatives: Array, complexity: float, threads: int = 1, others: Array | None = None
) -> Array:
    """A row for each of `vectors`, against `others` or else themselves. Exemplar-LDA is shrunk by 1 / `complexity`."""
    prepare = INPUTS.get(scorer, centre)
    exemplars = prepare(vectors, negatives)
    others = exemplars if others is None else prepare(others, negatives)
    return _centred_scores(scorer, exemplars, others, prepare(negatives, negatives), complexity, threads)


def _centred_scores(
    scorer: str, vectors: Array, others: Array, negatives: Array, complexity: float, threads: int = 1
) -> Array:
    if scorer == "elda":
        return fit_ldas(vectors, negatives, 1 / complexity).scores(others)
    exemplars = fit_svms(vectors, negatives, complexity, threads)
    return cosine_scores(exemplars.weights) if scorer == "esvm-encoder" else exemplars.scores(others)


def draw_negatives(negatives: Array, count: int | None, seed: int) -> Array:
    """Under one seed, a smaller draw is part of every larger one."""
    if count is not None and count > len(negatives):
        raise InputError(f"negative_count is {count}, but there are only {len(negatives)} training pages.")
    return negatives if count is None else negatives[np.random.default_rng(seed).permutation(len(negatives))[:count]]


def quarter_splits(vectors: Array, writers: Array, seed: int) -> list[Split]:
    """75/25 splits of the writers. Each quarter takes its turn, since one is too small to rank the values of C."""
    names, pages = np.unique(writers, return_counts=True)
    candidates = np.random.default_rng(seed).permutation(names[pages > 1])
    if len(candidates) < QUARTERS:
        raise InputError(f"Validating C needs 4 training writers with two pages each, and there are {len(candidates)}.")
    quarters = (np.isin(writers, quarter) for quarter in np.array_split(candidates, QUARTERS))
    return [(vectors[~held_out], vectors[held_out], writers[held_out]) for held_out in quarters]


def validate_complexity(
    scorer: str, splits: Sequence[Split], complexities: Sequence[float], threads: int
) -> dict[float, float]:
    """The validation mAP of each C, in rising order of C."""

    def mean_ap(split: Split) -> list[float]:
        negatives, vectors, writers = split
        # Scores depend only on inner products, which these short coordinates keep.
        together = INPUTS.get(scorer, centre)(np.vstack([vectors, negatives]), negatives)
        values, axes = np.linalg.eigh((together @ together.T).astype(np.float64))
        vectors, negatives = np.split(axes * np.sqrt(values.clip(0)), [len(vectors)])
        scores = (_centred_scores(scorer, vectors, vectors, negatives, c) for c in sorted(complexities))
        return [retrieve(each, writers).mean("mAP") for each in scores]

    with threadpool_limits(1):
        means = np.mean(list(thread_map(mean_ap, splits, threads)), axis=0)
    return {complexity: round(mean, 2) for complexity, mean in zip(sorted(complexities), means.tolist(), strict=True)}


def best_complexity(mean_aps: Mapping[float, float], preferred: float | None = None) -> float:
    """A tie goes to `preferred`, or else to the first."""
    return max(mean_aps, key=lambda complexity: (mean_aps[complexity], complexity == preferred))
