"""Fitting the embedding on a corpus, and calibrating it on writers that were held out."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from writerid.arrays import Array
from writerid.config.beyond import DefaultRecipe
from writerid.methods.calibration import Calibration
from writerid.methods.default.corpus import PAGE, STRANGE_SCRIPTS, Corpus
from writerid.methods.default.embedding import Embedding
from writerid.methods.default.excerpts import EXCERPTS
from writerid.methods.default.novelty import fit_novelty
from writerid.methods.default.streams import supervectors
from writerid.methods.default.whitening import fit_whitening
from writerid.methods.sample import pool
from writerid.methods.trials import Trials, fit_calibration

FEWEST_CALIBRATION_WRITERS = 12  # with two pages or more
FOLDS = 4
# What each kind of pair weighs in the calibration: a version of one page against another whole page.
TRIAL_WEIGHTS = {PAGE: 3.0, "pen": 0.5, "resolution": 0.5, **dict.fromkeys(EXCERPTS, 0.5)}
STRANGE_WEIGHT, POOLED_WEIGHT = 0.25, 0.2
POOLED_SIZES = 3 * [(1, 2), (1, 3), (2, 2)]  # pages on each side, drawn at random


def fit_embedding(corpus: Corpus, recipe: DefaultRecipe) -> Embedding:
    used = corpus[np.isin(corpus.versions, [PAGE, *recipe.whitening.copies])]
    sizes = [stream.components for stream in recipe.streams.values()]
    weights = np.repeat([recipe.whitening.weights[name] for name in recipe.streams], sizes) / np.repeat(sizes, sizes)
    redrawn = np.repeat([stream.redrawn for stream in recipe.streams.values()], sizes)
    vectors = supervectors(used.statistics.sum(axis=1, dtype=np.float32))
    altered = np.flatnonzero(np.isin(used.versions, ["pen", "resolution"]))
    whole = np.flatnonzero(used.versions == PAGE)
    originals = vectors[whole[np.searchsorted(used.pages[whole], used.pages[altered])]]
    vectors[altered] = originals + recipe.whitening.copy_strength * (vectors[altered] - originals)
    whitening = fit_whitening(vectors, used.writers, weights, recipe.whitening)
    counts = corpus.statistics[:, :, redrawn, -1][np.isin(corpus.versions, [PAGE, "pen", "resolution", "size"])]
    return Embedding(whitening, fit_novelty(counts.astype(np.float32)), redrawn)


def held_out(corpus: Corpus, recipe: DefaultRecipe, folds: int, seed: int) -> Iterator[tuple[Embedding, Corpus]]:
    """For each fold of writers, an embedding fitted on the others, and the fold."""
    fold_of = np.random.default_rng(seed).permutation(corpus.writers.max() + 1) % folds
    for fold in range(folds):
        inside = fold_of[corpus.writers] == fold
        yield fit_embedding(corpus[~inside], recipe), corpus[inside]


def fit_calibrated(corpus: Corpus, recipe: DefaultRecipe, seed: int) -> tuple[Embedding, Calibration]:
    """Without enough labelled writers, the calibration is empty."""
    embedding = fit_embedding(corpus, recipe)
    pages_of_writers = np.bincount(corpus.writers[corpus.labelled & (corpus.versions == PAGE)])
    if (pages_of_writers > 1).sum() < FEWEST_CALIBRATION_WRITERS:
        return embedding, Calibration.none()
    folds = [
        (np.array(fitted.samples(fold.statistics, fold.letters)), fold)
        for fitted, whole in held_out(corpus, recipe, FOLDS, seed)
        if len((fold := whole[whole.labelled]).letters)
    ]
    usual = float(np.median([each.novelty for samples, fold in folds for each in samples[fold.versions == PAGE]]))
    pages, others, writer_pairs = [], [], 0
    for samples, fold in folds:
        scaled = np.array([replace(each, novelty=each.novelty / usual) for each in samples])
        first, *rest = _trials(scaled, fold, np.random.default_rng(seed))
        pages.append(first)
        others += rest
        writer_pairs += (count := len(set(fold.writers))) * (count - 1) // 2
    return replace(embedding, novelty=embedding.novelty.scaled(usual)), fit_calibration(pages, others, writer_pairs)


def _trials(samples: Array, fold: Corpus, random: np.random.Generator) -> Iterator[Trials]:
    """The pairs of whole pages come first. No pair has one page on both sides."""

    def between(one: str, other: str, weight: float) -> Iterator[Trials]:
        a, b = fold.versions == one, fold.versions == other
        if a.any() and b.any():
            same, apart = fold.writers[a, None] == fold.writers[b], fold.pages[a, None] != fold.pages[b]
            yield Trials.of(list(samples[a]), list(samples[b]), same, apart, weight)

    for version, weight in TRIAL_WEIGHTS.items():
        yield from between(version, PAGE, weight)
    for version in (*EXCERPTS, *STRANGE_SCRIPTS):
        yield from between(version, version, STRANGE_WEIGHT)

    pages, writers = samples[fold.versions == PAGE], fold.writers[fold.versions == PAGE]
    for left, right in POOLED_SIZES:
        hands = [random.permutation(pages[writers == writer]).tolist() for writer in np.unique(writers)]
        if hands := [hand for hand in hands if len(hand) >= left + right]:
            a, b = [pool(hand[:left]) for hand in hands], [pool(hand[-right:]) for hand in hands]
            yield Trials.of(a, b, np.eye(len(hands), dtype=bool), np.array(True), POOLED_WEIGHT)
