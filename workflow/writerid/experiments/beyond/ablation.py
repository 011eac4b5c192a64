"""What each part of the method is worth, on held-out training writers and on the development collections."""

from pathlib import Path

import numpy as np

from writerid.arrays import Array, unit_rows
from writerid.config.beyond import Ablation, Beyond
from writerid.experiments.beyond.corpus import load_corpus
from writerid.experiments.beyond.robustness import hits
from writerid.experiments.beyond.statistics import StoredStatistics
from writerid.experiments.paths import Files, Params
from writerid.experiments.tables import BEYOND_COLUMNS, Record, records
from writerid.files import write_csv
from writerid.methods.default.corpus import COPIES, PAGE, Corpus
from writerid.methods.default.embedding import Embedding
from writerid.methods.default.fitting import fit_embedding, held_out
from writerid.methods.sample import Sample, column
from writerid.metrics.retrieval import retrieve
from writerid.metrics.verification import equal_error_rate, pair_scores

FOLDS = 2  # more would leave too few writers in a fold to confuse


def tabulate_ablation(
    corpus: str, statistics: Files, listings: Files, table: str, beyond: Params, train: str, status: Params, seed: int
) -> None:
    settings, (_, gathered), rows = Beyond(**beyond), load_corpus(corpus), list[Record]()
    gathered = gathered[np.isin(gathered.versions, [PAGE, *COPIES])]
    collections = {Path(file).stem: StoredStatistics.load(file, listings[n]) for n, file in enumerate(statistics)}
    for name, ablation in settings.ablations.items():
        recipe = settings.recipe.with_whitening(ablation.whitening)
        folds = [_measure_fold(ablation, *fold) for fold in held_out(gathered, recipe, FOLDS, seed)]
        figures = {train: {metric: float(np.mean([fold[metric] for fold in folds])) for metric in folds[0]}}
        embedding = fit_embedding(gathered, recipe)
        for dataset, stored in collections.items():
            vectors = _vectors(ablation, stored.documents(embedding))
            figures[dataset] = {"mAP": retrieve(vectors @ vectors.T, stored.document_writers).mean("mAP")}
        for dataset, own in figures.items():
            rows += records(own, dataset=dataset, method=name, title=ablation.title, status=status[dataset])
    write_csv(table, BEYOND_COLUMNS, rows)


def _vectors(ablation: Ablation, samples: list[Sample]) -> Array:
    return column(samples, "vector") if ablation.corrected else unit_rows(column(samples, "vector"))


def _measure_fold(ablation: Ablation, embedding: Embedding, fold: Corpus) -> dict[str, float]:
    vectors, whole = _vectors(ablation, embedding.samples(fold.statistics, fold.letters)), fold.versions == PAGE
    scores, writers = vectors @ vectors[whole].T, fold.writers[whole]
    rate = equal_error_rate(*pair_scores(scores[whole], writers))
    figures = {"mAP": retrieve(scores[whole], writers).mean("mAP"), "EER": rate}
    scores[fold.pages[:, None] == fold.pages[whole]] = -np.inf  # a copy must not find its own original
    for copy in ("pen", "resolution"):
        rows = fold.versions == copy
        figures[f"S-1, other {copy}"] = hits(scores[rows], fold.writers[rows, None] == writers).mean()
    return figures
