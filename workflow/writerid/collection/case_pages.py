"""The pages that were given to a command, once they are encoded or set aside."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations

from natsort import natsorted

from writerid.collection.pictures import Pictures
from writerid.errors import InputError
from writerid.methods.passages import ONE_HAND, Division
from writerid.methods.sample import Sample, first_copies
from writerid.pages.layout_masks import PageLayout


@dataclass(frozen=True)
class CasePage:
    """One of the pages given, usable or not."""

    name: str
    side: str  # "" in search and train, or "like"; "questioned" or "known"; "a" or "b"
    sample: Sample | None = None  # None if the page was skipped
    reason: str = ""  # why it was skipped
    sha256: str = ""  # of the whole file
    writer: str = ""
    region: tuple[int, int, int, int] | None = None  # x, y, width and height on the upright scan
    columns: Mapping[str, str] = field(default_factory=dict)  # the label sheet's other columns
    duplicate_of: str = ""  # the page that stands for the same piece of writing
    pictures: Pictures | None = None  # None if skipped, and in the Python interface
    turned: int = 0  # degrees clockwise by which the scan was turned upright
    warnings: tuple[str, ...] = ()  # what a person should check
    layout: PageLayout | None = None
    division: Division = Division()
    hand: str = ""  # the name that the user has confirmed for its main hand

    @property
    def hands(self) -> Sequence[Sample]:
        """The main one first."""
        return self.division.hands or samples_of([self])

    @property
    def hands_as_evidence(self) -> list[Sample]:
        """With the page's landmarks, so that a crop of one of them is known."""
        return [replace(hand, landmarks=whole.landmarks) for whole in samples_of([self]) for hand in self.hands]

    @property
    def letters(self) -> int | None:
        """Of handwriting. The sample of a printed page counts its print."""
        return None if self.sample is None else 0 if self.sample.printed else round(self.sample.letters)


def samples_of(pages: Sequence[CasePage]) -> list[Sample]:
    return [page.sample for page in pages if page.sample is not None]


def evidence_of(pages: Sequence[CasePage]) -> list[Sample]:
    """What of each page may be taken for one person's writing."""
    return [page.division.evidence(page.sample) for page in pages if page.sample is not None]


def evidence_of_one_writer(pages: Sequence[CasePage]) -> list[Sample]:
    """For pooling. It is all marked as mixed if the labels name several writers, or a scan's regions are unalike."""
    samples, regions = evidence_of(pages), [row for row, page in enumerate(pages) if page.region]
    unalike = (
        pages[a].sha256 == pages[b].sha256 and samples[a].vector @ samples[b].vector < ONE_HAND
        for a, b in combinations(regions, 2)
    )
    several = len({page.writer for page in pages} - {""}) > 1 or any(unalike)
    return [replace(sample, mixed=True) for sample in samples] if several else samples


def usable_pages(pages: Sequence[CasePage], side: str) -> list[CasePage]:
    """Those of one side, in natural order. There must be one at least."""
    given = natsorted((page for page in pages if page.side == side), key=lambda page: page.name)
    if usable := [page for page in given if page.sample is not None]:
        return usable
    where = {"": "", "a": " in A", "b": " in B", "like": " in the sample"}.get(side, f" among the {side} pages")
    reasons = "".join(f"\n  {page.name}: {page.reason}" for page in given[:5]) + "\n  ..." * (len(given) > 5)
    raise NoUsablePage(f"There is no usable page{where}.{reasons or ' No image or PDF was found.'}", pages)


def skipped_pages(pages: Sequence[CasePage]) -> list[CasePage]:
    return [page for page in pages if page.sample is None]


def with_duplicates(pages: Sequence[CasePage]) -> tuple[list[CasePage], list[int]]:
    """Usable pages with `duplicate_of` filled in, and the index of the copy that stands for each."""
    sides = list(dict.fromkeys(page.side for page in pages))
    firsts = first_copies(samples_of(pages), [sides.index(page.side) for page in pages]).tolist()

    def marked(page: CasePage, first: CasePage) -> CasePage:
        return replace(page, duplicate_of=first.name if first.side == page.side else f"{first.name} ({first.side})")

    return [
        page if first == index else marked(page, pages[first])
        for index, (page, first) in enumerate(zip(pages, firsts, strict=True))
    ], firsts


class NoUsablePage(InputError):
    def __init__(self, message: str, pages: Sequence[CasePage] = ()) -> None:
        super().__init__(message)
        self.pages = pages
