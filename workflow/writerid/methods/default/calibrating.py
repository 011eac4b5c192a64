"""Calibrating the embedding on writers, and whole collections, that were held out of it."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from writerid.arrays import Array
from writerid.config.beyond import DefaultRecipe
from writerid.methods.calibration import Calibration
from writerid.methods.default.copies import CONDITIONS
from writerid.methods.default.corpus import PAGE, PART, PASSAGE, Corpus
from writerid.methods.default.embedding import Embedding
from writerid.methods.default.fitting import Material, fit_embedding
from writerid.methods.pairs import ALIKE, BRIDGED, UNBRIDGED
from writerid.methods.sample import Sample, pool
from writerid.methods.trials import Trials, drawn_pairs, fit_calibration
from writerid.parallel import thread_map

FEWEST_CALIBRATION_WRITERS = 12  # with two pages or more
FOLDS = 4
# The versions on the two sides of each kind of pair, and what it weighs. Pairs of whole pages come first.
KINDS: list[tuple[list[str], list[str], float]] = [
    ([PAGE], [PAGE], 6.0),
    (["pen", "resolution"], [PAGE], 1.0),
    (list(CONDITIONS), [PAGE], 1.0),
    (["two-lines", "line"], [PAGE], 1.0),
    (["word"], [PAGE], 0.3),
    ([PART], [PART], 2.0),
    *(([version], [version], 0.5) for version in (PASSAGE, "two-lines", "line")),
    *(([condition], [condition], 0.4) for condition in CONDITIONS),
]
POOLED_SIZES, POOLED_WEIGHT = [(1, 2), (1, 3), (2, 2)], 0.5  # pages on each side, drawn at random
PARTS_WEIGHT = 6.0  # of pages that are pooled from their parts


def folds_of(material: Material, count: int, seed: int) -> Array:
    """Each row's fold. A source that is held out whole lies in one."""
    corpus, whole = material.corpus, np.array([source.held_out == "whole" for source in material.sources])
    by_writer = np.random.default_rng(seed).permutation(corpus.writers.max() + 1)[corpus.writers]
    return np.where(whole[corpus.sources], (whole.cumsum() - 1)[corpus.sources], by_writer) % count


def fit_calibrated(
    material: Material, recipe: DefaultRecipe, seed: int, threads: int
) -> tuple[Embedding, Calibration, dict[str, float]]:
    """With the held-out error rates. Without enough labelled writers, they and the calibration are empty."""
    corpus, fold_of = material.corpus, folds_of(material, FOLDS, seed)
    if (
        np.bincount(corpus.writers[corpus.labelled & (corpus.versions == PAGE)]) > 1
    ).sum() < FEWEST_CALIBRATION_WRITERS:
        return fit_embedding(material, recipe), Calibration.none(len(material.populations)), {}
    tried = corpus.labelled & np.isin(corpus.versions, [version for side, *_ in KINDS for version in side])

    def without(fold: int) -> tuple[Embedding, list[Sample], Corpus]:
        fitted, held = fit_embedding(material[fold_of != fold], recipe), corpus[tried & (fold_of == fold)]
        return fitted, fitted.samples(held.statistics, held.letters) if len(held.pages) else [], held

    (embedding, *_), *folds = thread_map(without, [FOLDS, *range(FOLDS)], threads)
    usual = np.median(
        [s.novelty for _, samples, held in folds for s in np.array(samples)[held.versions == PAGE]]
    ).item()
    alphabets, pages, others, writer_pairs = _alphabets(material), list[Trials](), list[Trials](), 0
    for fold, (_, samples, held) in enumerate(folds):
        scaled = np.array([replace(each, novelty=each.novelty / usual) for each in samples])
        for source in np.unique(held.sources).tolist():
            own, share = held.sources == source, material.sources[source].in_calibration
            for kind, weight, sides in _kinds(scaled[own], held[own], np.random.default_rng(seed)):
                trials = Trials(*drawn_pairs(*sides, alphabets, weight), share * weight, (source, kind), fold)
                (others if kind else pages).append(trials)
            writer_pairs += (count := len(set(held.writers[own]))) * (count - 1) // 2
    calibration, rates = fit_calibration(pages, others, writer_pairs, recipe.caution)
    return replace(embedding, novelty=embedding.novelty.scaled(usual)), calibration, rates


def _alphabets(material: Material) -> Array:
    """Two alphabets can be compared only if some writer has both."""
    corpus, names = material.corpus, np.array([population.alphabet for population in material.populations])
    has = np.zeros((corpus.writers.max() + 1, len(names)), bool)
    has[corpus.writers, corpus.populations] = True
    alike, share_writers = names[:, None] == names, has.T @ has
    return np.select([alike, share_writers, alike @ share_writers @ alike], [ALIKE, BRIDGED, ALIKE], UNBRIDGED)


def _kinds(
    samples: Array, held: Corpus, random: np.random.Generator
) -> Iterator[tuple[int, float, tuple[list[Sample], list[Sample], Array, Array]]]:
    """Both sides' samples, which pairs have one writer, and which are allowed: none has one page on both sides."""
    for kind, (one, other, weight) in enumerate(KINDS):
        a, b = np.isin(held.versions, one), np.isin(held.versions, other)
        if a.any() and b.any():
            allowed = (np.less if one == other else np.not_equal)(held.pages[a, None], held.pages[b])
            yield kind, weight, (list(samples[a]), list(samples[b]), held.writers[a, None] == held.writers[b], allowed)

    if (parts := held.versions == PART).any():
        numbers, firsts = np.unique(held.pages[parts], return_index=True)
        wholes, theirs = [pool(list(samples[parts & (held.pages == n)])) for n in numbers], held.writers[parts][firsts]
        yield len(KINDS), PARTS_WEIGHT, (wholes, wholes, theirs[:, None] == theirs, numbers[:, None] < numbers)

    pages, writers = samples[held.versions == PAGE], held.writers[held.versions == PAGE]
    for kind, (left, right) in enumerate(POOLED_SIZES, len(KINDS) + 1):
        hands = [random.permutation(pages[writers == writer]).tolist() for writer in np.unique(writers)]
        if len(hands := [hand for hand in hands if len(hand) >= left + right]) > 1:
            lefts, rights = [pool(hand[:left]) for hand in hands], [pool(hand[-right:]) for hand in hands]
            yield kind, POOLED_WEIGHT, (lefts, rights, np.eye(len(hands), dtype=bool), np.array(True))
