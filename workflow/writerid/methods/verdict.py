"""Which of the known writers wrote a questioned page, if any.

Beforehand, a stranger is as likely as all the known writers together. The likelihood ratios do the rest. A name needs
the ratio that `verify` needs, so with one known writer the two commands agree.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from writerid.arrays import Array
from writerid.methods.calibration import DECISIVE_LOG10_LR
from writerid.methods.doubts import REASONS, SAME_SCAN, TRUSTED
from writerid.methods.method import Method
from writerid.methods.sample import ROWS_IN_A_BLOCK, Sample, dot_scores, pool, same_scan

NAMED = "likelier than a stranger, and far likelier than the other known writers. Weigh it with `verify`"
NONE = "a stranger is at least ten times likelier than the known writers together. Look among other people"
SEVERAL = "more than one known writer fits, so none is named. Check whether one hand is filed under two names"
WEAK = "the evidence is too weak to name a writer or to rule them all out. More writing on either side may settle it"
UNTESTED = "no known writer fits, but {} can't be ruled out without a ratio. Give other samples of that writer"


@dataclass(frozen=True)
class Verdict:
    verdict: str  # named, none or inconclusive
    writer: str  # empty unless named
    reason: str


@dataclass(frozen=True)
class Findings:
    writers: list[str]
    scores: Array  # (questioned, writers)
    log10_lr: Array
    verdicts: list[Verdict]


def judge(method: Method, questioned: Sequence[Sample], known: Mapping[str, Sequence[Sample]]) -> Findings:
    writers = list(known)
    evidence = method.evidence(questioned, [pool(pages) for pages in known.values()])
    owners = np.repeat(np.arange(len(writers)), [len(pages) for pages in known.values()])
    known_pages = [page for pages in known.values() for page in pages]
    verdicts = []
    for row, copies in enumerate(_copies_among(questioned, known_pages)):
        if copies.any():
            evidence.log10_lr[row, owners[copies]] = 0
            reason = f"it is a known page of {writers[owners[copies.argmax()]]}: {REASONS[SAME_SCAN]}"
            verdicts.append(Verdict("inconclusive", "", reason))
        else:
            verdicts.append(verdict_on(writers, evidence.scores[row], evidence.unbounded[row], evidence.doubts[row]))
    return Findings(writers, evidence.scores, evidence.log10_lr, verdicts)


def verdict_on(writers: list[str], scores: Array, log10_lr: Array, doubts: Array) -> Verdict:
    """From one page's row of the evidence. Only the closest writer can be named, so the ranking agrees."""
    closest, decisive = scores.argmax(), 10**DECISIVE_LOG10_LR
    if doubts[closest] != TRUSTED:
        return Verdict("inconclusive", "", REASONS[doubts[closest]])
    odds = 10.0 ** np.where(doubts == TRUSTED, log10_lr.clip(max=30), 0) / len(writers)  # each against a stranger
    if log10_lr[closest] >= DECISIVE_LOG10_LR and odds[closest] >= 1:
        alone = odds[closest] >= decisive * np.delete(odds, closest).sum()
        return Verdict("named", writers[closest], NAMED) if alone else Verdict("inconclusive", "", SEVERAL)
    if odds[doubts == TRUSTED].sum() * decisive > 1 or log10_lr[closest] > 0:
        return Verdict("inconclusive", "", WEAK)
    if doubts.any():
        return Verdict("inconclusive", "", UNTESTED.format(writers[doubts.argmax()]))
    return Verdict("none", "", NONE)


def _copies_among(questioned: Sequence[Sample], known: Sequence[Sample]) -> Iterator[Array]:
    """For each questioned page, which known pages share its writing. Blocks bound the memory."""
    for start in range(0, len(questioned), ROWS_IN_A_BLOCK):
        block = questioned[start : start + ROWS_IN_A_BLOCK]
        yield from same_scan(block, known, dot_scores(block, known))
