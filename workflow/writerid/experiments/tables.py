"""A tidy table: our figures with their intervals, beside the published ones."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from writerid.arrays import load_arrays
from writerid.experiments.paths import Params
from writerid.experiments.scored import Scored
from writerid.files import read_csv, write_csv

COLUMNS = [
    *("dataset", "method", "metric", "value", "published", "difference", "low", "high"),
    *("status", "title", "part", "setting"),
]
COMPARED = ["baseline", "gain", "gain_low", "gain_high", "p"]
BEYOND_COLUMNS = ["dataset", "method", "metric", "value", "published", "low", "high", "status", "condition", "title"]
Record = dict[str, Any]


def records(figures: Mapping[str, float], **shared: Any) -> Iterator[Record]:
    for metric, value in figures.items():
        yield {"method": "default", "metric": metric, "value": round(float(value), 3)} | shared


def make_table(
    table: str, rows: Sequence[Record], metrics: Sequence[str], published: str, beside: Params, seed: int
) -> None:
    """`beside` has the cells by which the published rows are picked."""
    theirs = {(row["dataset"], row["method"]): row for row in read_csv(published) if beside.items() <= row.items()}
    compared = COMPARED * any("baseline" in row for row in rows)
    write_csv(table, COLUMNS + compared, tabulate(rows, metrics, theirs, seed))


def tabulate(
    rows: Sequence[Params], metrics: Sequence[str], published: Mapping[tuple[str, str], Mapping[str, str]], seed: int
) -> Iterator[Record]:
    """`rows` are those of the plan, with the files `scores` and `listing` where they were run."""
    parts: dict[str, str] = {}
    for row in rows:
        dataset = "-".join(filter(None, [row["dataset"], row["language"]]))
        parts.setdefault(dataset, row["part"])
        scored = Scored.load(row["scores"], row["listing"], row["language"]) if row["status"] != "not run" else None
        baseline = Scored.load(row["baseline_scores"], row["listing"], row["language"]) if "baseline" in row else None
        for metric in metrics:
            record = {key: row[key] for key in ("method", "status", "title", "part", "setting")}
            record |= {"dataset": dataset, "metric": metric}
            if figure := published.get((dataset, row["method"]), {}).get(metric):
                record["published"] = float(figure)
            if scored and metric == "seconds":
                record["value"] = next((round(float(s), 3) for s in load_arrays(row["scores"], "seconds").values()), "")
            elif scored:
                if metric.startswith("H-") and int(metric[2:]) > scored.retrieval.ranks.shape[1]:
                    continue  # no writer has that many other pages
                record["value"], record["low"], record["high"] = (round(x, 2) for x in scored.measure(metric, seed))
                if baseline:
                    record |= scored.against(baseline, metric, seed) | {"baseline": row["baseline"]}
                if figure:
                    record["difference"] = round(record["value"] - record["published"], 2)
            yield record
    for (dataset, method), figures in published.items():
        if figures["quoted"] and dataset in parts:
            quoted = {"dataset": dataset, "method": method, "status": "quoted", "title": method, "part": parts[dataset]}
            yield from (quoted | {"metric": m, "published": float(figures[m])} for m in metrics if figures.get(m))
