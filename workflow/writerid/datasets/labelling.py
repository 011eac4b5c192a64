"""From a folder to its listing: who wrote each page, and whether the set is complete.

Listing a benchmark needs only the standard library, since every other job waits for it.
"""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any

from writerid.datasets.folders import layout_file, page_files
from writerid.datasets.listing import ListedPage, never_skipped, write_listing
from writerid.errors import InputError
from writerid.pages.folders import stamp_of

# A config.datasets.Dataset as a plain mapping, which spares the listing job pydantic's import.
Description = Mapping[str, Any]


def store_listing(listing: str, dataset: Description, folder: str) -> None:
    write_listing(listing, list_pages(dataset, Path(folder)))


def list_pages(dataset: Description, folder: Path) -> list[ListedPage]:
    pages = [
        ListedPage(name, str(folder / name), "", dataset["language"], stamp=" ".join(map(str, stamp)))
        for name, stamp in page_files(folder, dataset["descriptors"], dataset["under_mib"]).items()
    ]
    if dataset["layouts"]:
        pages = [with_layout(page, dataset["layouts"]) for page in pages]
    # A benchmark has one page a file, whatever other frames the file holds.
    if not (dataset["pages"] or dataset["descriptors"] or dataset["drawing"]):
        pages = [frame for page in pages for frame in frames_of(page)]

    if dataset["pattern"]:
        pages = labelled_by_name(pages, folder, dataset["pattern"], dataset["languages"])
    elif dataset["sheet"]:
        pages = labelled_by_sheet(pages, folder / dataset["sheet"])
    else:
        pages = labelled_by_iam_forms(pages, folder / dataset["iam_forms"])
    pages = [by_its_own_writer(page) if page.writer in dataset["many_hands"] else page for page in pages]
    check_complete(dataset, folder, pages)

    pages = [replace(page, crop="form") if dataset["crop_forms"] else page for page in pages if page.writer]
    if len({PurePosixPath(page.page).name for page in pages}) == len(pages):
        pages = [replace(page, page=PurePosixPath(page.page).name) for page in pages]
    return sorted(with_documents(pages), key=lambda page: page.page)


def with_layout(page: ListedPage, layouts: str) -> ListedPage:
    file = layout_file(Path(page.path), layouts)
    stamp = stamp_of(file)
    return replace(page, layout=str(file), stamp=" ".join(map(str, (page.stamp, *stamp)))) if stamp else page


def by_its_own_writer(page: ListedPage) -> ListedPage:
    return replace(page, writer=f"{page.writer}/{PurePosixPath(page.page).name}")


def with_documents(pages: list[ListedPage]) -> list[ListedPage]:
    """A page is its own document unless it names one. Two writers' "essay" are two documents."""
    writers = Counter(document for document, _ in {(page.document, page.writer) for page in pages})

    def document(page: ListedPage) -> str:
        if not page.document:
            return page.page
        return page.document if writers[page.document] == 1 else f"{page.writer}/{page.document}"

    return [replace(page, document=document(page)) for page in pages]


def frames_of(file: ListedPage) -> list[ListedPage]:
    from writerid.pages.images import count_pages

    with never_skipped(file.path):
        count = count_pages(file.path)
    return [replace(file, page=f"{file.page}#{n + 1}", frame=n) for n in range(count)] if count > 1 else [file]


def labelled_by_name(
    pages: list[ListedPage], folder: Path, pattern: str, languages: dict[str, str]
) -> list[ListedPage]:
    ending = re.compile(f"(?:^|/)(?:{pattern})$", re.IGNORECASE)

    def labelled(page: ListedPage) -> ListedPage:
        match = ending.search(page.path.removeprefix(f"{folder}/"))
        parts = match.groupdict("") if match else {}
        language = languages.get(parts.get("text", ""), page.language)
        return replace(page, writer=parts.get("writer", ""), document=parts.get("document", ""), language=language)

    return [labelled(page) for page in pages]


def labelled_by_iam_forms(pages: list[ListedPage], forms: Path) -> list[ListedPage]:
    rows = (line.split() for line in forms.read_text(encoding="latin-1").splitlines() if not line.startswith("#"))
    writers = {row[0]: row[1] for row in rows if len(row) > 1}
    return [replace(page, writer=writers.get(Path(page.path).stem, "")) for page in pages]


def labelled_by_sheet(pages: list[ListedPage], sheet: Path) -> list[ListedPage]:
    from writerid.pages.labels import with_labels, with_writers
    from writerid.pages.scans import Scan
    from writerid.pages.sheets import read_sheet

    scans = [Scan(page.page, "", page.path, page.frame) for page in pages]
    scans = with_writers(with_labels(scans, read_sheet(sheet), sheet.parent), from_folders=False)
    if missing := [scan for scan in scans if scan.problem]:
        raise InputError(f"{missing[0].name} is {missing[0].problem}. Add the page, or remove the row.")

    def labelled(page: ListedPage, scan: Scan) -> ListedPage:
        columns = {name.lower(): cell for name, cell in scan.label.columns.items()}
        return replace(
            page,
            page=scan.name,
            writer=scan.label.writer,
            language=columns.get("language") or page.language,
            document=columns.get("document", ""),
            crop=" ".join(map(str, scan.label.region or ())),
        )

    page_at = {(page.path, page.frame): page for page in pages}
    return [labelled(page_at[scan.path, scan.frame], scan) for scan in scans]


def check_complete(dataset: Description, folder: Path, pages: list[ListedPage]) -> None:
    """A set of known size must have that size, and may share its folder. In any other, every page needs a writer."""
    source = dataset["sheet"] or dataset["iam_forms"] or f"the pattern {dataset['pattern']}"
    unlabelled = [page.page for page in pages if not page.writer]
    if unlabelled and not dataset["pages"]:
        raise InputError(
            f"{dataset['title']}: {source} gives no writer for {len(unlabelled)} of the {len(pages)} pages in "
            f"{folder}, such as {unlabelled[0]}. Label them, or move them out of the folder."
        )
    sizes = Counter(page.writer for page in pages if page.writer)
    found = {"pages": sizes.total(), "writers": len(sizes)}
    if not sizes or any(dataset[unit] not in (None, count) for unit, count in found.items()):
        wanted = " by ".join(f"{dataset[unit]} {unit}" for unit in found if dataset[unit]) or "pages"
        others = f", and {len(unlabelled)} other files such as {unlabelled[0]}" if unlabelled else ""
        raise InputError(
            f"{dataset['title']} needs {wanted}, but going by {source}, {folder} holds {found['pages']} pages by "
            f"{found['writers']} writers{others}.{odd_writer(sizes)} {dataset['obtain']}".rstrip()
        )


def odd_writer(sizes: Counter[str]) -> str:
    """Where to look for the missing or extra page, in a set whose writers mostly have the same number."""
    for usual, writers in Counter(sizes.values()).most_common(1):
        if len(sizes) / 2 < writers < len(sizes):
            writer = next(writer for writer, size in sizes.items() if size != usual)
            return f" Writer {writer} has {sizes[writer]} where most have {usual}."
    return ""
