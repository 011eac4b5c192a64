"""A tidy table turned into grids for reading, whose cells HTML, Markdown and the terminal all print."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from writerid.errors import InputError
from writerid.files import PathLike, read_csv

Layout = tuple[Sequence[str], Sequence[str]]  # the tidy columns that tell the grids apart, and a grid's columns
BY_DATASET: Layout = ("part", "dataset"), ("metric",)
DIGITS = {
    "Cllr": 3,
    "^(seconds|EER)$|ARI|LR|strangers-named|^score|get-turned": 2,
    "^(groups|writers|pages)$|mate|^lost|-trials|one-group|^joining": 0,
}


@dataclass(frozen=True)
class Cell:
    """Each is empty if the table doesn't have it."""

    value: str = ""
    low: str = ""
    high: str = ""
    published: str = ""
    difference: str = ""
    gain: str = ""  # over the baseline
    gain_low: str = ""
    gain_high: str = ""
    p: str = ""

    @staticmethod
    def of(record: Mapping[str, str]) -> Cell:
        metric = record["metric"]
        shape = next((f".{digits}f" for pattern, digits in DIGITS.items() if re.search(pattern, metric)), ".1f")
        shapes = dict.fromkeys(("value", "low", "high", "published"), shape)
        shapes |= dict.fromkeys(("difference", "gain", "gain_low", "gain_high"), f"+{shape}") | {"p": ".3f"}
        cells = {key: format(float(record[key]), shapes[key]) for key in shapes if record.get(key)}
        return Cell(**cells | ({"p": "< 0.001"} if float(record.get("p") or 1) < 0.001 else {}))


@dataclass
class Grid:
    heading: str
    columns: dict[str, None] = field(default_factory=dict)
    rows: dict[tuple[str, str], dict[str, Cell]] = field(default_factory=dict)  # by title and status, then column

    def lines(self) -> Iterator[tuple[str, str, list[Cell]]]:
        """The status is what a reader must know about a row, such as "not run", "quoted" or "synthetic"."""
        for (title, status), cells in self.rows.items():
            yield title, "" if status == "run" else status, [cells.get(column, Cell()) for column in self.columns]


def grids(table: PathLike, layout: Layout = BY_DATASET) -> list[Grid]:
    found: dict[str, Grid] = {}
    for record in read_csv(table):
        heading, column = (", ".join(filter(None, map(record.get, keys))) for keys in layout)
        grid, title, cell = found.setdefault(heading, Grid(heading)), record["title"], Cell.of(record)
        grid.columns[column] = None
        if grid.rows.setdefault((title, record["status"]), {}).setdefault(column, cell) != cell:
            raise InputError(f'{table} has two figures for "{title}" under "{column}". Give each method its own title.')
    return list(found.values())


def as_markdown(grid: Grid) -> Iterator[str]:
    def text(cell: Cell) -> str:
        ours = [cell.value and f"**{cell.value}**", cell.low and f"[{cell.low}, {cell.high}]"]
        theirs = [cell.published and f"pub. {cell.published}", cell.difference and f"({cell.difference})"]
        return " ".join(filter(None, ours + theirs))

    yield table_line([grid.heading, *grid.columns])
    yield table_line(["---", *["---:"] * len(grid.columns)])
    for title, status, cells in grid.lines():
        yield table_line([f"{title} ({status})" if status else title, *map(text, cells)])


def table_line(cells: list[str]) -> str:
    return f"| {' | '.join(cells)} |"


def as_text(grid: Grid) -> Iterator[str]:
    """Aligned lines for a terminal, and none if nothing was run."""
    lines = [[grid.heading, *grid.columns]]
    for title, _, cells in grid.lines():
        if any(cell.value for cell in cells):
            lines.append([title, *(cell.value for cell in cells)])
            lines += [["  published", *(cell.published for cell in cells)]] * any(cell.published for cell in cells)
            lines += [["  difference", *(cell.gain for cell in cells)]] * any(cell.gain for cell in cells)
            lines += [["  p", *(cell.p.replace(" ", "") for cell in cells)]] * any(cell.p for cell in cells)
    width = max(len(line[0]) for line in lines)
    for label, *numbers in lines if len(lines) > 1 else []:
        yield label.ljust(width) + "".join(f" {number or '-':>6}" for number in numbers)
