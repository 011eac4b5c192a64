"""A collection's closest pages and its groups, under any method."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from writerid.arrays import Array
from writerid.collection import grouping, ranking
from writerid.collection.adapting import adapt, group_adapted
from writerid.methods.doubts import TRUSTED
from writerid.methods.method import Method
from writerid.methods.pairs import Pairs, Profiles
from writerid.methods.sample import Sample, column

ROWS_IN_A_BLOCK = 512


@dataclass
class Searchable:
    method: Method
    samples: Sequence[Sample]  # no two of them copies
    adapts: bool
    threads: int

    @cached_property
    def linking(self) -> grouping.Linking:
        return grouping.PLAIN if self.method.rates_hands else grouping.STRICT

    @cached_property
    def hands(self) -> Array:
        return self.method.hands(self.samples)

    @cached_property
    def adapted(self) -> Array:
        return adapt(self.hands, self.threads, self.linking)

    @cached_property
    def vectors(self) -> Array:
        """As they are compared."""
        if not self.method.rates_hands:
            return column(self.samples, "vector")
        return self.adapted if self.adapts else self.hands

    @property
    def is_adapted(self) -> bool:
        return self.method.rates_hands and self.vectors is not self.hands

    def score_rows(self, rows: Array) -> Iterator[tuple[int, Array]]:
        for start in range(0, len(rows), ROWS_IN_A_BLOCK):
            block = rows[start : start + ROWS_IN_A_BLOCK]
            if self.method.is_linear:
                scores = self.vectors[block] @ self.vectors.T
            else:
                scores = self.method.scores([self.samples[row] for row in block], self.samples)
            yield from zip(block.tolist(), scores, strict=True)

    def closest(self, rows: Array, documents: Array, top: int) -> tuple[Array, Array]:
        """As `ranking.nearest`, with at least as many columns as grouping needs."""
        if self.method.is_linear:
            return ranking.nearest(self.vectors, max(top, grouping.NEIGHBOURS), rows, documents, self.threads)
        matches, scores = [], []
        for page, row in self.score_rows(rows):
            row = np.where(documents == documents[page], -np.inf, row)
            row = np.pad(row, (0, max(top - len(row), 0)), constant_values=-np.inf)
            best = np.argsort(-row, kind="stable")[:top]
            matches.append(np.where(np.isfinite(row[best]), best, -1))
            scores.append(row[best])
        return np.array(matches, dtype=int).reshape(-1, top), np.array(scores).reshape(-1, top)

    @cached_property
    def profiles(self) -> Profiles:
        return Profiles.of(self.samples)

    def weigh(self, labels: Array, closest: Array) -> Array:
        """As `grouping.Weigh`, from the scores before adapting."""
        calibration, profiles = self.method.calibration, self.profiles.averaged(labels)
        means = self.hands if len(closest) == len(labels) else grouping.group_means(self.hands, labels)
        blocks = (slice(start, start + ROWS_IN_A_BLOCK) for start in range(0, len(means), ROWS_IN_A_BLOCK))
        scores = np.concatenate([np.vecdot(means[block], means[closest[block]]) for block in blocks])
        pairs = Pairs(profiles, profiles[closest], calibration.alphabets)
        return np.where(calibration.doubts(pairs) == TRUSTED, calibration.log10_ratios(pairs, scores), np.nan)

    def groups(self, closest: tuple[Array, Array] | None = None, confirmed: Array | None = None) -> Array:
        """Numbered from 1, the largest first. `closest` of all samples saves a search."""
        # Adapted in any case: the hands of a large collection in an unfamiliar script would run together.
        neighbours = closest if self.adapted is self.vectors else None
        weigh = self.weigh if self.method.calibration else None
        groups = group_adapted(self.hands, self.adapted, self.threads, self.linking, neighbours, weigh, confirmed)
        # Typed pages are alike, but in nobody's hand.
        typed = column(self.samples, "printed") & (True if confirmed is None else confirmed < 0)
        groups = np.where(typed, -1 - np.arange(len(groups)), groups)
        _, firsts, labels, sizes = np.unique(groups, return_index=True, return_inverse=True, return_counts=True)
        return np.argsort(np.lexsort((firsts, -sizes)))[labels] + 1
