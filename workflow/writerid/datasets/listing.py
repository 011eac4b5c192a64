"""A data set as the later stages see it: one row for each page. Importing this needs only the standard library."""

from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import TYPE_CHECKING

from writerid.errors import InputError
from writerid.files import PathLike, read_csv, write_csv

if TYPE_CHECKING:
    from writerid.pages.images import Page


@dataclass(frozen=True)
class ListedPage:
    page: str  # the file's name, or its path in the set's folder if names repeat
    path: str
    writer: str
    language: str = ""
    document: str = ""  # shared by the parts of one text, such as the lines of a paragraph
    crop: str = ""  # "form" for the handwritten field of an IAM form
    stamp: str = ""  # size and time, so that a changed page changes the listing

    @property
    def holds_descriptors(self) -> bool:
        return Path(self.path).suffix.lower() == ".npy"

    def read(self) -> "Page":
        from writerid.pages.images import read_page

        try:
            return read_page(Path(self.path))
        except InputError as error:
            raise InputError(
                f"Can't use {self.path}: {error} No page of a data set is skipped, so replace the file and run again."
            ) from error


def write_listing(path: PathLike, pages: list[ListedPage]) -> None:
    write_csv(path, [field.name for field in fields(ListedPage)], map(asdict, pages))


def read_listing(path: PathLike) -> list[ListedPage]:
    return [ListedPage(**row) for row in read_csv(path)]


def documents(pages: list[ListedPage]) -> dict[str, list[int]]:
    """The row numbers of each document's parts, for pooling them."""
    rows: dict[str, list[int]] = {}
    for row, page in enumerate(pages):
        rows.setdefault(page.document, []).append(row)
    return rows
