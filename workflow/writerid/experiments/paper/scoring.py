"""From a data set's stored statistics or vectors to its scores."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from writerid.arrays import Array, load_arrays
from writerid.background.gmm import Gmm, Statistics
from writerid.encoding.encodings import encode
from writerid.experiments.paths import Files, Params
from writerid.experiments.plugins import load_plugin
from writerid.experiments.scored import export, listed, writers_of
from writerid.files import read_csv, write_csv
from writerid.scoring.cosine import cosine_scores
from writerid.scoring.rerank import alphabet_bonus, rerank

PAGES_AT_ONCE = 16  # keeps the temporary arrays in the processor's cache
WITHOUT_NEGATIVES: dict[str, Callable[..., Array]] = {
    "cosine": lambda vectors, bonus: cosine_scores(vectors),
    "dot": lambda vectors, bonus: vectors @ vectors.T + bonus,
    "rerank": lambda vectors, bonus: rerank(vectors @ vectors.T, bonus),
}


def page_names(chunks: Files) -> Array:
    return np.concatenate([load_arrays(chunk, "pages")[""] for chunk in chunks])


def encoder_of(encoding: Params) -> Callable[[Gmm, Any], Array]:
    function = load_plugin(encoding["plugin"]) if encoding["plugin"] else encoding["encoding"]
    return partial(encode, encoding=function, normalisation=encoding["normalisation"], relevance=encoding["relevance"])


def encode_chunks(chunks: Files, background: str, encoding: Params) -> Array:
    """A row for each page. A chunk holds its statistics under the name of the background's file, or its vectors."""
    if not background:
        return np.vstack([load_arrays(chunk, "encodings")[""] for chunk in chunks])
    ubm = Gmm(**load_arrays(background, "ubm/"))
    vectors = []
    for chunk in chunks:
        statistics = Statistics(**load_arrays(chunk, f"{Path(background).stem}/"))
        for start in range(0, len(statistics.counts), PAGES_AT_ONCE):
            vectors.append(encoder_of(encoding)(ubm, statistics[start : start + PAGES_AT_ONCE]))
    return np.vstack(vectors)


def export_encodings(statistics: Files, background: str, encodings: str, encoding: Params) -> None:
    export(encodings, page_names(statistics), encodings=encode_chunks(statistics, background, encoding))


def validate(
    statistics: Files,
    listing: str,
    held_out: Files,
    background: str,
    validation: str,
    method: Params,
    complexities: list[float],
    threads: int,
) -> None:
    """The mAP of each C: on `held_out`, a validation set's listing and statistics, or else on splits of the writers."""
    from writerid.scoring.scorers import quarter_splits, validate_complexity

    def labelled(listing: str, *chunks: str) -> tuple[Array, Array]:
        return encode_chunks(chunks, background, method["encoding"]), writers_of(listed(page_names(chunks), listing))

    vectors, writers = labelled(listing, *statistics)
    splits = [(vectors, *labelled(*held_out))] if held_out else quarter_splits(vectors, writers, method["seed"])
    mean_aps = validate_complexity(method["scorer"], splits, complexities, threads)
    write_csv(validation, ["C", "mAP"], [{"C": complexity, "mAP": ap} for complexity, ap in mean_aps.items()])


def score_pages(
    statistics: Files, negatives: Files, validation: Files, background: str, scores: str, method: Params, threads: int
) -> None:
    scorer, encoding = method["scorer"], method["encoding"]
    vectors = encode_chunks(statistics, background, encoding)
    if scorer in WITHOUT_NEGATIVES:
        bonus = method["bonus"] and alphabet_bonus(load_arrays(statistics[0], "populations")[""], method["bonus"])
        score = partial(WITHOUT_NEGATIVES[scorer], bonus=bonus)
    else:
        from writerid.scoring import scorers  # spares the cosine jobs numba's import

        drawn = scorers.draw_negatives(encode_chunks(negatives, background, encoding), method["count"], method["seed"])
        complexity = scorers.best_complexity({float(row["C"]): float(row["mAP"]) for row in read_csv(validation[0])})
        score = partial(scorers.exemplar_scores, scorer, negatives=drawn, complexity=complexity, threads=threads)
        score(vectors[:1])  # so that loading the kernel isn't timed
    start = time.perf_counter()
    matrix = score(vectors)
    export(scores, seconds=time.perf_counter() - start, pages=page_names(statistics), scores=matrix)
