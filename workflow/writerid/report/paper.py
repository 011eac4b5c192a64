"""The report of `demo`, `headline` and `reproduce`, and its summary for the terminal."""

import io
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from writerid.datasets.listing import ListedPage
from writerid.evaluation.scored import Scored
from writerid.files import PathLike, read_csv
from writerid.report.grids import Record, as_text, grids

WORST_QUERIES = 4
GAP = 1.5  # points of mAP between ours and a published figure that call for an explanation
PICTURE = 1400, 330  # pixels of a page that are shown


def picture(page: ListedPage) -> bytes | None:
    if page.holds_descriptors:
        return None
    image = Image.fromarray(page.read().grey[: PICTURE[1], : PICTURE[0]])
    image.save(png := io.BytesIO(), "PNG", compress_level=2)
    return png.getvalue()


def worst_queries(scored: Scored) -> list[dict[str, Any]]:
    """Each with the closest page by someone else, and the page by its own writer that was ranked last."""
    average_precisions, worst = scored.retrieval.per_query("mAP"), []
    for row in np.argsort(average_precisions, kind="stable")[:WORST_QUERIES]:
        query = scored.retrieval.queries[row]
        order = [page for page in np.argsort(-scored.scores[query], kind="stable") if page != query]
        same = scored.writers[order] == scored.writers[query]
        shown = {"Query": query}
        for role, ranks in (
            ("Closest stranger", np.flatnonzero(~same)[:1]),
            ("Furthest mate", np.flatnonzero(same)[-1:]),
        ):
            shown |= {f"{role}, rank {rank + 1}": order[rank] for rank in ranks}
        pages = [(role, scored.pages[page], picture(scored.pages[page])) for role, page in shown.items()]
        worst.append({"ap": average_precisions[row], "pages": pages})
    return worst


def verdict(tables: Mapping[str, str], claims: list[Record]) -> dict[str, Any]:
    records = {name: read_csv(path) for name, path in tables.items()}
    compared = {
        (record["dataset"], record["method"]): record
        for table in records.values()
        for record in table
        if record["metric"] == "mAP" and record["difference"]
    }.values()
    seeds: dict[tuple[str, str], list[float]] = {}
    for record in records.get("seeds", []):
        if record["value"]:
            seeds.setdefault((record["title"].rpartition(",")[0], record["metric"]), []).append(float(record["value"]))
    return {
        "gap": GAP,
        "compared": len(compared),
        "below": [record for record in compared if float(record["difference"]) < -GAP],
        "above": [record for record in compared if float(record["difference"]) > GAP],
        "claims": Counter(claim["verdict"] for claim in claims),
        "seeds": seeds,
    }


def summary(target: str, tables: Mapping[str, str], report: PathLike) -> str:
    shown = [grid for name in ("headline", "other_sets") if name in tables for grid in grids(tables[name])]
    lines = [
        line
        for grid in shown
        if any(r["value"] for c in grid.rows.values() for r in c.values())
        for line in as_text(grid)
    ]
    lines += ["", f"Report: {Path(report).absolute()}"]
    if target == "demo":
        lines = ["These results are synthetic, from pages that the demo drew itself.", "", *lines]
        lines.append("For real handwriting (downloads ICDAR 2013): ./run snakemake headline")
    return "\n".join(lines) + "\n"
