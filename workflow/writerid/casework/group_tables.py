"""The groups of a search as tables: by page, by passage, and in runs along the collection."""

import math
from collections.abc import Sequence

from writerid.casework.tables import Table, carried, columns_of, rounded
from writerid.collection.case_pages import CasePage
from writerid.collection.groups import Groups
from writerid.collection.naming import runs
from writerid.pages.sheets import REGION_COLUMNS


def group_tables(pages: Sequence[CasePage], groups: Groups) -> dict[str, Table]:
    def cells(row: int, hand: int) -> dict[str, object]:
        confidence = groups.confidences[row][hand]
        stated = None if math.isnan(confidence) else rounded(confidence, 2)
        return {"page": pages[row].name, "group": groups.names[row][hand], "confidence": stated}

    by_page = [cells(row, 0) | carried(page) for row, page in enumerate(pages)]
    by_passage = [
        cells(row, each.hand)
        | dict(zip(REGION_COLUMNS, each.box, strict=True))
        | {"passage": number, "letters": round(each.letters)}
        for row, page in enumerate(pages)
        for number, each in enumerate(page.division.passages, 1)
    ]
    by_run = [
        {"group": group, "first": pages[rows[0]].name, "last": pages[rows[-1]].name, "pages": len(rows)}
        for group, rows in runs(groups.of_pages)
    ]
    return {
        "groups": Table(columns_of(by_page), by_page),
        "passages": Table(["page", "passage", "group", *REGION_COLUMNS, "letters", "confidence"], by_passage),
        "runs": Table(["group", "first", "last", "pages"], by_run),
    }
