"""The papers' claims, each judged by a paired comparison."""

from collections.abc import Sequence
from functools import cache

from writerid.experiments.paths import Params
from writerid.experiments.scored import Scored
from writerid.files import read_csv, write_csv

COLUMNS = ["claim", "section", "dataset", "metric", "first", "second", "difference", "low", "high", "verdict"]
COLUMNS += ["compared"]
GAP = 1.5  # points of mAP between ours and a published figure that call for an explanation


def claim_verdict(low: float, high: float, within: float | None) -> str:
    """From the interval of the difference. `within` turns "the first is better" into "they differ by at most this"."""
    if within is None:
        return "holds" if low > 0 else "fails" if high < 0 else "within noise"
    inside, outside = -within <= low and high <= within, high < -within or low > within
    return "holds" if inside else "fails" if outside else "within noise" if low <= 0 <= high else "borderline"


def judge_claims(table: str, claims: Sequence[Params], published: str, seed: int) -> None:
    """A claim that was run has the files `listing` and `scores`, a pair."""
    load, records = cache(Scored.load), []
    theirs = {(row["dataset"], row["method"]): float(row["mAP"]) for row in read_csv(published) if row["mAP"]}
    for claim in claims:
        record = {**claim, "claim": claim["text"], "verdict": "not run"}
        if claim["scores"]:
            first, second = (load(path, claim["listing"]) for path in claim["scores"])
            differences = first.retrieval.per_query(claim["metric"]) - second.retrieval.per_query(claim["metric"])
            low, high = first.interval(differences, seed)
            record |= {"difference": round(float(differences.mean()), 2), "low": round(low, 2), "high": round(high, 2)}
            record["verdict"] = claim_verdict(low, high, claim["within"])
            sides = (claim["first"], first), (claim["second"], second)
            gaps = [
                abs(ours.retrieval.mean("mAP") - theirs[key])
                for name, ours in sides
                if (key := (claim["dataset"], name)) in theirs
            ]
            if record["verdict"] != "holds" and max(gaps, default=0) > GAP:
                record["verdict"] = "not reproduced here"  # it rests on a row that is not the authors'
        records.append(record)
    write_csv(table, COLUMNS, records)
