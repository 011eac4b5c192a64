"""From a folder to its listing: who wrote each page, and whether the set is complete."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from writerid.datasets.folders import page_files, stamp
from writerid.datasets.listing import ListedPage
from writerid.errors import InputError

# A config.datasets.Dataset as a plain mapping, which spares the listing job pydantic's import.
Description = Mapping[str, Any]
Labels = dict[str, dict[str, str]]


def list_pages(dataset: Description, folder: Path) -> list[ListedPage]:
    files = page_files(folder)
    if dataset["pattern"]:
        labels, source = labels_from_names(files, dataset["pattern"]), f"the pattern {dataset['pattern']}"
    else:
        labels, source = labels_from_iam_forms(files, folder / dataset["iam_forms"]), dataset["iam_forms"]
    check_complete(dataset, folder, files, labels, source)

    names_repeat = len({Path(file).name for file in labels}) < len(labels)
    pages = []
    for file, label in labels.items():
        name = file if names_repeat else Path(file).name
        pages.append(
            ListedPage(
                page=name,
                path=str(folder / file),
                writer=label["writer"],
                language=dataset["languages"].get(label.get("text"), label.get("language") or dataset["language"]),
                document=label.get("document") or name,
                crop="form" if dataset["crop_forms"] else "",
                stamp=stamp(folder / file),
            )
        )
    return sorted(pages, key=lambda page: page.page)


def labels_from_names(files: list[str], pattern: str) -> Labels:
    ending = re.compile(f"(?:^|/)(?:{pattern})$", re.IGNORECASE)
    return {file: match.groupdict() for file in files if (match := ending.search(file)) and match["writer"]}


def labels_from_iam_forms(files: list[str], forms: Path) -> Labels:
    rows = (line.split() for line in forms.read_text(encoding="latin-1").splitlines() if not line.startswith("#"))
    writers = {row[0]: row[1] for row in rows if len(row) > 1}
    return {file: {"writer": writers[Path(file).stem]} for file in files if Path(file).stem in writers}


def check_complete(dataset: Description, folder: Path, files: list[str], labels: Labels, source: str) -> None:
    """A set with a known size must have it. In any other, every page must have a writer."""
    unlabelled = [file for file in files if file not in labels]
    found = {"pages": len(labels), "writers": len({label["writer"] for label in labels.values()})}
    if unlabelled and not dataset["pages"]:
        raise InputError(
            f"{dataset['title']}: {source} gives no writer for {len(unlabelled)} of the {len(files)} pages in "
            f"{folder}, such as {unlabelled[0]}. Label them, or move them out of the folder."
        )
    wanted = " and ".join(f"{dataset[unit]} {unit}" for unit in found if dataset[unit])
    if not labels or any(dataset[unit] not in (None, count) for unit, count in found.items()):
        others = f", and {len(unlabelled)} other images such as {unlabelled[0]}" if unlabelled else ""
        raise InputError(
            f"{dataset['title']} needs {wanted or 'pages'}, but {folder} holds {found['pages']} pages by "
            f"{found['writers']} writers according to {source}{others}. {dataset['obtain']}".rstrip()
        )
