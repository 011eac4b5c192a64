"""The paper's method on one page at a time. The paper's rules run these same stages over whole data sets."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from writerid.arrays import Array
from writerid.background.background import Background, fit_background, page_statistics
from writerid.background.gmm import Statistics
from writerid.config.experiments import PaperRecipe
from writerid.encoding.encodings import encode
from writerid.errors import InputError
from writerid.features.descriptors import Extractor, sample_evenly
from writerid.ink.cleaning import Ink
from writerid.ink.otsu import binarise
from writerid.methods.calibration import Calibration
from writerid.methods.contours import Contours
from writerid.methods.method import Method, Origin
from writerid.methods.packed import ReadPage
from writerid.methods.sample import Sample, at_unit_signal, column, dot_scores
from writerid.parallel import thread_map
from writerid.scoring import scorers

POINTS_OF_A_LETTER = 120  # on its contours at 300 dpi, which the paper's method takes for granted
NO_NEGATIVES = np.zeros((0, 0), np.float32)


@dataclass
class PaperMethod(Method):
    recipe: PaperRecipe
    background: Background
    negatives: Array  # (pages, dimensions), for the exemplars. Without any, the score is the cosine.
    origin: Origin

    name, rates_hands, calibration = "paper", False, Calibration.none()

    @cached_property
    def extractor(self) -> Extractor:
        return Extractor(**self.recipe.points.model_dump())

    def find_ink(self, grey: Array, within: Array | None = None) -> Ink:
        binary = binarise(grey)
        return Ink(binary if within is None else np.where(within, binary, np.uint8(255)), np.eye(2, 3), 1.0, False)

    def sample(self, ink: Ink) -> Sample:
        points = self.extractor.points(ink.binary)
        if (letters := len(points) / POINTS_OF_A_LETTER) < 1:
            raise InputError("blank: no writing was found")
        halves = (self.extractor.describe(ink.binary, half.points) for half in Contours(ink.binary, points).halves())
        first, second = (page_statistics(descriptors, [self.background])[0] for descriptors in halves)
        whole, one, other = self._vectors(Statistics.stack([first + second, first, second]))
        return Sample(whole, float(np.square(one - other).sum() / 4), letters)

    @property
    def is_linear(self) -> bool:
        return not len(self.negatives)

    def scores(self, a: Sequence[Sample], b: Sequence[Sample]) -> Array:
        if self.is_linear:
            return dot_scores(a, b)
        assert self.recipe.complexity
        exemplars, others = column(a, "vector"), column(b, "vector")
        return scorers.exemplar_scores(self.recipe.scorer, exemplars, self.negatives, self.recipe.complexity, 1, others)

    def hands(self, samples: Sequence[Sample]) -> Array:
        return at_unit_signal(self._departures(samples), column(samples, "noise"))

    def arrays(self) -> dict[str, Any]:
        negatives = self.negatives.astype(np.float16)
        return {"recipe": self.recipe.model_dump_json(), "negatives": negatives, **self.background.arrays()}

    @classmethod
    def of(cls, arrays: Mapping[str, Array], origin: Origin) -> Self:
        recipe = PaperRecipe.model_validate_json(arrays["recipe"].item())
        return cls(recipe, Background.of(arrays), arrays["negatives"].astype(np.float32), origin)

    def _vectors(self, statistics: Statistics) -> Array:
        return encode(self.background.ubm, statistics, **self.recipe.of_encoding())

    def _departures(self, samples: Sequence[Sample]) -> Array:
        """From the UBM's own supervector, which all lie close to."""
        ubm = self.background.ubm
        nothing = Statistics(np.zeros_like(ubm.weights), np.zeros_like(ubm.means), np.zeros_like(ubm.means))
        return column(samples, "vector") - self._vectors(nothing)


def fit_paper(
    pages: Sequence[ReadPage], writers: Array, recipe: PaperRecipe, origin: Origin, seed: int, threads: int
) -> PaperMethod:
    """From functions that give binary pages, which also become the negatives. Too few writers leave C as it was."""
    extractor, count = Extractor(**recipe.points.model_dump()), recipe.descriptors
    sample = np.vstack(sample_evenly(lambda page, *rest: extractor.sample(page(), *rest), pages, count, seed, threads))
    settings: dict[str, Any] = recipe.of_background() | {"iterations": recipe.iterations, "seed": seed}
    background = fit_background(sample, **settings, threads=threads)
    statistics = thread_map(lambda page: page_statistics(extractor.blocks(page()), [background])[0], pages, threads)
    vectors = encode(background.ubm, Statistics.stack(list(statistics)), **recipe.of_encoding())
    if not recipe.complexity or (np.bincount(writers) > 1).sum() >= scorers.QUARTERS:
        splits = scorers.quarter_splits(vectors, writers, seed)
        mean_aps = scorers.validate_complexity(recipe.scorer, splits, recipe.complexities, threads)
        recipe = recipe.model_copy(update={"complexity": scorers.best_complexity(mean_aps, recipe.complexity)})
    return PaperMethod(recipe, background, vectors, origin)
