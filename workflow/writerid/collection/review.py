"""What labels tell about a search: how well it ranks, and which labels its results contradict."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from writerid.arrays import Array
from writerid.collection.naming import GroupName
from writerid.metrics.retrieval import Retrieval

SHARE_OF_USUAL_SCORE = 0.7


@dataclass(frozen=True)
class Suspect:
    """A page whose label disagrees with its neighbours."""

    page: int
    likely_writer: str  # "" if the page only fails to match its own label
    closest: int  # the closest page of the writer that it is closest to


@dataclass(frozen=True)
class Review:
    accuracy: dict[str, float]
    closest: dict[int, int]  # for each page, the closest page of the writer who is closest on average
    fitting: set[int]  # the pages that are about as close to that writer as pages usually are to their own


def review(rows: Iterable[tuple[int, Array]], writers: Sequence[str], documents: Array) -> Review:
    """From each labelled page's scores against all pages. A page with no label is neither right nor wrong."""
    names = np.array(writers)
    labelled, labels = names != "", np.unique(names, return_inverse=True)[1]
    closest, best_means, own_means, outcomes = {}, {}, [], []
    for page, scores in rows:
        candidates = np.flatnonzero(labelled & (documents != documents[page]))
        if not len(candidates):
            continue
        scores, is_mate = scores[candidates], labels[candidates] == labels[page]
        # By the mean, so that one mislabelled neighbour casts no doubt on the pages around it.
        theirs = labels[candidates]
        means = np.bincount(theirs, scores)[theirs] / np.bincount(theirs)[theirs]
        closest[page] = int(candidates[np.where(means == means.max(), scores, -np.inf).argmax()])
        best_means[page] = means.max()
        if is_mate.any():
            own_means.append(scores[is_mate].mean())
            strangers, mates = np.sort(-scores[~is_mate]), np.sort(-scores[is_mate])
            ranks = np.searchsorted(strangers, mates, side="right") + np.arange(1, len(mates) + 1)
            retrieval = Retrieval(np.array([page]), ranks[None])
            outcomes.append([retrieval.mean("S-1"), retrieval.mean("mAP")])
    if not outcomes:
        return Review({}, closest, set(closest))
    top_1, mean_average_precision = np.mean(outcomes, axis=0).tolist()
    least = SHARE_OF_USUAL_SCORE * np.median(own_means)
    fitting = {page for page, mean in best_means.items() if mean >= least}
    return Review({"Top-1": top_1, "mAP": mean_average_precision, "queries": len(outcomes)}, closest, fitting)


def suspects(writers: Sequence[str], groups: Sequence[GroupName], reviewed: Review) -> list[Suspect]:
    """Pages that are closest to another writer, and grouped with that writer or apart from the rest of their own."""
    writers_in: dict[GroupName, Counter[str]] = defaultdict(Counter)
    groups_of: dict[str, Counter[GroupName]] = defaultdict(Counter)
    for writer, group in zip(writers, groups, strict=True):
        if writer:
            writers_in[group][writer] += 1
            groups_of[writer][group] += 1
    found = []
    for page, other in reviewed.closest.items():
        own, rival, group = writers[page], writers[other], groups[page]
        if own == rival:
            continue
        company = writers_in[group]
        home, at_home = groups_of[own].most_common(1)[0]
        outvoted = company[rival] > (company.total() - 1) / 2 and company[rival] >= company[own]
        if outvoted and page in reviewed.fitting:
            found.append(Suspect(page, rival, other))
        elif home != group and at_home == groups_of[own].total() - 1 >= 2:
            found.append(Suspect(page, "", other))
    return found
