"""The report of `demo`, `headline` and `reproduce`, and its summary for the terminal."""

import io
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from writerid.datasets.listing import ListedPage
from writerid.experiments.paper.claims import GAP
from writerid.experiments.paths import Files, Params
from writerid.experiments.record import provenance
from writerid.experiments.scored import Scored
from writerid.files import read_csv, write_text
from writerid.report.grids import as_text, grids
from writerid.report.html import write_page

WORST_QUERIES = 4
PICTURE = 1400, 330  # pixels of a page that are shown


def picture(page: ListedPage) -> bytes | None:
    if page.holds_descriptors:
        return None
    image = Image.fromarray(page.grey()[: PICTURE[1], : PICTURE[0]])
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
        roles = {"Closest stranger": np.flatnonzero(~same)[:1], "Furthest mate": np.flatnonzero(same)[-1:]}
        for role, ranks in roles.items():
            shown |= {f"{role}, rank {rank + 1}": order[rank] for rank in ranks}
        pages = [(role, scored.pages[page], picture(scored.pages[page])) for role, page in shown.items()]
        worst.append({"ap": average_precisions[row], "pages": pages})
    return worst


def overview(tables: Params, claims: list[dict[str, str]]) -> dict[str, Any]:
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
        "apart": [record for record in compared if abs(float(record["difference"])) > GAP],
        "claims": Counter(claim["verdict"] for claim in claims),
        "seeds": seeds,
    }


def summary_of(target: str, tables: Params, report: str) -> str:
    shown = [grid for name in ("headline", "other_sets") if name in tables for grid in grids(tables[name])]
    lines = [*(line for grid in shown for line in as_text(grid)), "", f"Report: {Path(report).absolute()}"]
    if target == "demo":
        lines = ["These results are synthetic, from pages that the demo drew itself.", "", *lines]
        lines.append("For real handwriting (downloads ICDAR 2013): ./run snakemake headline")
    return "\n".join(lines) + "\n"


def write_report(
    tables: Files, figures: Files, claims: Files, lead: Files, report: str, summary: str, texts: Params
) -> None:
    scores, validation, listing = lead
    named, judged = {Path(path).stem: path for path in tables}, [claim for table in claims for claim in read_csv(table)]
    write_page(
        report,
        "paper.html",
        target=texts["target"],
        verdict=overview(named, judged),
        claims=judged,
        gaps=texts["gaps"],
        tables={name: texts["tables"][name] | {"grids": grids(path)} for name, path in named.items()},
        figures={Path(path).stem: texts["figures"][Path(path).stem] | {"path": path} for path in figures},
        lead=Path(listing).stem,
        worst=worst_queries(Scored.load(scores, listing)),
        validation=read_csv(validation),
        not_run=texts["not_run"],
        made=provenance("write_report", texts["settings"]),
    )
    write_text(summary, summary_of(texts["target"], named, report))
