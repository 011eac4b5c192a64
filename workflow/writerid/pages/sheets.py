"""Label sheets, as CSV or xlsx: a `page` column, and optionally `writer`, a region and columns of the user's own."""

import csv
import datetime
import io
import re
import unicodedata
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from writerid.errors import InputError
from writerid.files import PathLike

Region = tuple[int, int, int, int]
REGION_COLUMNS = ("x", "y", "width", "height")
SEPARATORS = ",;\t|"


@dataclass(frozen=True)
class Label:
    page: str
    writer: str = ""
    region: Region | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    place: str = ""  # such as "labels.csv, row 7", for messages


def read_sheet(path: PathLike) -> list[Label]:
    path = Path(path)
    try:
        content = path.read_bytes()
        is_workbook = zipfile.is_zipfile(io.BytesIO(content))
        return labels_of(list(workbook_tables(content) if is_workbook else text_tables(content)), path.name)
    except OSError as error:
        raise InputError(f"The label sheet {path} cannot be read ({error.strerror or error}).") from error
    except (UnicodeDecodeError, csv.Error, KeyError, zipfile.BadZipFile) as error:
        raise InputError(
            f"The label sheet {path} is neither UTF-8 text nor an xlsx workbook ({error}). "
            'Save it as "CSV UTF-8" or xlsx.'
        ) from error


def text_tables(content: bytes) -> Iterator[list[list[str]]]:
    """The table under each separator that gives it a header."""
    text = content.decode("utf-8-sig")
    if "\0" in text:
        raise csv.Error("it holds NUL characters, as UTF-16 does")

    def rows(separator: str) -> Iterator[list[str]]:
        return csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)

    headers = {separator: next(filter(is_header, rows(separator)), []) for separator in SEPARATORS}
    yield list(rows(max(headers, key=lambda separator: len(headers[separator]))))


def workbook_tables(content: bytes) -> Iterator[list[list[str]]]:
    import openpyxl  # slow to import

    values, formulas = (openpyxl.load_workbook(io.BytesIO(content), data_only=only) for only in (True, False))
    for sheet, typed in zip(values.worksheets, formulas.worksheets, strict=True):
        table = [
            [shown(cell if cell.value is not None else typed.cell(cell.row, cell.column)) for cell in row]
            for row in sheet.iter_rows(min_row=1, min_col=1)
        ]
        for merged in sheet.merged_cells.ranges:  # one writer beside several pages
            for row in range(merged.min_row, merged.max_row):
                table[row][merged.min_col - 1] = table[merged.min_row - 1][merged.min_col - 1]
        yield table


def shown(cell: Any) -> str:
    """A cell's text as Excel shows it, so that 7 in the format 000 is writer 007."""
    value = cell.value
    if isinstance(value, int | float) and not isinstance(value, bool) and value == int(value):
        return str(int(value)).zfill(len(cell.number_format) if re.fullmatch("0+", cell.number_format) else 0)
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    return "" if value is None else str(value)


def tidy(cell: str) -> str:
    """Without spaces around it, and without the apostrophe that keeps a spreadsheet from running it."""
    return re.sub(r"^'(?=[=+\-@])", "", re.sub(r"^[\s\u200b\ufeff]+|[\s\u200b\ufeff]+$", "", cell))


def is_header(row: Sequence[str]) -> bool:
    return "page" in (tidy(cell).lower() for cell in row)


def labels_of(tables: Sequence[Sequence[Sequence[str]]], sheet: str) -> list[Label]:
    tables = [table for table in tables if any(map(is_header, table))]
    if not tables:
        raise InputError(f'{sheet} has no column called "page". Give it a header row such as: page,writer')
    if len(tables) > 1:
        raise InputError(f'{sheet} has {len(tables)} worksheets with a column "page". Save the right one on its own.')
    rows = [(f"{sheet}, row {number}", [tidy(cell) for cell in row]) for number, row in enumerate(tables[0], 1)]
    start = next(index for index, (_, row) in enumerate(rows) if is_header(row))
    header = column_names(rows[start][1], sheet)
    labels = [
        label_of(header, row, place)
        for place, row in rows[start + 1 :]
        if any(row) and row != rows[start][1]  # sheets that were pasted together repeat the header
    ]
    if not labels:
        raise InputError(f"{sheet} has no rows below its header.")
    return labels


def column_names(row: Sequence[str], sheet: str) -> list[str]:
    names = [name.lower() if name.lower() in ("page", "writer", *REGION_COLUMNS) else name for name in row]
    for name in filter(None, names):
        if names.count(name) > 1:
            raise InputError(f'{sheet} has two columns called "{name}". Rename or remove one.')
    if {"x", "y"} & set(names) and not set(REGION_COLUMNS) <= set(names):
        raise InputError(f"{sheet}: a region needs all of the columns {', '.join(REGION_COLUMNS)}.")
    return names


def label_of(header: Sequence[str], row: Sequence[str], place: str) -> Label:
    if any(row[len(header) :]):
        raise InputError(f"{place} has more cells than the header. Put quotes around text that holds the separator.")
    cells = {name: cell for name, cell in zip(header, [*row, *[""] * len(header)], strict=False) if name}
    page, writer = cells.pop("page"), cells.pop("writer", "")
    if not page:
        raise InputError(f"{place} names no page. Fill it in, or remove the row.")
    if "\n" in page + writer:
        raise InputError(f"{place}: the page or the writer runs over several lines. Is a quote left open?")
    region = region_of([cells.pop(name) for name in REGION_COLUMNS], place) if "x" in cells else None
    return Label(page, writer, region, cells, place)


def region_of(cells: Sequence[str], place: str) -> Region | None:
    if not any(cells):
        return None
    # 1.200 is refused: it is twelve hundred in half of Europe.
    numbers = [re.fullmatch(r"(\d+)([.,]0{1,2})?", cell) for cell in cells]
    x, y, width, height = (int(number[1]) if number else -1 for number in numbers)
    if min(x, y, width - 1, height - 1) < 0:
        raise InputError(
            f"{place}: the region {' '.join(map(repr, cells))} is not x, y, width and height in whole pixels, "
            "such as 0, 300, 2400, 1500."
        )
    return x, y, width, height


def comparable(name: str) -> str:
    """One spelling for "ü" composed, as it is typed, and decomposed, as macOS stores it; and one space."""
    return unicodedata.normalize("NFC", name).replace("\N{NO-BREAK SPACE}", " ")
