"""The choices behind `best`, cross-validated on its training set with both writers and texts held out."""

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from writerid.arrays import Array
from writerid.config.beyond import Beyond
from writerid.experiments.beyond.corpus import load_material
from writerid.experiments.paths import Files, Params
from writerid.experiments.tables import BEYOND_COLUMNS, Record, records
from writerid.files import write_csv
from writerid.methods.default.corpus import PAGE
from writerid.methods.default.fitting import Material, fit_embedding
from writerid.methods.sample import column
from writerid.metrics.retrieval import retrieve
from writerid.metrics.verification import equal_error_rate, pair_scores
from writerid.scoring.rerank import alphabet_bonus, rerank

KEPT_WHEN_UNEVEN = 0.65  # of the pages, so that writers have different numbers of them

Fold = tuple[Array, Array, Array, Array]  # the held-out pages' vectors, alphabets and writers; which texts are new
Scorer = Callable[[Array, Array], Array]


def tabulate_tuning(
    corpora: Files, listings: Files, table: str, beyond: Params, sources: Sequence[Params], bonuses: Params, seed: int
) -> None:
    settings, (material, _) = Beyond(**beyond), load_material(corpora, listings, sources)

    def plain(bonus: float) -> Scorer:
        return lambda vectors, alphabets: vectors @ vectors.T + alphabet_bonus(alphabets, bonus)

    def reranked(vectors: Array, alphabets: Array) -> Array:
        return rerank(vectors @ vectors.T, alphabet_bonus(alphabets, bonuses["best+rerank"]))

    with threadpool_limits(1):
        ours, scorer = list(_folds(material, settings, {})), plain(bonuses["best"])
        rows = {"best": _figures(ours, scorer, seed), "best+rerank": _figures(ours, reranked, seed)}
        rows |= {f"A bonus of {each}": _figures(ours, plain(each), seed) for each in (0, 0.1, 0.4)}
        for title, changes in settings.best_rivals.items():
            rows[title] = _figures(list(_folds(material, settings, changes)), scorer, seed)
    found: list[Record] = []
    for title, figures in rows.items():
        found += records(figures, dataset=Path(listings[0]).stem, method="best", title=title, status="run")
    write_csv(table, BEYOND_COLUMNS, found)


def _folds(material: Material, settings: Beyond, changes: Params) -> Iterator[Fold]:
    """Each is fitted on half of the writers, and on every other one of their pages."""
    corpus, recipe = material.corpus, settings.recipe.with_whitening({**settings.best, **changes})
    texts = corpus.pages - corpus.pages[np.unique(corpus.writers, return_index=True)[1]][corpus.writers]
    for writers, text in product(range(2), repeat=2):
        held_out, new = corpus.writers % 2 == writers, texts % 2 == text
        embedding, rows = fit_embedding(material[~held_out & ~new], recipe), held_out & (corpus.versions == PAGE)
        samples = embedding.samples(corpus.statistics[rows], corpus.letters[rows])
        yield column(samples, "vector"), column(samples, "populations"), corpus.writers[rows], new[rows]


def _figures(folds: Sequence[Fold], scorer: Scorer, seed: int) -> dict[str, float]:
    random, figures = np.random.default_rng(seed), []
    for vectors, alphabets, writers, new in folds:
        scores, kept = scorer(vectors, alphabets), random.random(len(writers)) < KEPT_WHEN_UNEVEN
        searches = (scores, writers), (scores[new][:, new], writers[new])
        uneven = scorer(vectors[kept], alphabets[kept]), writers[kept]
        precisions = [retrieve(*each).mean("mAP") for each in (*searches, uneven)]
        figures.append([*precisions, equal_error_rate(*pair_scores(scores, writers))])
    return dict(zip(("mAP", "mAP, new texts", "mAP, uneven", "EER"), np.mean(figures, axis=0), strict=True))
