"""search, identify and verify from Python. They run the same functions as the commands, in memory, and write nothing.

Pages are a folder, a file or an array; a list of those; or a mapping from names to them. An array is grey, RGB or
RGBA. Each function returns the command's tables as DataFrames, under the names of its CSV files.
"""

import os
import warnings
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, cast

import pandas as pd
from PIL import Image

from writerid.arrays import Array
from writerid.casework.hits import find_hits
from writerid.casework.result import Result
from writerid.collection.case_pages import CasePage
from writerid.collection.intake import Intake
from writerid.commands import identify as identifying
from writerid.commands import search as searching
from writerid.commands import verify as verifying
from writerid.errors import InputError
from writerid.files import PathLike
from writerid.methods.model_file import load_method
from writerid.pages.folders import printable
from writerid.pages.labels import with_confirmed, with_labels, with_writers
from writerid.pages.layout_files import layout_hint, with_layouts
from writerid.pages.scans import Checksums, Scan, scan_of_image, scans_in
from writerid.pages.sheets import Label, labels_of, read_sheet
from writerid.parallel import usable_cores

Pages = PathLike | Array | Sequence[Any] | Mapping[Any, Any]
type Labels = PathLike | pd.DataFrame | Mapping[str, str] | None
type Zones = str | Sequence[str] | None


@dataclass(frozen=True)
class Search:
    matches: pd.DataFrame
    pages: pd.DataFrame
    groups: pd.DataFrame | None = None  # None with `only`
    passages: pd.DataFrame | None = None
    runs: pd.DataFrame | None = None
    accuracy: pd.DataFrame | None = None  # None without writers
    mislabelled: pd.DataFrame | None = None


@dataclass(frozen=True)
class Identification:
    verdicts: pd.DataFrame
    writers: pd.DataFrame
    pages: pd.DataFrame


def search(
    pages: Pages,
    *,
    labels: Labels = None,
    layout: PathLike | None = None,
    zones: Zones = None,
    writers_from_folders: bool = False,
    top: int = 10,
    adapt: bool = True,
    exclude_same: str | None = None,
    only: Collection[str] | None = None,
    confirmed: Labels = None,
    model: PathLike | None = None,
    method: str = "default",
    threads: int | None = None,
) -> Search:
    """Each page's closest pages, and groups of likely the same hand. `only` names the pages to rank."""
    if top < 1:
        raise InputError(f"top must be 1 or more, not {top}.")
    intake = intake_of(model, method, threads)
    encoded = take_in(intake, {"": pages}, labels, layout, zones, writers_from_folders, confirmed)
    only = {only} if isinstance(only, str) else only
    if unknown := set(only or ()) - {page.name for page in encoded}:
        raise InputError(f"`only` names pages that are not there: {sorted(unknown)}")
    result = searching.search(intake.method, encoded, top, adapt, exclude_same, only, intake.threads, {})
    return Search(**tables_of(result))


def search_like(
    sample: Pages,
    pages: Pages,
    *,
    labels: Labels = None,
    layout: PathLike | None = None,
    zones: Zones = None,
    model: PathLike | None = None,
    method: str = "default",
    threads: int | None = None,
) -> pd.DataFrame:
    """The pages, closest to the sample's writer first. `attrs` are as from `verify`."""
    intake = intake_of(model, method, threads)
    encoded = take_in(intake, {"": pages, "like": sample}, labels, layout, zones)
    return with_pages("hits", find_hits(intake.method, encoded))


def identify(
    questioned: Pages,
    known: Pages,
    *,
    labels: Labels = None,
    layout: PathLike | None = None,
    zones: Zones = None,
    model: PathLike | None = None,
    method: str = "default",
    threads: int | None = None,
) -> Identification:
    """The known writers ranked for each questioned page, and a verdict. `known` may map writers to their pages."""
    intake = intake_of(model, method, threads)
    encoded = take_in(intake, {"questioned": questioned, "known": known}, labels, layout, zones)
    return Identification(**tables_of(identifying.identify(intake.method, encoded)))


def verify(
    a: Pages,
    b: Pages,
    *,
    labels: Labels = None,
    layout: PathLike | None = None,
    zones: Zones = None,
    model: PathLike | None = None,
    method: str = "default",
    threads: int | None = None,
) -> pd.DataFrame:
    """One row with the likelihood ratio for one writer against two.

    `attrs["skipped"]` has the pages left out, and `attrs["pages"]` the rows of pages.csv.
    """
    intake = intake_of(model, method, threads)
    names = [Path(pages if isinstance(pages, str | os.PathLike) else side) for side, pages in (("a", a), ("b", b))]
    result = verifying.verify(intake.method, take_in(intake, {"a": a, "b": b}, labels, layout, zones), *names)
    return with_pages("verify", result)


def with_pages(table: str, result: Result) -> pd.DataFrame:
    frame = tables_of(result)[table]
    frame.attrs["skipped"] = {page.name: page.reason for page in result.skipped}
    frame.attrs["pages"] = list(result.tables()["pages"].rows)  # pandas compares attrs, which fails on a DataFrame
    return frame


def intake_of(model: PathLike | None, method: str, threads: int | None) -> Intake:
    return Intake(load_method(model, method), threads or usable_cores())


def take_in(
    intake: Intake,
    sides: Mapping[str, Pages],
    labels: Labels,
    layout: PathLike | None,
    zones: Zones,
    from_folders: bool = False,
    confirmed: Labels = None,
) -> list[CasePage]:
    scans = [scan for side, pages in sides.items() for scan in scans_of(pages, side, intake.threads)]
    for sheet, heading, apply in (labels, "writer", with_labels), (confirmed, "hand", with_confirmed):
        if sheet is not None:
            scans = apply(scans, *rows_of(sheet, heading))
    paths = [pages for pages in sides.values() if isinstance(pages, str | os.PathLike)]
    if layout is None and (hint := layout_hint(paths, scans)):
        warnings.warn(hint.replace("--layout ", "layout=", 1), stacklevel=3)
    return intake.encode(with_layouts(with_writers(scans, from_folders), layout, zones))


def rows_of(sheet: PathLike | pd.DataFrame | Mapping[str, str], heading: str) -> tuple[list[Label], Path]:
    """With the folder that their paths start from. A mapping's values go under `heading`."""
    may_be_empty = heading == "hand"  # nothing is confirmed yet
    if isinstance(sheet, str | os.PathLike):
        return read_sheet(Path(sheet), may_be_empty), Path(sheet).absolute().parent
    frame = sheet if isinstance(sheet, pd.DataFrame) else pd.DataFrame(sheet.items(), columns=["page", heading])
    cells = frame.convert_dtypes().astype("string").fillna("").to_numpy().tolist()
    return labels_of([[list(map(str, frame.columns)), *cells]], "labels", may_be_empty), Path.cwd()


def scans_of(pages: Pages, side: str, threads: int, name: str = "") -> list[Scan]:
    """A list's arrays are named by position, and its paths as given. A mapping's keys are like subfolders."""
    if isinstance(pages, str | os.PathLike):
        found = scans_in(pages, side, Checksums(), threads)
        if Path(pages).is_dir():
            return [replace(scan, name=f"{name}/{scan.name}") if name else scan for scan in found]
        file = printable(Path(pages).name)
        return [replace(scan, name=(name or file) + scan.name.removeprefix(file)) for scan in found]
    if isinstance(pages, Mapping):
        items = [(str(key), value) for key, value in pages.items()]
    elif is_image(pages):
        return [scan_of_image(name or "0", side, cast(Any, pages))]
    else:
        items = [(printable(str(p)) if isinstance(p, str | os.PathLike) else str(n), p) for n, p in enumerate(pages)]
    scans = []
    for key, value in items:
        found = scans_of(value, side, threads, f"{name}/{key}" if name else key)
        if side == "known" and not name and isinstance(pages, Mapping):
            found = [replace(scan, label=replace(scan.label, writer=key)) for scan in found]
        scans += found
    return scans


def is_image(pages: Any) -> bool:
    """A numpy or Pillow image, and not a stack or a column of them."""
    if isinstance(pages, Image.Image):  # asking for its array would decode it
        return True
    if not hasattr(pages, "__array_interface__") or isinstance(pages, pd.Series):
        return False
    shape = pages.__array_interface__["shape"]
    return len(shape) == 2 or (len(shape) == 3 and shape[2] <= 4)


def tables_of(result: Result) -> dict[str, pd.DataFrame]:
    return {name: pd.DataFrame(list(table.rows), columns=table.columns) for name, table in result.tables().items()}
