"""What each part of the method is worth, on writers that were held out."""

from collections.abc import Iterator, Sequence

import numpy as np
from threadpoolctl import threadpool_limits

from writerid.arrays import Array, unit_rows
from writerid.config.beyond import Ablation, Beyond
from writerid.experiments.beyond.corpus import load_material
from writerid.experiments.beyond.holding_out import Unseen, is_unseen
from writerid.experiments.beyond.measuring import unseen_pages
from writerid.experiments.beyond.robustness import hits
from writerid.experiments.paths import Files, Params
from writerid.experiments.tables import BEYOND_COLUMNS, Record, records
from writerid.files import write_csv
from writerid.methods.default.corpus import PAGE, Corpus
from writerid.methods.default.embedding import Embedding
from writerid.methods.default.fitting import fit_embedding
from writerid.methods.sample import Sample, column
from writerid.metrics.retrieval import retrieve
from writerid.metrics.verification import equal_error_rate, pair_scores
from writerid.parallel import thread_map

COPIES = "pen", "resolution"


def tabulate_ablation(
    corpora: Files,
    listings: Files,
    table: str,
    beyond: Params,
    sources: dict[str, Params],
    unseen: Unseen,
    rows: Sequence[Params],
    status: str,
    threads: int,
) -> None:
    """`unseen` includes half of the first source, which is also measured on its altered copies."""
    settings, names = Beyond(**beyond), list(sources)
    material, pages = load_material(corpora, listings, [*sources.values()])
    corpus = material.corpus
    held = np.array([is_unseen(unseen, names[n], page.writer) for n, page in zip(corpus.sources, pages, strict=True)])
    half = corpus[held & (corpus.sources == 0) & np.isin(corpus.versions, [PAGE, *COPIES])]
    collections = [(row, unseen_pages(row, unseen)) for row in rows]

    def figures(ablation: Ablation) -> Iterator[tuple[str, str, dict[str, float]]]:
        fitted = material[~held & ((corpus.sources == 0) | ablation.all_sources)]
        embedding = fit_embedding(fitted, settings.recipe.with_whitening(ablation.whitening))
        yield names[0], status, _with_copies(ablation, embedding, half)
        for row, stored in collections:
            vectors = _vectors(ablation, stored.documents(stored.samples(embedding)))
            yield row["dataset"], row["status"], _accuracy(vectors @ vectors.T, stored.document_writers)

    found: list[Record] = []
    with threadpool_limits(1):
        measured = thread_map(lambda ablation: list(figures(ablation)), settings.ablations.values(), threads)
        for (name, ablation), own in zip(settings.ablations.items(), measured, strict=True):
            for dataset, state, values in own:
                found += records(values, dataset=dataset, method=name, title=ablation.title, status=state)
    write_csv(table, BEYOND_COLUMNS, found)


def _vectors(ablation: Ablation, samples: list[Sample]) -> Array:
    return column(samples, "vector") if ablation.corrected else unit_rows(column(samples, "vector"))


def _accuracy(scores: Array, writers: Array) -> dict[str, float]:
    return {"mAP": retrieve(scores, writers).mean("mAP"), "EER": equal_error_rate(*pair_scores(scores, writers))}


def _with_copies(ablation: Ablation, embedding: Embedding, held: Corpus) -> dict[str, float]:
    vectors, whole = _vectors(ablation, embedding.samples(held.statistics, held.letters)), held.versions == PAGE
    scores, writers = vectors @ vectors[whole].T, held.writers[whole]
    figures = _accuracy(scores[whole], writers)
    scores[held.pages[:, None] == held.pages[whole]] = -np.inf  # a copy must not find its own original
    for copy in COPIES:
        rows = held.versions == copy
        figures[f"S-1, other {copy}"] = hits(scores[rows], held.writers[rows, None] == writers).mean()
    return figures
