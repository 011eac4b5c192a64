"""Rank the known writers for each questioned page, and give a verdict."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from writerid.casework.intake import samples_of, skipped_pages, usable_pages, with_duplicates
from writerid.casework.results import CasePage, IdentifyResult
from writerid.hand import verdict
from writerid.hand.model import Model
from writerid.pages.scans import NAME_WRITERS

NO_WRITER = f"it has no writer: {NAME_WRITERS}"


def identify(model: Model, pages: Sequence[CasePage]) -> IdentifyResult:
    pages = [
        replace(page, sample=None, pictures=None, reason=page.reason or NO_WRITER)
        if page.side == "known" and not page.writer
        else page
        for page in pages
    ]
    known, questioned = usable_pages(pages, "known"), usable_pages(pages, "questioned")
    both, _ = with_duplicates([*known, *questioned])
    known, questioned = both[: len(known)], both[len(known) :]
    by_writer = defaultdict(list)
    for page, sample in zip(known, samples_of(known), strict=True):
        by_writer[page.writer].append(sample)
    found = verdict.identify(model, samples_of(questioned), by_writer)
    verdicts = found.verdicts
    if unseen := sorted({page.writer for page in pages if page.side == "known" and page.writer} - set(by_writer)):
        # "None of these" would exclude a writer who was never compared.
        reason = f"none of the writers compared, but there is no usable page by {', '.join(unseen[:5])}"
        verdicts = [verdict.Verdict("inconclusive", "", reason) if v.verdict == "none" else v for v in verdicts]
    ranking = np.argsort(-found.scores, axis=1, kind="stable")
    return IdentifyResult(
        model, questioned, known, skipped_pages(pages), found.writers, ranking, found.scores, found.log10_lr, verdicts
    )
