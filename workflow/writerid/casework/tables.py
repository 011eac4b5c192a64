"""The tables of a result: the CSV files, and the Python interface's DataFrames."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from natsort import natsorted

from writerid.collection.case_pages import CasePage
from writerid.pages.sheets import REGION_COLUMNS

Cells = dict[str, Any]
# A column of the sheet with one of these names is carried as "sheet_NAME".
OWN_COLUMNS = {"status", "reason", "side", "duplicate_of", "sha256", "rank", "match", "score", "group"} | {
    *("log10_lr", "verdict", "likely_writer", "closest", "letters", "turned", "warnings", "layout", "confidence")
}


@dataclass(frozen=True)
class Table:
    columns: list[str]
    rows: Iterable[Cells]  # may be readable only once


def carried(page: CasePage, writer: bool = True) -> Cells:
    cells = {
        f"sheet_{name}" if name in OWN_COLUMNS or name.startswith(("match_", "sheet_")) else name: cell
        for name, cell in page.columns.items()
    }
    return {"writer": page.writer, **cells} if writer and page.writer else cells


def columns_of(rows: Iterable[Cells]) -> list[str]:
    return list(dict.fromkeys(name for row in rows for name in row))


def rounded(number: Any, digits: int) -> float:
    return round(float(number), digits) + 0.0  # no "-0.0"


def remark_on(page: CasePage) -> str:
    if page.duplicate_of:
        return f"duplicate of {page.duplicate_of}"
    return "looks typed or printed" if page.sample and page.sample.printed else ""


def pages_table(pages: Sequence[CasePage]) -> Table:
    rows = [
        {
            "page": page.name,
            "status": "skipped" if page.sample is None else "ok",
            "reason": page.reason or remark_on(page),
            **({"side": page.side} if page.side else {}),
            "duplicate_of": page.duplicate_of,
            "letters": page.letters,
            "turned": page.sample and page.turned,
            "warnings": "; ".join(page.warnings),
            "sha256": page.sha256,
            **({"layout": page.layout.name} if page.layout else {}),
            **dict(zip(REGION_COLUMNS, page.region or (), strict=False)),
            **carried(page),
        }
        for page in natsorted(pages, key=lambda page: (page.side == "known", page.side, page.name))
    ]
    return Table(columns_of(rows) or ["page", "status", "reason"], rows)
