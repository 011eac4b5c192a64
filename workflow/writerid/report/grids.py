"""A tidy table turned into grids for reading: a row for each method and a column for each metric."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from writerid.files import PathLike, read_csv

Record = dict[str, str]


@dataclass
class Grid:
    heading: str
    metrics: dict[str, None] = field(default_factory=dict)
    rows: dict[str, dict[str, Record]] = field(default_factory=dict)  # by title, then metric


def grids(table: PathLike) -> list[Grid]:
    found: dict[str, Grid] = {}
    for record in read_csv(table):
        heading = ", ".join(filter(None, [record.get("part"), record["dataset"]]))
        grid = found.setdefault(heading, Grid(heading))
        grid.metrics[record["metric"]] = None
        grid.rows.setdefault(record.get("title") or record["method"], {})[record["metric"]] = record
    return list(found.values())


def status_of(cells: dict[str, Record]) -> str:
    """What a reader must know about a row: "not run", "quoted", "subset", "synthetic", or nothing."""
    status = next(iter(cells.values())).get("status", "run")
    return "" if status == "run" else status


def as_markdown(grid: Grid) -> Iterator[str]:
    def cell(record: Record) -> str:
        ours = f"**{rounded(record['value'])}**" if record.get("value") else ""
        interval = f"[{rounded(record['low'])}, {rounded(record['high'])}]" if record.get("low") else ""
        published = f"pub. {rounded(record['published'])}" if record.get("published") else ""
        difference = f"({float(record['difference']):+.1f})" if record.get("difference") else ""
        return " ".join(filter(None, [ours, interval, published, difference]))

    yield table_line([grid.heading, *grid.metrics])
    yield table_line(["---", *["---:"] * len(grid.metrics)])
    for title, cells in grid.rows.items():
        label = f"{title} ({status_of(cells)})" if status_of(cells) else title
        yield table_line([label, *(cell(cells.get(metric, {})) for metric in grid.metrics)])


def table_line(cells: list[str]) -> str:
    return f"| {' | '.join(cells)} |"


def rounded(cell: str) -> str:
    return f"{float(cell):.{2 if abs(float(cell)) < 1 else 1}f}" if cell else "-"


def as_text(grid: Grid) -> Iterator[str]:
    """Aligned lines for a terminal."""
    lines = [[grid.heading, *grid.metrics]]
    for title, cells in grid.rows.items():
        for label, column in (title, "value"), ("  published" if status_of(cells) != "quoted" else "", "published"):
            if label and any(record[column] for record in cells.values()):
                lines.append([label, *(rounded(cells.get(metric, {}).get(column, "")) for metric in grid.metrics)])
    width = max(len(line[0]) for line in lines)
    for label, *numbers in lines:
        yield label.ljust(width) + "".join(f" {number:>6}" for number in numbers)
