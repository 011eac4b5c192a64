"""What each part of the method is worth, on held-out training writers and on the development collections."""

from collections.abc import Iterator, Mapping

import numpy as np

from writerid.arrays import Array, unit_rows
from writerid.config.beyond import Ablation, Recipe
from writerid.evaluation.beyond.robustness import hits
from writerid.evaluation.beyond.tallied import Tallied
from writerid.evaluation.retrieval import retrieve
from writerid.evaluation.verification import equal_error_rate, pair_scores
from writerid.hand.corpus import COPIES, PAGE, Corpus
from writerid.hand.sample import Sample, column
from writerid.hand.training import fit_embedding, held_out

FOLDS = 2  # more would leave too few writers in a fold to confuse


def ablate(
    ablation: Ablation, recipe: Recipe, train: str, corpus: Corpus, collections: Mapping[str, Tallied], seed: int
) -> Iterator[tuple[str, str, float]]:
    """The data set, the metric and its value."""
    recipe, corpus = recipe.with_whitening(ablation.whitening), corpus[np.isin(corpus.versions, [PAGE, *COPIES])]

    def vectors(samples: list[Sample]) -> Array:
        return column(samples, "vector") if ablation.corrected else unit_rows(column(samples, "vector"))

    folds = [
        _measure_fold(vectors(embedding.samples(fold.tallies, fold.letters)), fold)
        for embedding, fold in held_out(corpus, recipe, FOLDS, seed)
    ]
    yield from ((train, metric, float(np.mean([fold[metric] for fold in folds]))) for metric in folds[0])
    embedding = fit_embedding(corpus, recipe)
    for name, collection in collections.items():
        rows = vectors(collection.documents(embedding))
        yield name, "mAP", retrieve(rows @ rows.T, collection.document_writers).mean("mAP")


def _measure_fold(vectors: Array, fold: Corpus) -> dict[str, float]:
    whole = fold.versions == PAGE
    scores, writers = vectors @ vectors[whole].T, fold.writers[whole]
    figures = {
        "mAP": retrieve(scores[whole], writers).mean("mAP"),
        "EER": equal_error_rate(*pair_scores(scores[whole], writers)),
    }
    scores[fold.pages[:, None] == fold.pages[whole]] = -np.inf  # a copy must not find its own original
    for copy in ("pen", "resolution"):
        rows = fold.versions == copy
        figures[f"S-1, other {copy}"] = hits(scores[rows], fold.writers[rows, None] == writers).mean()
    return figures
