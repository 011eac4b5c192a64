"""Groups of pages that are likely in one hand, without being told how many there are.

Two groups join on the likelihood ratio of their average pair of pages. Where there is none, as in an unknown script
or under an uncalibrated method, a link is judged against the runners-up.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from writerid.arrays import Array
from writerid.collection.ranking import nearest
from writerid.kernels.compiled import kernel

Neighbours = tuple[Array, Array]  # as `nearest` gives them
Weigh = Callable[[Array, Array], Array]
"""From each page's group and each group's closest, the log10 LR of each such pair, or NaN where it has none."""
LEAST_LOG10_LR, GROUPS_FOR_EACH_MATE = 0.5, 100
"""In a large collection, the ratio must outweigh prior odds that fall with the number of groups."""
LOG10_LR_IF_ONE_SIDED = 1.0
"""Added if the closest group has a closer one of its own."""
LOG10_LR_WITHOUT_A_LEAD = 0.7
"""Added if the closest group is not clearly ahead of the runners-up, as in a common style."""
NEIGHBOURS = 6
"""A group's closest group and five runners-up."""
_LEAD_AMONG_FEW, _LEAD_IF_ONE_SIDED = 0.55, 0.1
_NO_RUNNER_UP = 0.45
"""Stands in where only two groups are left. Different hands reach it in an unfamiliar script."""


@dataclass(frozen=True)
class Linking:
    """When two groups join without a likelihood ratio."""

    certain: float = 0.8
    """A score that is enough whatever the others have."""
    certain_once_adapted: float = 0.7
    lead: float = 0.12
    """Otherwise, the share of the way from the runners-up to 1 that the score must cover."""
    lone_lead: float = 0.08
    """Added for two lone pages, whose score is the least certain."""
    deviation: float = 0.097
    """Of the scores between different hands."""


PLAIN = Linking()
# For a method under which different hands score higher.
STRICT = Linking(certain=0.9, certain_once_adapted=0.9, lead=0.2, lone_lead=0.15)


def group(
    vectors: Array,
    threads: int = 1,
    neighbours: Neighbours | None = None,
    linking: Linking = PLAIN,
    weigh: Weigh | None = None,
    confirmed: Array | None = None,
) -> Array:
    """A group number for each row, by average linkage in rounds.

    `neighbours` saves the first and dearest search: it is `nearest(vectors, top)` for a `top` of `NEIGHBOURS` or more.
    Rows with one number in `confirmed` are one group, which others may join, but no other such group. The rest have -1.
    """
    from scipy.sparse import coo_array, csgraph  # slow to import

    def closest_to(groups: Array) -> tuple[Array, Array, Array]:
        means = vectors if len(fixed) == len(vectors) else group_means(vectors, labels)
        apart = np.where(fixed, -1, np.arange(len(fixed)))
        return _summarise(*nearest(means, NEIGHBOURS, groups, apart, threads), groups)

    labels, fixed = np.arange(len(vectors)), np.zeros(len(vectors), bool)
    if confirmed is not None and (confirmed >= 0).any():
        starts, labels = np.unique(np.where(confirmed < 0, labels, len(labels) + confirmed), return_inverse=True)
        fixed, neighbours = starts >= len(labels), None
        if len(fixed) == len(vectors):  # each stands alone, and keeps its row
            labels, fixed = np.arange(len(vectors)), confirmed >= 0
    if len(fixed) < 2:
        return labels
    everyone = np.arange(len(fixed))
    closest, score, runner_up = _summarise(*neighbours, everyone) if neighbours else closest_to(everyone)
    # A confirmed group joins nobody, and a free one only its closest. So no chain of links has two confirmed ends.
    while (joins := ~fixed & _joins(closest, score, runner_up, labels, linking, weigh)).any():
        links = coo_array((joins[joins], (np.flatnonzero(joins), closest[joins])), shape=(len(joins),) * 2)
        components = csgraph.connected_components(links, directed=False)[1]
        _, kept, merged, parts = np.unique(components, return_index=True, return_inverse=True, return_counts=True)
        labels, fixed = merged[labels], np.bincount(merged, fixed) > 0
        if len(kept) == 1:
            break
        # An average is no closer than its closest part, so the other groups keep their closest.
        closest, score, runner_up = merged[closest[kept]], score[kept], runner_up[kept]
        stale = np.flatnonzero((parts > 1) | (parts[closest] > 1))
        if 2 * len(stale) > len(kept):
            stale = np.arange(len(kept))
        closest[stale], score[stale], runner_up[stale] = closest_to(stale)
    return labels


def group_means(vectors: Array, labels: Array) -> Array:
    """A row for each group. The product of two rows is the mean score between the groups' pages.

    The model's own training pages score above 1 with their writer's others, and such a group is scaled back.
    """
    sizes = np.bincount(labels)
    sums = _sum_rows(vectors, labels, len(sizes))
    own = np.bincount(labels, np.einsum("ij,ij->i", vectors, vectors))
    within = (np.einsum("ij,ij->i", sums, sums) - own) / np.maximum(sizes * (sizes - 1), 1)
    sums /= (sizes * np.sqrt(np.maximum(within, 1))).astype(np.float32)[:, None]
    return sums


def firmness(vectors: Array, labels: Array) -> Array:
    """Each row's mean score with the others of its group, from 0 to 1. NaN for a row that is alone."""
    sizes = np.bincount(labels)
    sums = _sum_rows(vectors, labels, len(sizes))
    others = np.array([vector @ (sums[label] - vector) for vector, label in zip(vectors, labels, strict=True)])
    return (others / np.where(sizes > 1, sizes - 1, np.nan)[labels]).clip(0, 1)


def _summarise(matches: Array, scores: Array, groups: Array) -> tuple[Array, Array, Array]:
    """Each group's closest group, or itself if it may join none; their score; and the runners-up's median score."""
    others, count = scores[:, 1:NEIGHBOURS], (matches[:, 1:NEIGHBOURS] >= 0).sum(axis=1)
    middles = np.take_along_axis(others, np.column_stack([count - 1, count]).clip(0) // 2, axis=1)
    runner_up = np.where(count, middles.mean(axis=1), _NO_RUNNER_UP)
    return np.where(matches[:, 0] < 0, groups, matches[:, 0]), scores[:, 0], runner_up


def _joins(
    closest: Array, score: Array, runner_up: Array, labels: Array, linking: Linking, weigh: Weigh | None
) -> Array:
    """Whether each group joins its closest."""
    count, sizes = len(closest), np.bincount(labels)
    one_sided = closest[closest] != np.arange(count)
    usual = (runner_up + runner_up[closest]) / 2
    lead = (score - usual) / np.maximum(1 - usual, 0.1)
    # Among few groups the runners-up are not close strangers but average ones.
    needed = linking.lead + _LEAD_AMONG_FEW / np.sqrt(count) + linking.lone_lead * (sizes + sizes[closest] == 2)
    needed += _LEAD_IF_ONE_SIDED * one_sided
    by_chance = linking.deviation * np.sqrt(2 * np.log(count))  # the greatest of so many normal deviates
    by_lead = (score > linking.certain) | ((lead > needed) & (score > by_chance))
    log10_lr = weigh(labels, closest) if weigh else np.full(count, np.nan)
    least = max(LEAST_LOG10_LR, np.log10(count / GROUPS_FOR_EACH_MATE)) + LOG10_LR_IF_ONE_SIDED * one_sided
    least += LOG10_LR_WITHOUT_A_LEAD * ~by_lead
    return np.where(np.isnan(log10_lr), by_lead, log10_lr > least) & (closest != np.arange(count))


@kernel
def _sum_rows(vectors: Array, labels: Array, count: int) -> Array:
    sums = np.zeros((count, vectors.shape[1]), np.float32)
    for row, label in enumerate(labels):
        for column in range(vectors.shape[1]):
            sums[label, column] += vectors[row, column]
    return sums
