"""Fitting a model: the streams, then the embedding, then its calibration on writers that were held out."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np

from writerid.arrays import Array
from writerid.config.beyond import Recipe
from writerid.errors import InputError
from writerid.hand.calibration import FEWEST_LETTERS, Calibration, Trials, fit_calibration
from writerid.hand.corpus import PAGE, STRANGE_SCRIPTS, Corpus, fit_root_sift, fit_streams, gather, sample_descriptors
from writerid.hand.embedding import Embedding
from writerid.hand.excerpts import EXCERPTS
from writerid.hand.model import Model
from writerid.hand.model_file import flatten, rebuild
from writerid.hand.normalisation import count_letters
from writerid.hand.novelty import fit_novelty
from writerid.hand.packed import PackedPage
from writerid.hand.paper import EVERY_POINT, VARIANCE_FLOOR, PaperMethod
from writerid.hand.sample import column, pool
from writerid.hand.streams import View, supervectors
from writerid.hand.whitening import fit_whitening
from writerid.ink.cleaning import find_ink
from writerid.ink.otsu import binarise
from writerid.parallel import thread_map

FEWEST_PAGES, MOST_PAGES = 4, 800
FEWEST_CALIBRATION_WRITERS = 12  # with two pages or more
FOLDS = 4
# What each kind of pair weighs in the calibration: a version of one page against another whole page.
TRIAL_WEIGHTS = {PAGE: 3.0, "pen": 0.5, "resolution": 0.5, **dict.fromkeys(EXCERPTS, 0.5)}
STRANGE_WEIGHT, POOLED_WEIGHT = 0.25, 0.2
POOLED_SIZES = 3 * [(1, 2), (1, 3), (2, 2)]  # pages on each side, drawn at random


def train(
    pages: Sequence[Callable[[], Array]],
    writers: Sequence[str | None],
    population: str,
    threads: int = 1,
    seed: int = 0,
) -> Model:
    """A model by the shipped one's recipe, from functions that read grey pages. Unusable pages are passed over."""

    def prepare(number: int) -> tuple[PackedPage, PackedPage, str | None] | None:
        with suppress(InputError):
            grey = pages[number]()
            ink = find_ink(grey)
            if count_letters(ink.binary) >= FEWEST_LETTERS and not ink.printed:
                return PackedPage(ink.binary), PackedPage(binarise(grey)), writers[number]
        return None

    usable = [page for page in thread_map(prepare, _choose(writers, seed), threads) if page]
    if len(usable) < FEWEST_PAGES:
        raise InputError(f"Training needs at least {FEWEST_PAGES} pages of handwriting, and found {len(usable)}.")
    cleaned, plain, labels = zip(*usable, strict=True)
    shipped = Model.load()
    # Users search the very pages that they trained on. More directions would take each page's own traits out of it.
    rank = min(shipped.recipe.whitening.rank, sum(2 if label else 1 for label in labels) // 8)
    recipe = shipped.recipe.with_whitening({"rank": rank})
    streams = fit_streams(cleaned, recipe, seed, threads)
    corpus = gather(cleaned, labels, streams, seed, threads)
    paper = _fit_paper(plain, shipped, seed, threads)
    return as_saved(Model(recipe, streams, *fit_calibrated(corpus, recipe, seed), paper, population))


def as_saved(model: Model) -> Model:
    """Rounded as in its file, so that saving and loading changes no score."""
    return rebuild(Model, flatten(model))


def fit_embedding(corpus: Corpus, recipe: Recipe) -> Embedding:
    used = corpus[np.isin(corpus.versions, [PAGE, *recipe.whitening.copies])]
    sizes = [stream.components for stream in recipe.streams.values()]
    weights = np.repeat([recipe.whitening.weights[name] for name in recipe.streams], sizes) / np.repeat(sizes, sizes)
    redrawn = np.repeat([stream.redrawn for stream in recipe.streams.values()], sizes)
    vectors = supervectors(used.tallies.sum(axis=1, dtype=np.float32))
    altered = np.flatnonzero(np.isin(used.versions, ["pen", "resolution"]))
    whole = np.flatnonzero(used.versions == PAGE)
    originals = vectors[whole[np.searchsorted(used.pages[whole], used.pages[altered])]]
    vectors[altered] = originals + recipe.whitening.copy_strength * (vectors[altered] - originals)
    whitening = fit_whitening(vectors, used.writers, weights, recipe.whitening)
    counts = corpus.tallies[:, :, redrawn, -1][np.isin(corpus.versions, [PAGE, "pen", "resolution", "size"])]
    return Embedding(whitening, fit_novelty(counts.astype(np.float32)), redrawn)


def held_out(corpus: Corpus, recipe: Recipe, folds: int, seed: int) -> Iterator[tuple[Embedding, Corpus]]:
    """For each fold of writers, an embedding fitted on the others, and the fold."""
    fold_of = np.random.default_rng(seed).permutation(corpus.writers.max() + 1) % folds
    for fold in range(folds):
        inside = fold_of[corpus.writers] == fold
        yield fit_embedding(corpus[~inside], recipe), corpus[inside]


def fit_calibrated(corpus: Corpus, recipe: Recipe, seed: int) -> tuple[Embedding, Calibration]:
    """Without enough labelled writers, the calibration is empty."""
    embedding = fit_embedding(corpus, recipe)
    pages_of_writers = np.bincount(corpus.writers[corpus.labelled & (corpus.versions == PAGE)])
    if (pages_of_writers > 1).sum() < FEWEST_CALIBRATION_WRITERS:
        return embedding, Calibration.none()
    folds = [
        (np.array(fitted.samples(fold.tallies, fold.letters)), fold)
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


def _choose(writers: Sequence[str | None], seed: int) -> list[int]:
    """All the pages, or from a large folder those of random writers, up to eight each."""
    if len(writers) <= MOST_PAGES:
        return list(range(len(writers)))
    groups: dict[str | int, list[int]] = {}
    for number in np.random.default_rng(seed).permutation(len(writers)).tolist():
        groups.setdefault(writers[number] or number, []).append(number)
    each = max(8, MOST_PAGES // len(groups))
    return sorted([number for group in groups.values() for number in group[:each]][:MOST_PAGES])


def _fit_paper(pages: Sequence[PackedPage], shipped: Model, seed: int, threads: int) -> PaperMethod:
    """The paper's UBM on these pages, which are also its Exemplar-SVMs' negatives."""
    stream, count = shipped.paper.stream, 1 + shipped.recipe.descriptors // len(pages)
    describe = partial(sample_descriptors, bin_size=stream.bin_size, blur=stream.blur, window=stream.window)
    blocks = thread_map(
        lambda n: describe(View.of(pages[n](), EVERY_POINT), count, [seed, n]), range(len(pages)), threads
    )
    components, dimensions = stream.background.ubm.means.shape
    background = fit_root_sift(
        np.vstack(list(blocks)), dimensions, components, VARIANCE_FLOOR, shipped.recipe, seed, threads
    )
    paper = replace(shipped.paper, stream=replace(stream, background=background))
    return replace(
        paper, negatives=column(list(thread_map(lambda page: paper.sample(page()), pages, threads)), "vector")
    )
