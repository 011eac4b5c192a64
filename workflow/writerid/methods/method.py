"""What every method offers. The commands, the store and the reports know a method by nothing else."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, Protocol, Self

import numpy as np

from writerid.arrays import Array
from writerid.ink.cleaning import Ink
from writerid.methods.calibration import Calibration, Evidence
from writerid.methods.doubts import REASONS, SAME_SCAN
from writerid.methods.landmarks import find_landmarks
from writerid.methods.passages import Division
from writerid.methods.sample import Sample, column, dot_scores, pool, same_scan
from writerid.methods.versions import ENCODER_VERSION


@dataclass(frozen=True)
class Origin:
    """How a model was fitted."""

    population: str  # whose writing the likelihood ratios were calibrated on
    encoder: int = ENCODER_VERSION
    fingerprint: str = ""  # as it was before a migration, since stores and users' records go by it

    @property
    def is_earlier(self) -> bool:
        return self.encoder < ENCODER_VERSION


@dataclass(frozen=True)
class Comparison:
    score: float
    log10_lr: float
    doubt: str  # why there is no ratio, if there is none
    population: str


def fingerprint_of(name: str, arrays: Mapping[str, Any]) -> str:
    digest = hashlib.sha256(name.encode())
    for _, array in sorted(arrays.items()):
        digest.update(np.asarray(array).tobytes())
    return digest.hexdigest()[:16]


def _marked(sample: Sample, ink: Ink) -> Sample:
    return replace(sample, printed=bool(ink.printed), landmarks=find_landmarks(ink.binary))


class Method(Protocol):
    """A fitted method. One that inherits from this writes the first four functions, and gets the rest."""

    name: ClassVar[str]
    rates_hands: ClassVar[bool]  # one hand scores near 1 and two near 0, which adapting relies on
    origin: Origin
    calibration: Calibration

    def find_ink(self, grey: Array, within: Array | None = None) -> Ink:
        """`within` is a boolean mask of the page's size, such as a layout's lines. Ink outside it is left out."""

    def sample(self, ink: Ink) -> Sample:
        """Raises InputError if the page is blank."""

    def arrays(self) -> dict[str, Any]:
        """The parameters, under their names in a model file."""

    @classmethod
    def of(cls, arrays: Mapping[str, Array], origin: Origin) -> Self: ...

    @property
    def is_linear(self) -> bool:
        """Whether scores are the dot products of the samples' vectors."""
        return True

    def scores(self, a: Sequence[Sample], b: Sequence[Sample]) -> Array:
        """Shape (A, B). Higher is closer."""
        return dot_scores(a, b)

    def hands(self, samples: Sequence[Sample]) -> Array:
        """Vectors to group by, whose noise-free part has length 1."""
        return column(samples, "vector")

    def divide(self, ink: Ink) -> tuple[Sample, Division]:
        """The whole page's sample, and its hands."""
        return (whole := self.sample(ink)), Division.of_one_hand(ink, whole)

    def encode(self, grey: Array, within: Array | None = None) -> tuple[Sample, Ink]:
        ink = self.find_ink(grey, within)
        return _marked(self.sample(ink), ink), ink

    def encode_hands(self, grey: Array, within: Array | None = None) -> tuple[Sample, Ink, Division]:
        ink = self.find_ink(grey, within)
        whole, division = self.divide(ink)
        return _marked(whole, ink), ink, division

    def evidence(self, a: Sequence[Sample], b: Sequence[Sample]) -> Evidence:
        evidence = self.calibration.evidence(a, b)
        return evidence if self.is_linear else replace(evidence, scores=self.scores(a, b))

    def compare(self, a: Sequence[Sample], b: Sequence[Sample]) -> Comparison:
        """For two sets of pages. Writing that is on both sides is left to the side that has nothing else, or to `a`."""
        shared = same_scan(a, b, dot_scores(a, b))
        only_a, only_b = np.flatnonzero(~shared.any(axis=1)), np.flatnonzero(~shared.any(axis=0))
        if len(only_b):
            b = [b[index] for index in only_b.tolist()]
        elif len(only_a):
            a = [a[index] for index in only_a.tolist()]
        one, other = pool(a), pool(b)
        evidence, apart = self.evidence([one], [other]), bool(len(only_a) or len(only_b))
        doubt = evidence.reason(0, 0) if apart else REASONS[SAME_SCAN]
        population = self.origin.population if doubt else self.reference(one, other)
        return Comparison(evidence.scores.item(), 0.0 if doubt else evidence.log10_lr.item(), doubt, population)

    def reference(self, a: Sample, b: Sample) -> str:
        """The writers that this pair's ratio is against."""
        return self.origin.population

    @cached_property
    def fingerprint(self) -> str:
        return self.origin.fingerprint or fingerprint_of(self.name, self.arrays())

    @property
    def version(self) -> str:
        return f"{self.name} {self.origin.encoder}-{self.fingerprint[:8]}"
