"""Which of the known writers wrote a questioned page, if any."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from writerid.arrays import Array
from writerid.methods.calibration import NOVEL, REASONS, SAME_SCAN, TRUSTED, UNCALIBRATED
from writerid.methods.method import Method
from writerid.methods.sample import ROWS_IN_A_BLOCK, Sample, dot_scores, pool, same_scan

# Posterior probabilities, when a stranger is as likely beforehand as all the known writers together. Large ratios
# are cautious: among 125 writers, these limits named 2% of strangers in cross-validation on the training set.
SURE_OF_A_NAME, SURE_OF_A_STRANGER = 0.5, 0.8
SHARE_AMONG_THE_KNOWN = 0.9
LEAST_NAMING_LOG10_LR = 1.5

# Where likelihood ratios are missing or capped, the other known writers show what a different hand scores. A lead is
# the share of the way from there to 1, the score of one hand. These limits were chosen on the development collections.
NAMING_SCORE, NAMING_LEAD, LEAD_OVER_SECOND = 0.72, 0.55, 0.3
EXCLUDING_SCORE, EXCLUDING_LEAD = 0.6, 0.15
LEAD_BESIDE_A_RATIO = 0.25
CAUTIOUS_USUAL_SCORE = 0.6  # stands in for fewer than two other writers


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
        scores, doubts = evidence.scores[row], evidence.doubts[row]
        best = scores.argmax()
        doubt = NOVEL if doubts[best] == TRUSTED and evidence.novel[row, best] else doubts[best]
        if copies.any():
            evidence.log10_lr[row, owners[copies]] = 0
            owner = writers[owners[copies.argmax()]]
            verdicts.append(_inconclusive(f"{REASONS[SAME_SCAN]}: it is a known page of {owner}"))
        elif doubt == TRUSTED:
            verdicts.append(_by_ratios(writers, scores, evidence.unbounded[row], doubts))
        elif doubt in (NOVEL, UNCALIBRATED) and method.rates_hands:
            verdicts.append(_by_comparison(writers, scores, doubts, REASONS[doubt]))
        else:
            verdicts.append(_inconclusive(REASONS[doubt]))
    return Findings(writers, evidence.scores, evidence.log10_lr, verdicts)


def _copies_among(questioned: Sequence[Sample], known: Sequence[Sample]) -> Iterator[Array]:
    """For each questioned page, which known pages share its writing. Blocks bound the memory."""
    for start in range(0, len(questioned), ROWS_IN_A_BLOCK):
        block = questioned[start : start + ROWS_IN_A_BLOCK]
        yield from same_scan(block, known, dot_scores(block, known))


def _inconclusive(reason: str) -> Verdict:
    return Verdict("inconclusive", "", reason)


def _none(doubts: Array, reason: str) -> Verdict:
    """A writer of whom there is no usable sample can't be ruled out."""
    if np.isin(doubts, (TRUSTED, NOVEL, UNCALIBRATED)).all():
        return Verdict("none", "", reason)
    return _inconclusive("no known writer fits, but some have too little handwriting to be ruled out")


def _lead(score: float, over: float) -> float:
    return (score - over) / max(1 - over, 0.1)


def _by_ratios(writers: list[str], scores: Array, log10_lr: Array, doubts: Array) -> Verdict:
    best = scores.argmax()
    odds = 10.0 ** np.where(doubts <= NOVEL, np.minimum(log10_lr, 30), 0) / len(writers)
    total = 1 + odds.sum()
    stands_out = len(scores) < 3 or _lead(scores[best], np.delete(scores, best).mean()) >= LEAD_BESIDE_A_RATIO
    if odds.sum() / total > SURE_OF_A_NAME and odds[best] < SHARE_AMONG_THE_KNOWN * odds.sum():
        return _inconclusive("more than one known writer fits")
    if odds[best] / total > SURE_OF_A_NAME and log10_lr[best] >= LEAST_NAMING_LOG10_LR and stands_out:
        return Verdict("named", writers[best], "likelier than a stranger and all the other known writers together")
    if 1 / total >= SURE_OF_A_STRANGER:
        return _none(doubts, "a stranger is likelier than all the known writers together")
    return _inconclusive("the evidence is too weak either way")


def _by_comparison(writers: list[str], scores: Array, doubts: Array, doubt: str) -> Verdict:
    best = scores.argmax()
    score, others = scores[best], np.delete(scores, best)
    lead = _lead(score, others.mean() if len(others) >= 2 else others.max(initial=CAUTIOUS_USUAL_SCORE))
    # The best of many writers is closer by chance than the best of a few.
    needed = NAMING_LEAD + 0.05 * math.log10(max(len(writers) / 5, 1))
    if score >= NAMING_SCORE and lead >= needed and _lead(score, others.max(initial=0)) >= LEAD_OVER_SECOND:
        return Verdict("named", writers[best], f"far closer than the other known writers; {doubt}")
    if score < EXCLUDING_SCORE and lead < EXCLUDING_LEAD and len(others) >= 2:
        return _none(doubts, f"no known writer is close or stands out; {doubt}")
    return _inconclusive(f"no known writer stands out clearly; {doubt}")
