"""The data from which a report's scripts draw pages, places and ratios, on demand."""

from typing import Any

from writerid.collection.case_pages import CasePage
from writerid.report.case.places import Places, key_of, pair_key
from writerid.report.case.view import View


def exhibits_of(view: View, places: Places, threads: int) -> dict[str, Any]:
    pages, shown, pairs = view.pages, view.shown(), list(view.pairs())
    places.find([pages[index] for index in shown], [(pages[a], pages[b]) for a, b in pairs], threads)
    return {
        "pages": {index: exhibit_of(pages[index]) | places.writing[key_of(pages[index])] for index in shown},
        "cases": [vars(query) | {"candidates": [*map(vars, query.candidates)]} for query in view.queries],
        "places": {
            f"{a} {b}": places.pairs[pair_key(pages[a], pages[b])] for pair in pairs for a, b in (pair, pair[::-1])
        },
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
        "size": page.pictures.scan_size,
        "inkSize": page.pictures.ink_size,
        "inkToScan": [round(row[column], 5) for column in range(3) for row in page.pictures.ink_to_scan],
    }
