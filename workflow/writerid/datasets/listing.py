"""A data set as the later stages see it: one row for each page. Importing this needs only the standard library."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any

from writerid.errors import InputError
from writerid.files import PathLike, read_csv, write_csv

if TYPE_CHECKING:
    from writerid.arrays import Array


@dataclass(frozen=True)
class ListedPage:
    page: str  # the file's name, or its path in the set's folder if names repeat
    path: str
    writer: str
    language: str = ""
    document: str = ""  # shared by the parts of one text, such as the lines of a paragraph
    frame: int = 0  # in a file of several pages
    crop: str = ""  # "form" for the handwritten field of an IAM form, or a region as "x y width height"
    stamp: str = ""  # size and times, so that a changed page or layout changes the listing
    layout: str = ""  # the path of the page's ALTO file, if it has one

    @property
    def holds_descriptors(self) -> bool:
        return self.path.endswith(".npy")

    @property
    def has_known_writer(self) -> bool:
        """A page from a volume in many hands is listed as its own writer, though it may share its hand with another."""
        return "/" not in self.writer

    def grey(self) -> Array:
        from writerid.pages.images import read_page

        with never_skipped(self.path):
            page = read_page(self.path, self.frame)
            if self.crop == "form":
                from writerid.datasets.cropping import handwritten_field

                return handwritten_field(page.grey)
            return page.crop(*map(int, self.crop.split())) if self.crop else page.grey


@contextmanager
def never_skipped(path: PathLike) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(
            f"Can't use {path}: {error}. No page of a data set is skipped, so replace the file and run again."
        ) from error


def write_listing(path: PathLike, pages: list[ListedPage]) -> None:
    write_csv(path, [field.name for field in fields(ListedPage)], map(vars, pages))


def read_listing(path: PathLike) -> list[ListedPage]:
    guard = re.compile(r"^'(?=[=+\-@])")  # what write_csv puts before text that looks like a formula
    rows: list[dict[str, Any]] = [{key: guard.sub("", cell) for key, cell in row.items()} for row in read_csv(path)]
    return [ListedPage(frame=int(row.pop("frame")), **row) for row in rows]


def documents(pages: list[ListedPage]) -> dict[str, list[int]]:
    """The row numbers of each document's parts, for pooling them."""
    rows: dict[str, list[int]] = {}
    for row, page in enumerate(pages):
        rows.setdefault(page.document, []).append(row)
    return rows
