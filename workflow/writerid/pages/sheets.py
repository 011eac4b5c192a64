"""Label sheets, as CSV or xlsx: a `page` column, and optionally `writer`, a region and columns of the user's own."""

import csv
import datetime
import io
import re
import unicodedata
import warnings
import zipfile
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from writerid.errors import InputError
from writerid.files import PathLike

Region = tuple[int, int, int, int]
REGION_COLUMNS = ("x", "y", "width", "height")
SEPARATORS = ",;\t|"
SAVE_AGAIN = 'Save the label sheet as "CSV UTF-8" or "Excel Workbook".'
SPREADSHEET_ERROR = re.compile(r"#(N/A|NAME\?|(DIV/0|NULL|NUM|REF|VALUE|SPILL|CALC)!)")
LITERAL = r'(?:"[^"]*"|[\\_].|[-A-Z ])*?'  # text in a number format; "_" adds padding
NUMBER_FORMAT = re.compile(
    rf"(?P<before>{LITERAL})(?=[#0])[#,]*(?P<zeros>0*)(\.(?P<decimals>0+))?(?P<after>{LITERAL})(;.*)?"
)


@dataclass(frozen=True)
class Label:
    page: str
    writer: str = ""
    region: Region | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    place: str = ""  # such as "labels.csv, row 7", for messages


def read_sheet(path: PathLike, may_be_empty: bool = False) -> list[Label]:
    path = Path(path)
    try:
        content = path.read_bytes()
        is_workbook = zipfile.is_zipfile(io.BytesIO(content))
        tables = workbook_tables(content, path.name) if is_workbook else [text_table(content, path.name)]
        return labels_of(tables, path.name, may_be_empty)
    except OSError as error:
        raise InputError(f"The label sheet {path} cannot be read ({error.strerror or error}).") from error
    except (UnicodeDecodeError, csv.Error, zipfile.BadZipFile) as error:
        raise InputError(f"{path} is neither UTF-8 text nor an xlsx workbook ({error}). {SAVE_AGAIN}") from error


def text_table(content: bytes, sheet: str) -> list[list[str]]:
    """The table under the separator that gives it the longest header."""
    text = content.decode("utf-8-sig")
    if "\0" in text:
        raise csv.Error("it holds NUL characters, as UTF-16 does")

    lines = io.StringIO(text, newline="").readlines()
    reader = partial(csv.reader, skipinitialspace=True)

    def header(separator: str) -> list[str]:
        return next(filter(is_header, (next(reader([line], delimiter=separator)) for line in lines)), [])

    separator = max(SEPARATORS, key=lambda separator: len(header(separator)))
    rows, start = reader(lines, delimiter=separator), 0
    table: list[list[str]] = []
    try:
        for row in rows:
            if any("\n" in cell or "\r" in cell for cell in row):  # only here can a stray quote swallow other rows
                list(reader(lines[start : rows.line_num], delimiter=separator, strict=True))
            table.append(row)
            start = rows.line_num
    except csv.Error as error:
        raise InputError(f"{sheet}, row {len(table) + 1} has a quote left open. Close or remove it.") from error
    return table


def workbook_tables(content: bytes, sheet: str) -> list[list[list[str]]]:
    import openpyxl  # slow to import

    try:
        with warnings.catch_warnings(action="ignore"):  # about what saving the workbook would lose
            values, typed = (openpyxl.load_workbook(io.BytesIO(content), data_only=only) for only in (True, False))
    except Exception as error:  # damage shows as nearly any kind
        raise InputError(f"{sheet} is damaged, or is not an xlsx workbook ({error}). {SAVE_AGAIN}") from error
    if not values.worksheets:
        raise InputError(f'{sheet} has no worksheet that can be read, as with "Strict Open XML". {SAVE_AGAIN}')
    return [table_of(*pair, sheet) for pair in zip(values.worksheets, typed.worksheets, strict=True)]


def table_of(values: Any, typed: Any, sheet: str) -> list[list[str]]:
    """Only the cells in the file are visited: iter_rows would make all those up to the farthest coloured one."""
    texts: dict[int, dict[int, str]] = defaultdict(dict)
    headings: dict[int, str] = {}
    for (row, column), source in sorted(typed._cells.items()):
        if source.value is not None:
            cell, heading = values.cell(row, column), headings.get(column)
            text = None if cell.value is None and cell.data_type == "n" else displayed(cell, heading in REGION_COLUMNS)
            if text is None and heading == "writer":
                cause = "a formula with no result" if cell.value is None else f"in the format {cell.number_format}"
                raise InputError(f"{sheet}, row {row}: the writer is {cause}. Type it as text, or save as CSV UTF-8.")
            texts[row][column] = text = str(cell.value or source.value) if text is None else text
            if tidy(text).lower() in ("writer", *REGION_COLUMNS):
                headings.setdefault(column, tidy(text).lower())
    for merged in values.merged_cells.ranges:  # one writer beside several pages
        for row in range(merged.min_row + 1, merged.max_row + 1):
            texts[row][merged.min_col] = texts[merged.min_row].get(merged.min_col, "")
    columns = sorted({column for cells in texts.values() for column in cells})
    table: list[list[str]] = [[]] * max(texts, default=0)
    for row, cells in texts.items():
        table[row - 1] = [cells.get(column, "") for column in columns]
    return table


def displayed(cell: Any, plain: bool) -> str | None:
    """A cell's text as Excel shows it, so that 7 in the format "W"000 is writer W007. None if that is not certain."""
    value = cell.value
    if value is None or cell.data_type == "e":  # an empty result, or an error such as #N/A
        return ""
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    if isinstance(value, bool) or not isinstance(value, int | float):
        return str(value)
    if plain or cell.number_format.lower() in ("general", "@"):
        return str(value).removesuffix(".0")
    parts = NUMBER_FORMAT.fullmatch(cell.number_format)
    if not parts or value != round(value, decimals := len(parts["decimals"] or "")):
        return None
    number = f"{value:.{decimals}f}".zfill(len(parts["zeros"]) + (decimals and decimals + 1))
    return re.sub(r'"([^"]*)"|\\(.)|_.', r"\1\2", parts["before"] + number + parts["after"])


def tidy(cell: str) -> str:
    """Without spaces around it, and without the apostrophe that keeps a spreadsheet from running it."""
    return re.sub(r"^'(?=[=+\-@])", "", re.sub(r"^[\s\u200b\ufeff]+|[\s\u200b\ufeff]+$", "", cell))


def is_header(row: Sequence[str]) -> bool:
    return "page" in (tidy(cell).lower() for cell in row)


def labels_of(tables: Sequence[Sequence[Sequence[str]]], sheet: str, may_be_empty: bool = False) -> list[Label]:
    tables = [table for table in tables if any(map(is_header, table))]
    if not tables:
        raise InputError(f'{sheet} has no column called "page". Give it a header row such as: page,writer')
    if len(tables) > 1:
        raise InputError(f'{sheet} has {len(tables)} worksheets with a column "page". Save the right one on its own.')
    rows = [(f"{sheet}, row {number}", list(map(tidy, row))) for number, row in enumerate(tables[0], 1) if row]
    start = next(index for index, (_, row) in enumerate(rows) if is_header(row))
    header = column_names(rows[start][1], sheet)
    labels = [
        label_of(header, row, place)
        for place, row in rows[start + 1 :]
        if any(row) and row != rows[start][1]  # sheets that were pasted together repeat the header
    ]
    if not labels and not may_be_empty:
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
    return Label(page, "" if SPREADSHEET_ERROR.fullmatch(writer) else writer, region, cells, place)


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
