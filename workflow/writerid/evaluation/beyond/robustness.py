"""Each writer's first page is altered or cut down, and searched among everybody's other pages."""

import hashlib
from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from writerid.arrays import Array
from writerid.datasets.listing import ListedPage
from writerid.errors import InputError
from writerid.hand.calibration import TRUSTED
from writerid.hand.excerpts import EXCERPTS, excerpts
from writerid.hand.model import Model
from writerid.hand.sample import Sample
from writerid.ink.alterations import ALTERATIONS
from writerid.parallel import thread_map

CONDITIONS = (*ALTERATIONS, *EXCERPTS)


def first_pages(pages: list[ListedPage]) -> Array:
    """A mask of the questioned pages."""
    questioned = np.zeros(len(pages), bool)
    questioned[np.unique([page.writer for page in pages], return_index=True)[1]] = True
    return questioned


def question(
    pages: list[ListedPage], model: Model, samples: list[Sample], paper_vectors: Array, threads: int
) -> dict[str, Array]:
    """Arrays of shape (conditions, questioned pages, known pages). A page that is taken for blank matches nothing."""
    questioned = first_pages(pages)
    known = [samples[row] for row in np.flatnonzero(~questioned).tolist()]
    paper, paper_known = model.using("paper"), paper_vectors[~questioned]
    nothing = np.full(len(known), -np.inf)

    def answer(row: int) -> Array:
        versions, by_content = [], {}
        for grey in _versions(pages[row].read().grey, model):
            # Neither method reads the resolution tag, so conditions that differ only in it share their pixels.
            key = hashlib.sha1(np.ascontiguousarray(grey), usedforsecurity=False).digest()
            if key not in by_content:
                by_content[key] = _encode(model, grey), _encode(paper, grey)
            versions.append(by_content[key])
        answers = np.zeros((len(CONDITIONS), 4, len(known)), np.float32)
        answers[:, 0] = [paper_known @ theirs.vector if theirs else nothing for _, theirs in versions]
        answers[:, 1] = nothing
        if found := {number: ours for number, (ours, _) in enumerate(versions) if ours}:
            evidence = model.evidence(list(found.values()), known)
            answers[list(found), 1:] = np.stack([evidence.scores, evidence.log10_lr, evidence.doubts == TRUSTED], 1)
        return answers

    answers = np.array(list(thread_map(answer, np.flatnonzero(questioned).tolist(), threads))).transpose(2, 1, 0, 3)
    return {"proposed": answers[0], "default": answers[1], "log10_lr": answers[2], "trusted": answers[3] > 0}


def same_writer(pages: list[ListedPage]) -> Array:
    """Shape (questioned pages, known pages)."""
    writers, questioned = np.array([page.writer for page in pages]), first_pages(pages)
    return writers[questioned, None] == writers[~questioned]


def hits(scores: Array, same: Array) -> Array:
    """100 for each questioned page whose closest known page is its writer's, and 0 for the others. A tie is a miss."""
    return 100.0 * (scores.max(axis=1, where=same, initial=-np.inf) > scores.max(axis=1, where=~same, initial=-np.inf))


def _versions(grey: Array, model: Model) -> Iterator[Array]:
    yield from (alteration.apply(grey) for alteration in ALTERATIONS.values())
    yield from excerpts(model.find_ink(grey).binary).values()


def _encode(model: Model, grey: Array) -> Sample | None:
    with suppress(InputError):
        return model.encode(model.find_ink(grey))
    return None
