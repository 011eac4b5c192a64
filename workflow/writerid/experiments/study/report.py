"""A study's figures, its report and its summary for the terminal."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from writerid.experiments.paper.charts import grouped, measured, numbers
from writerid.experiments.paths import Files, Params
from writerid.experiments.record import provenance
from writerid.files import write_text
from writerid.report.grids import as_text, grids
from writerid.report.html import write_page
from writerid.report.plots import colours_of, figure


def draw_table(table: str, picture: str, methods: Sequence[str]) -> None:
    """A panel for each metric of each data set. `methods` are the whole study's, so that each keeps its colour."""
    records, colours = measured(table), colours_of(methods)
    datasets, metrics = grouped(records, "dataset"), list(grouped(records, "metric"))
    heights = [1 + 0.3 * len(grouped(own, "title")) for own in datasets.values()]
    grid = {"squeeze": False, "sharey": "row", "height_ratios": heights}
    with figure(picture, 2.5 + 2.2 * len(metrics), sum(heights), len(datasets), len(metrics), **grid) as panels:
        for row, (dataset, own) in zip(panels, datasets.items(), strict=True):
            titles = list(grouped(own, "title"))
            for axes, metric in zip(row, metrics, strict=True):
                shown = [record for record in own if record["metric"] == metric]
                places = np.array([titles.index(record["title"]) for record in shown])
                tints = [colours[record["method"]] for record in shown]
                axes.hlines(places, numbers(shown, "low"), numbers(shown, "high"), tints or None)
                axes.scatter(numbers(shown, "value"), places, c=tints)
                axes.set_xlabel(f"{metric} on {dataset}")
            row[0].set_yticks(range(len(titles)), titles)
            row[0].set_ylim(len(titles) - 0.5, -0.5)


def write_study_report(tables: Files, figures: Files, report: str, summary: str, texts: Params) -> None:
    shown = {
        Path(table).stem: texts["tables"][Path(table).stem] | {"grids": grids(table), "picture": picture}
        for table, picture in zip(tables, figures, strict=True)
    }
    made = provenance("write_study_report", texts["settings"])
    write_page(report, "study.html", title=texts["title"], key=texts["key"], tables=shown, made=made)
    lines = [line for table in shown.values() for grid in table["grids"] for line in (*as_text(grid), "")]
    write_text(summary, "\n".join([*lines, f"Report: {Path(report).absolute()}", ""]))
