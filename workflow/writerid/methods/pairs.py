"""What decides the meaning of a pair's score: the amount of writing, how typical it is, and the scans' conditions."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import numpy as np

from writerid.arrays import Array
from writerid.methods.sample import TRAITS, Sample, column

HALF_WEIGHT_LETTERS = 100.0
MOST_NOISE = 20.0
# How two populations stand to each other: in one alphabet, in two with writers in common, or in two never compared.
ALIKE, BRIDGED, UNBRIDGED = range(3)
# Different hands' scores thin out fast above this, so the ratio climbs more steeply from here.
HIGH_SCORE = 0.65
# The conditions that also change the slope, and its rise. With all of them doing so, new collections fared worse.
SLOPED, BENT = ("amount", "more", "pooled", "both poor", "noise", "undamped"), ("amount", "noise", "both poor")


@dataclass(frozen=True)
class Profiles:
    """Samples without their vectors, as columns."""

    letters: Array
    pages: Array
    noise: Array
    novelty: Array
    traits: Array
    populations: Array

    @staticmethod
    def of(samples: Sequence[Sample]) -> Profiles:
        return Profiles(*(column(samples, field.name).astype(np.float32) for field in fields(Profiles)))

    def __getitem__(self, rows: Any) -> Profiles:
        return Profiles(*(getattr(self, field.name)[rows] for field in fields(self)))

    def averaged(self, labels: Array) -> Profiles:
        """One for each label, from 0 up."""
        order, sizes = np.argsort(labels), np.bincount(labels)
        sums = (np.add.reduceat(column, sizes.cumsum() - sizes) for column in vars(self[order]).values())
        return Profiles(*((each.T / sizes).T for each in sums))


@dataclass(frozen=True)
class Pairs:
    """The two sides broadcast against each other."""

    a: Profiles
    b: Profiles
    alphabets: Array  # (K, K) of ALIKE, BRIDGED and UNBRIDGED

    @cached_property
    def novelty(self) -> Array:
        return np.sqrt(self.a.novelty.clip(0.2) * self.b.novelty.clip(0.2))

    def trait(self, name: str) -> tuple[Array, Array]:
        """The lower of the two, and the higher."""
        a, b = (side.traits[..., TRAITS.index(name)] for side in (self.a, self.b))
        return np.minimum(a, b), np.maximum(a, b)

    def across(self, relation: int) -> Array:
        """The probability that the two samples' populations stand so."""
        return np.vecdot(self.a.populations @ (self.alphabets == relation), self.b.populations)

    def conditions(self) -> dict[str, Array]:
        """Each goes to 0 with the amount of writing on either side. A model's coefficients are in this order."""
        a, b = self.a, self.b
        amount = 1 / np.sqrt((1 + HALF_WEIGHT_LETTERS / a.letters) * (1 + HALF_WEIGHT_LETTERS / b.letters))
        change = np.square(a.traits[..., len(TRAITS) :] - b.traits[..., len(TRAITS) :]).mean(axis=-1)
        factors = {
            "amount": 1,
            "more": np.minimum(amount, 0.8),
            "novel": np.log(np.sqrt(a.novelty.clip(0.5) * b.novelty.clip(0.5)).clip(1, 2.5)),
            "pooled": 1 - 1 / np.maximum(a.pages, b.pages).clip(max=4),
            "novelty": np.log(self.novelty),
            "noise": np.log1p(np.sqrt(a.noise.clip(0, MOST_NOISE) * b.noise.clip(0, MOST_NOISE))),
            **{name: sum(self.trait(name)) / 2 for name in ("distinctness", "undamped")},
            **dict(zip(("both poor", "either poor"), self.trait("poorness"), strict=True)),
            **dict(zip(("both pencil", "either pencil"), self.trait("pencil"), strict=True)),
            "change": np.log1p(change),
            "alphabets": self.across(BRIDGED),
        }
        return {name: amount * factor for name, factor in factors.items()}
