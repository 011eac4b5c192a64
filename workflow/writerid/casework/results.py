"""What each command finds. The tables, the terminal's answer and the report are all drawn from these."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from writerid.arrays import Array

if TYPE_CHECKING:
    from writerid.casework.pictures import Pictures
    from writerid.hand.model import Model
    from writerid.hand.sample import Sample
    from writerid.hand.verdict import Verdict


@dataclass(frozen=True)
class CasePage:
    """One of the pages given, usable or not."""

    name: str
    side: str  # "" in search and train; "questioned" or "known"; "a" or "b"
    sample: "Sample | None" = None  # None if the page was skipped
    reason: str = ""  # why it was skipped
    sha256: str = ""  # of the whole file
    writer: str = ""
    region: tuple[int, int, int, int] | None = None  # x, y, width and height on the upright scan
    columns: Mapping[str, str] = field(default_factory=dict)  # the label sheet's other columns
    duplicate_of: str = ""  # an earlier page that is the same scan
    pictures: "Pictures | None" = None  # None if skipped, and in the Python interface


@dataclass(frozen=True)
class Suspect:
    """A page whose label disagrees with its neighbours."""

    page: int
    likely_writer: str  # "" if the page only fails to match its own label
    closest: int  # the closest page of the writer that it is closest to


@dataclass(frozen=True)
class SearchResult:
    model: "Model"
    pages: Sequence[CasePage]  # the N usable ones, which every index below refers to
    skipped: Sequence[CasePage]
    queries: Array  # (Q,) the pages that were ranked: all, or only the new ones
    matches: Array  # (Q, top) closest first, padded with -1
    scores: Array  # (Q, top)
    groups: Array | None  # (N,) numbered from 1, largest first; None if only new pages were ranked
    vectors: Array  # (N, D) as they were compared
    adapted: bool
    accuracy: Mapping[str, float]  # "Top-1" and "mAP" in percent, and "queries"; empty without labels
    suspects: Sequence[Suspect]


@dataclass(frozen=True)
class IdentifyResult:
    model: "Model"
    questioned: Sequence[CasePage]  # the Q usable ones
    known: Sequence[CasePage]
    skipped: Sequence[CasePage]
    writers: Sequence[str]  # W names
    ranking: Array  # (Q, W) indices of `writers`, closest first
    scores: Array  # (Q, W) in the order of `writers`
    log10_lr: Array  # (Q, W) in the order of `writers`
    verdicts: Sequence["Verdict"]


@dataclass(frozen=True)
class VerifyResult:
    model: "Model"
    names: tuple[str, str]  # of the two files or folders
    a: Sequence[CasePage]
    b: Sequence[CasePage]
    skipped: Sequence[CasePage]
    score: float
    log10_lr: float
    verdict: str  # "same", "different" or "inconclusive"
    reason: str  # the finding as a sentence, or why there is none


@dataclass(frozen=True)
class TrainResult:
    model: "Model"
    pages: Sequence[CasePage]
    skipped: Sequence[CasePage]


Result = SearchResult | IdentifyResult | VerifyResult | TrainResult
