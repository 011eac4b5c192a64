"""The tables of the target `beyond`, arranged for reading."""

from collections.abc import Callable

from writerid.files import PathLike, read_csv
from writerid.report.grids import Grid, Record, as_text, grids

COLUMN_NAMES: dict[str, Callable[[Record], str]] = {
    "robustness": lambda record: f"{record['method']} {record['metric']}",
    "amounts": lambda record: f"{record['method']} {record['metric']}",
    "evidence": lambda record: record["metric"],
    "identification": lambda record: record["metric"],
    "ablation": lambda record: f"{record['dataset']} {record['metric']}",
}


def one_grid(name: str, table: PathLike) -> Grid:
    """A row for each title."""
    grid = Grid("")
    for record in read_csv(table):
        heading = COLUMN_NAMES[name](record)
        grid.metrics[heading] = None
        grid.rows.setdefault(record["title"], {})[heading] = record
    return grid


def summary(accuracy: PathLike, report: PathLike) -> str:
    """The test set's figures, for the terminal."""
    return "\n".join([*as_text(grids(accuracy)[0]), "", f"Report: {report}", ""])
