"""A result as tables: the CSV files, and the Python interface's DataFrames."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from writerid.casework.results import CasePage, IdentifyResult, Result, SearchResult, VerifyResult
from writerid.pages.sheets import REGION_COLUMNS

Row = dict[str, Any]
# A column of the sheet with one of these names is carried as "sheet_NAME".
OWN_COLUMNS = {"status", "reason", "side", "duplicate_of", "sha256", "rank", "match", "score", "group"} | {
    *("log10_lr", "verdict", "likely_writer", "closest", "letters")
}


@dataclass(frozen=True)
class Table:
    columns: list[str]
    rows: Iterable[Row]  # may be readable only once


def tables_of(result: Result) -> dict[str, Table]:
    if isinstance(result, SearchResult):
        return {"pages": pages_table([*result.pages, *result.skipped]), **search_tables(result)}
    if isinstance(result, IdentifyResult):
        return {"pages": pages_table([*result.questioned, *result.known, *result.skipped]), **identify_tables(result)}
    if isinstance(result, VerifyResult):
        return {"pages": pages_table([*result.a, *result.b, *result.skipped]), "verify": verify_table(result)}
    return {"pages": pages_table([*result.pages, *result.skipped])}


def carried(page: CasePage, writer: bool = True) -> Row:
    cells = {
        f"sheet_{name}" if name in OWN_COLUMNS or name.startswith(("match_", "sheet_")) else name: cell
        for name, cell in page.columns.items()
    }
    return {"writer": page.writer, **cells} if writer and page.writer else cells


def columns_of(rows: Iterable[Row]) -> list[str]:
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
            "letters": page.sample and round(page.sample.letters),
            "sha256": page.sha256,
            **dict(zip(REGION_COLUMNS, page.region or (), strict=False)),
            **carried(page),
        }
        for page in sorted(pages, key=lambda page: (page.side == "known", page.side, page.name))
    ]
    return Table(columns_of(rows) or ["page", "status", "reason"], rows)


def search_tables(result: SearchResult) -> dict[str, Table]:
    names = [page.name for page in result.pages]
    own = [carried(page) for page in result.pages]
    extra = columns_of(own)

    def matches() -> Iterator[Row]:
        for query, found, scores in zip(result.queries, result.matches.tolist(), result.scores.tolist(), strict=True):
            for rank, (match, score) in enumerate(zip(found, scores, strict=True), 1):
                if match >= 0:
                    row = {"page": names[query], "rank": rank, "match": names[match], "score": rounded(score, 5)}
                    yield row | own[query] | {f"match_{name}": cell for name, cell in own[match].items()}

    tables = {"matches": Table(["page", "rank", "match", "score", *extra, *(f"match_{n}" for n in extra)], matches())}
    if result.groups is not None:
        rows = [{"page": names[page], "group": group, **own[page]} for page, group in enumerate(result.groups.tolist())]
        tables["groups"] = Table(["page", "group", *extra], rows)
    if result.accuracy:
        rows = [{"metric": metric, "value": round(value, 2)} for metric, value in result.accuracy.items()]
        tables["accuracy"] = Table(["metric", "value"], rows)
    if result.groups is not None and "writer" in extra:
        rows = [
            {"page": names[s.page], "likely_writer": s.likely_writer, "closest": names[s.closest], **own[s.page]}
            for s in result.suspects
        ]
        others = [name for name in extra if name != "writer"]
        tables["mislabelled"] = Table(["page", "writer", "likely_writer", "closest", *others], rows)
    return tables


def identify_tables(result: IdentifyResult) -> dict[str, Table]:
    own = [carried(page, writer=False) for page in result.questioned]
    shared: dict[str, Row] = {}  # the cells on which all of a writer's pages agree
    for page in result.known:
        cells = carried(page, writer=False)
        shared[page.writer] = {n: cell for n, cell in shared.get(page.writer, cells).items() if cells.get(n) == cell}
    theirs = [{f"match_{name}": cell for name, cell in shared[writer].items()} for writer in result.writers]
    writers = (
        {
            "page": page.name,
            "rank": rank,
            "writer": result.writers[writer],
            "score": rounded(result.scores[index, writer], 5),
            "log10_lr": rounded(result.log10_lr[index, writer], 3),
            **own[index],
            **theirs[writer],
        }
        for index, page in enumerate(result.questioned)
        for rank, writer in enumerate(result.ranking[index].tolist(), 1)
    )
    verdicts = [
        {"page": page.name, "verdict": verdict.verdict, "writer": verdict.writer, "reason": verdict.reason, **cells}
        for page, verdict, cells in zip(result.questioned, result.verdicts, own, strict=True)
    ]
    return {
        "writers": Table(["page", "rank", "writer", "score", "log10_lr", *columns_of([*own, *theirs])], writers),
        "verdicts": Table(columns_of(verdicts), verdicts),
    }


def verify_table(result: VerifyResult) -> Table:
    row = {
        "a": result.names[0],
        "b": result.names[1],
        "score": rounded(result.score, 5),
        "log10_lr": rounded(result.log10_lr, 3),
        "verdict": result.verdict,
        "reason": result.reason,
    }
    return Table(list(row), [row])
