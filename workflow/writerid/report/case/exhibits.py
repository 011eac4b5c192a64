"""The data from which a report's scripts draw pages, charts and ratios, on demand."""

from typing import Any

from writerid.collection.case_pages import CasePage
from writerid.report.case.charts import Charts, key_of, pair_key
from writerid.report.case.view import View


def exhibits_of(view: View, charts: Charts, threads: int) -> dict[str, Any]:
    pages = view.pages
    sides = {index: [(pages[index], hand) for hand in range(len(pages[index].hands))] for index in view.shown()}
    pairs = {f"{a} {b}": ((pages[a], ours), (pages[b], theirs)) for (a, ours), (b, theirs) in view.pairs()}
    charts.make([side for own in sides.values() for side in own], pairs.values(), threads)
    return {
        "pages": {
            index: exhibit_of(pages[index]) | {"hands": [charts.writing[key_of(side)] for side in own]}
            for index, own in sides.items()
        },
        "cases": [vars(query) | {"candidates": [*map(vars, query.candidates)]} for query in view.queries],
        "charts": {name: charts.pairs[pair_key(*pair)] for name, pair in pairs.items()},
        **view.extras,
    }


def exhibit_of(page: CasePage) -> dict[str, Any]:
    assert page.pictures and page.sample
    return {
        "name": page.name,
        "writer": page.writer,
        "columns": [[name, cell] for name, cell in page.columns.items() if cell],
        "region": page.region,
        "duplicateOf": page.duplicate_of,
        "letters": page.letters,
        "turned": page.turned,
        "warnings": page.warnings,
        "printed": page.pictures.printed,
        "key": page.pictures.key,
        "detailed": page.pictures.detailed,
        "passages": [
            {"hand": each.hand, "letters": round(each.letters), "outline": each.outline}
            for each in page.division.passages
            if page.division.hands
        ],
        "size": page.pictures.scan_size,
        "inkSize": page.pictures.ink_size,
        "inkToScan": [round(row[column], 5) for column in range(3) for row in page.pictures.ink_to_scan],
    }
