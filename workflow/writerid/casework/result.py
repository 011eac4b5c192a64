"""What a command finds. Its tables, its answer in the terminal and its report are all drawn from this."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from writerid.casework import wording
from writerid.casework.tables import Table, pages_table
from writerid.casework.wording import counted, shortened
from writerid.collection.case_pages import CasePage
from writerid.methods.method import Method
from writerid.methods.versions import versions
from writerid.pages.labels import NO_SUCH_SCAN
from writerid.report.case.view import View
from writerid.report.case.writing import write_view


@dataclass(frozen=True)
class Result(ABC):
    method: Method
    pages: Sequence[CasePage]  # the usable ones, which every index refers to
    skipped: Sequence[CasePage]
    # Further files for the output folder, each with the function that writes it.
    files: Mapping[str, Callable[[Path], None]] = field(default_factory=dict, kw_only=True)
    keeps: Sequence[str] = field(default=(), kw_only=True)  # tables of an earlier run that this one leaves in place

    @abstractmethod
    def own_tables(self) -> dict[str, Table]: ...

    @abstractmethod
    def own_lines(self) -> Iterator[str]: ...

    @abstractmethod
    def view(self) -> View: ...

    def tables(self) -> dict[str, Table]:
        return {"pages": pages_table([*self.pages, *self.skipped]), **self.own_tables()}

    def lines(self) -> Iterator[str]:
        yield from self.own_lines()
        if duplicates := sum(bool(page.duplicate_of) for page in self.pages):
            yield f"{counted(duplicates, 'duplicate')} of another scan, not counted as evidence: see pages.csv."
        if turned := sum(bool(page.turned) for page in self.pages):
            yield f"Turned {counted(turned, 'page')} upright: see pages.csv."
        yield from warning_lines(self.pages)
        # A catalogue may well cover more than this folder, and its rows must not bury the bad files.
        if absent := [page.name for page in self.skipped if page.reason.startswith(NO_SUCH_SCAN)]:
            yield f"No scan was found for {counted(len(absent), 'row')} of the label sheet, such as {absent[0]}."
        if skipped := [page for page in self.skipped if not page.reason.startswith(NO_SUCH_SCAN)]:
            yield f"Skipped {counted(len(skipped), 'page')}:"
            yield from shortened([f"{page.name}: {page.reason}" for page in skipped], "pages.csv")

    def write_report(self, folder: Path, threads: int) -> None:
        write_view(self.view(), folder, threads, result=self, wording=wording, versions=versions())


def warning_lines(pages: Sequence[CasePage]) -> list[str]:
    """A line for each kind of warning, however many pages have it."""
    warned = [page for page in pages if page.warnings]
    lines = []
    for warning, count in Counter(warning for page in warned for warning in page.warnings).most_common():
        first = next(page.name for page in warned if warning in page.warnings)
        lines.append(f"{warning}: {first}" + f" and {count - 1:,} more, in pages.csv" * (count > 1))
    return [f"Check {counted(len(warned), 'page')}:", *shortened(lines, "pages.csv")] if warned else []
