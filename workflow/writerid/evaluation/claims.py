"""The papers' claims, each judged by a paired comparison."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Any

from writerid.evaluation.scored import Scored

COLUMNS = ["claim", "section", "dataset", "metric", "first", "second", "difference", "low", "high", "verdict"]


def verdict(low: float, high: float, within: float | None) -> str:
    """From the interval of the difference. `within` turns "the first is better" into "they differ by at most this"."""
    if within is None:
        return "holds" if low > 0 else "fails" if high < 0 else "within noise"
    return (
        "holds" if -within <= low and high <= within else "fails" if high < -within or low > within else "within noise"
    )


def judge(claims: Sequence[Mapping[str, Any]], seed: int) -> Iterator[dict[str, Any]]:
    """A claim that was run has the files `listing` and `scores`, a pair."""
    load = cache(Scored.load)
    for claim in claims:
        record = {**claim, "claim": claim["text"], "verdict": "not run"}
        if claim["scores"]:
            first, second = (load(path, claim["listing"]) for path in claim["scores"])
            differences = first.retrieval.per_query(claim["metric"]) - second.retrieval.per_query(claim["metric"])
            low, high = first.interval(differences, seed)
            record |= {"difference": round(float(differences.mean()), 2), "low": round(low, 2), "high": round(high, 2)}
            record["verdict"] = verdict(low, high, claim["within"])
        yield record
