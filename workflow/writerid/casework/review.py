"""What labels tell about a search: how well it ranks, and which labels its results contradict."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from writerid.arrays import Array
from writerid.casework.results import Suspect
from writerid.evaluation.retrieval import Retrieval


@dataclass(frozen=True)
class Review:
    accuracy: dict[str, float]
    closest: dict[int, int]  # each page's closest labelled page


def review(rows: Iterable[tuple[int, Array]], writers: Sequence[str], documents: Array) -> Review:
    """From each labelled page's scores against all pages. A page with no label is neither right nor wrong."""
    names = np.array(writers)
    labelled, labels = names != "", np.unique(names, return_inverse=True)[1]
    closest, outcomes = {}, []
    for page, scores in rows:
        candidates = np.flatnonzero(labelled & (documents != documents[page]))
        if not len(candidates):
            continue
        scores, is_mate = scores[candidates], labels[candidates] == labels[page]
        closest[page] = int(candidates[scores.argmax()])
        if is_mate.any():
            strangers, mates = np.sort(-scores[~is_mate]), np.sort(-scores[is_mate])
            ranks = np.searchsorted(strangers, mates, side="right") + np.arange(1, len(mates) + 1)
            retrieval = Retrieval(np.array([page]), ranks[None])
            outcomes.append([retrieval.mean("S-1"), retrieval.mean("mAP")])
    if not outcomes:
        return Review({}, closest)
    top_1, mean_average_precision = np.mean(outcomes, axis=0).tolist()
    return Review({"Top-1": top_1, "mAP": mean_average_precision, "queries": len(outcomes)}, closest)


def suspects(writers: Sequence[str], groups: Array, closest: dict[int, int]) -> list[Suspect]:
    """Pages that are closest to another writer, and grouped with that writer or apart from the rest of their own."""
    writers_in: dict[int, Counter[str]] = defaultdict(Counter)
    groups_of: dict[str, Counter[int]] = defaultdict(Counter)
    for writer, group in zip(writers, groups.tolist(), strict=True):
        if writer:
            writers_in[group][writer] += 1
            groups_of[writer][group] += 1
    found = []
    for page, other in closest.items():
        own, rival, group = writers[page], writers[other], int(groups[page])
        if own == rival:
            continue
        company = writers_in[group]
        home, at_home = groups_of[own].most_common(1)[0]
        if company[rival] > (company.total() - 1) / 2 and company[rival] >= company[own]:
            found.append(Suspect(page, rival, other))
        elif home != group and at_home == groups_of[own].total() - 1 >= 2:
            found.append(Suspect(page, "", other))
    return found
