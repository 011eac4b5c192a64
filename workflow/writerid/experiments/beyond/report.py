"""The report of the target `beyond`, and its summary for the terminal."""

from pathlib import Path

from writerid.experiments.beyond.wiring import LAYOUTS
from writerid.experiments.paths import Files, Params
from writerid.experiments.record import provenance
from writerid.files import write_text
from writerid.methods.model_file import load_method
from writerid.report.grids import as_text, grids
from writerid.report.html import write_page


def write_beyond_report(
    model: str, tables: Files, figures: Files, report: str, summary: str, datasets: Params, settings: Params
) -> None:
    method = load_method(model)
    arranged = {Path(path).stem: grids(path, LAYOUTS[Path(path).stem]) for path in tables}
    pictures, made = {Path(path).stem: path for path in figures}, provenance("write_beyond_report", settings)
    write_page(report, "beyond.html", method=method, tables=arranged, figures=pictures, made=made, **datasets)
    write_text(summary, "\n".join([*as_text(arranged["beyond"][0]), "", f"Report: {report}", ""]))
