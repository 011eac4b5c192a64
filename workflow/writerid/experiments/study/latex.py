"""A table for a paper. It needs the package booktabs."""

import re
from collections.abc import Iterator

from writerid.experiments.paths import Params
from writerid.files import write_text
from writerid.report.grids import Grid, grids

SIGNS = {"\\": "textbackslash", "~": "textasciitilde", "^": "textasciicircum", "<": "textless", ">": "textgreater"}
SIGNS |= {"|": "textbar"}


def escaped(text: str) -> str:
    """The braces keep a title that starts with [ or * from being read as part of the line break before it."""
    plain = re.sub(r"[\\~^<>|&%$#_{}]", lambda m: f"\\{SIGNS[m[0]]}{{}}" if m[0] in SIGNS else f"\\{m[0]}", text)
    return f"{{{plain}}}" if plain[:1] in ("[", "*") else " ".join(plain.split())


def typeset_table(table: str, latex: str, texts: Params) -> None:
    found = grids(table)
    columns = list(dict.fromkeys(column for grid in found for column in grid.columns))
    lines = [
        r"\begin{table}",
        r"\centering",
        rf"\caption{{{escaped(texts['title'].rstrip('.'))}. {escaped(texts['caption'])} {escaped(texts['key'])}}}",
        rf"\begin{{tabular}}{{l{'r' * len(columns)}}}",
        *(line for grid in found for line in _lines(grid, columns, r"\toprule" if grid is found[0] else r"\midrule")),
        r"\bottomrule",
        r"\end{tabular}",
        r"\end{table}",
    ]
    write_text(latex, "\n".join(lines) + "\n")


def _lines(grid: Grid, columns: list[str], rule: str) -> Iterator[str]:
    def row(label: str, cells: dict[str, str]) -> str:
        return " & ".join([label, *(cells.get(column, "") for column in columns)]) + r" \\"

    def with_interval(value: str, low: str, high: str) -> str:
        return rf"${value}$" + rf" {{\scriptsize $[{low}, {high}]$}}" * bool(low)

    yield from (rule, row(escaped(grid.heading), {column: column for column in columns}), r"\midrule")
    for (title, status), cells in grid.rows.items():
        values = {name: with_interval(c.value, c.low, c.high) for name, c in cells.items() if c.value}
        yield row(escaped(title if status == "run" else f"{title} ({status})"), values)
        if published := {name: f"${cell.published}$" for name, cell in cells.items() if cell.published}:
            yield row(r"\quad published", published)
        if compared := {name: cell for name, cell in cells.items() if cell.gain}:
            yield row(
                r"\quad $\Delta$", {n: with_interval(c.gain, c.gain_low, c.gain_high) for n, c in compared.items()}
            )
            yield row(r"\quad $p$", {name: f"${cell.p}$" for name, cell in compared.items()})
