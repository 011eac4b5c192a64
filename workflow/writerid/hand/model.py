"""A fitted model: it turns pages into samples, and pairs of samples into scores and likelihood ratios."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from writerid.arrays import Array, load_arrays, save_arrays
from writerid.config.beyond import Recipe
from writerid.errors import InputError
from writerid.files import PathLike
from writerid.hand.calibration import REASONS, SAME_SCAN, Calibration, Evidence
from writerid.hand.embedding import Embedding
from writerid.hand.layout import layout
from writerid.hand.model_file import FORMAT, flatten, rebuild
from writerid.hand.normalisation import normalise
from writerid.hand.paper import PaperMethod
from writerid.hand.sample import Sample, first_copies, pool, scores
from writerid.hand.streams import Stream, View, tally_halves
from writerid.ink.cleaning import Ink, find_ink
from writerid.ink.otsu import binarise

SHIPPED = Path(__file__).parents[1] / "models" / "default.npz"
METHODS = ("default", "paper")


@dataclass(frozen=True)
class ScanInk(Ink):
    layout: Array
    """Of the scan itself: cleaning can come out differently for two copies of a poor scan."""


@dataclass(frozen=True)
class Model:
    recipe: Recipe
    streams: list[Stream]
    embedding: Embedding
    calibration: Calibration
    paper: PaperMethod
    population: str
    """Whose writing the likelihood ratios were calibrated on."""
    method: str = field(default="default", metadata={"saved": False})

    def __post_init__(self) -> None:
        shapes = [stream.background.ubm.means.shape for stream in self.streams]
        if self.embedding.whitening.mean.shape != (sum(count for count, _ in shapes), self.recipe.dimensions):
            raise ValueError("The whitening doesn't fit the streams")

    @staticmethod
    def load(path: PathLike | None = None, method: str = "default") -> "Model":
        """The shipped model, unless a file is named."""
        if method not in METHODS:
            raise InputError(f"There is no method {method}. Choose from {', '.join(METHODS)}.")
        try:
            arrays = load_arrays(path or SHIPPED)
            if (found := arrays["format"].item()) != FORMAT:
                raise InputError(
                    f"{path} is a model of format {found}, and this writerid reads {FORMAT}. Train it again."
                )
            model: Model = rebuild(Model, arrays)
        except (KeyError, TypeError, ValueError) as error:
            raise InputError(f"{path} is not a writerid model. Give the file that `writerid train` wrote.") from error
        return model.using(method)

    def using(self, method: str) -> "Model":
        return self if method == self.method else replace(self, method=method, calibration=Calibration.none())

    def save(self, path: PathLike) -> None:
        save_arrays(path, format=FORMAT, **flatten(self))

    @cached_property
    def fingerprint(self) -> str:
        digest = hashlib.sha256(self.method.encode())
        for array in flatten(self).values():
            digest.update(array.tobytes())
        return digest.hexdigest()[:16]

    @property
    def version(self) -> str:
        return f"{self.method} {FORMAT}-{self.fingerprint[:8]}"

    @property
    def has_negatives(self) -> bool:
        return self.method == "paper" and len(self.paper.negatives) > 0

    def find_ink(self, grey: Array) -> ScanInk:
        ink = Ink(binarise(grey), np.eye(2, 3), 1.0, False) if self.method == "paper" else find_ink(grey)
        return ScanInk(**vars(ink), layout=layout(grey))

    def encode(self, ink: ScanInk) -> Sample:
        """Raises InputError if the page is blank."""
        if self.method == "paper":
            return replace(self.paper.sample(ink.binary), layout=ink.layout)
        writing = normalise(ink.binary)
        [sample] = self.embedding.samples(tally_halves(self.streams, writing)[None], np.array([writing.letters]))
        return replace(sample, printed=bool(ink.printed), layout=ink.layout)

    def scores(self, a: Sequence[Sample], b: Sequence[Sample]) -> Array:
        """Shape (A, B). Higher is closer."""
        return self.paper.exemplar_scores(a, b) if self.has_negatives else scores(a, b)

    def evidence(self, a: Sequence[Sample], b: Sequence[Sample]) -> Evidence:
        evidence = self.calibration.evidence(a, b)
        return replace(evidence, scores=self.scores(a, b)) if self.has_negatives else evidence

    def compare(self, a: Sequence[Sample], b: Sequence[Sample]) -> tuple[float, float, str]:
        """The score, the log10 LR and any reason to distrust it, for two sets of pages.

        A scan that is on both sides is left to the side that has nothing else, or to `a`.
        """
        first_a, first_b = np.split(first_copies([*a, *b]), [len(a)])
        only_a, only_b = np.flatnonzero(~np.isin(first_a, first_b)), np.flatnonzero(~np.isin(first_b, first_a))
        if len(only_b):
            b = [b[index] for index in only_b.tolist()]
        elif len(only_a):
            a = [a[index] for index in only_a.tolist()]
        evidence = self.evidence([pool(a)], [pool(b)])
        if not len(only_a) and not len(only_b):
            return evidence.scores.item(), 0.0, REASONS[SAME_SCAN]
        return evidence.scores.item(), evidence.log10_lr.item(), evidence.reason(0, 0)

    def contributions(self, ink: Ink, others: Sequence[Sample], at_most: int = 1500) -> tuple[Array, Array]:
        """Points on the ink (N, 2), and how much each raises the page's score with each of `others` (M, N)."""
        if self.method == "paper":
            view = View.of(ink.binary, at_most)
            return view.points.astype(np.float32), self.paper.stream.shares(view, self.paper.directions(others))
        writing = normalise(ink.binary)
        view = View.of(writing.redrawn, at_most)
        directions = np.array([self.embedding.whitening.transposed(other.vector) for other in others])
        ends = np.cumsum([len(stream.background.ubm.weights) for stream in self.streams])
        parts = zip(self.streams, np.split(directions, ends[:-1], axis=1), strict=True)
        weights = np.sum([stream.shares(view, part) for stream, part in parts if stream.redrawn], axis=0)
        return ((view.points + 0.5) / writing.zoom - 0.5).astype(np.float32), weights
