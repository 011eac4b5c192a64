"""Which folder holds a data set. This runs while Snakemake plans, so a missing set stops the run before any job."""

import hashlib
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from writerid.config.datasets import Dataset, Repository
from writerid.config.settings import Settings
from writerid.datasets.folders import layout_file, page_files
from writerid.errors import InputError, plain_errors
from writerid.pages.folders import stamp_of

DOWNLOADS = "data/downloads/{archive}"
CHECKOUTS = "data/checkouts/{dataset}/{repository}"
DRAWINGS = "results/drawn/{dataset}"


@dataclass(frozen=True)
class Whereabouts:
    folder: Path
    made_by_rule: bool  # only such a folder is a rule's output, so Snakemake never deletes a user's
    fingerprint: str = ""  # changes when a page or layout is added, removed, renamed or written


class DataSources:
    """The inputs and parameters of the rules that download, draw and list the data sets."""

    def __init__(self, settings: Settings, caller: Path) -> None:
        """A relative `data` is the caller's, wherever --directory points."""
        self.datasets, self.may_download, data = settings.datasets, settings.data is None, settings.data
        self.folder = Path("data").absolute() if data is None else (caller / Path(data).expanduser()).resolve()
        self.sources: dict[str, Whereabouts] = {}

    @plain_errors()
    def source(self, name: str) -> Whereabouts:
        if name not in self.datasets:
            raise InputError(f"There is no data set {name}. The config has {', '.join(self.datasets)}.")
        if name not in self.sources:
            self.sources[name] = locate(name, self.datasets[name], self.folder, self.may_download)
        return self.sources[name]

    def descriptor_width(self, name: str) -> int | None:
        """From the header of the set's first array, if it is a set of descriptors."""
        first = self.datasets[name].descriptors and next(self.source(name).folder.rglob("[!.]*.npy"), None)
        if not first:
            return None
        with first.open("rb") as file:
            shape = re.search(rb"'shape': \(\d+, (\d+)\)", file.read(1000))
        return int(shape[1]) if shape else None

    def download_notice(self, wildcards: Any) -> str:
        names = [
            name for name, each in self.datasets.items() if each.archive and each.archive == wildcards.get("archive")
        ]
        dataset = self.datasets[wildcards.get("dataset") or names[0]]
        size = f"about {dataset.megabytes} MB of pages" if dataset.megabytes else "size unknown"
        instead = f"If you have it as DIR/{dataset.folder}, give --config data=DIR instead."
        return f"Downloading {dataset.title} ({size}). {instead}"

    def folder_to_make(self, wildcards: Any) -> list[str]:
        source = self.source(wildcards.dataset)
        parts = list(self.datasets[wildcards.dataset].repositories) or [""]
        return [str(source.folder / part) for part in parts] if source.made_by_rule else []

    def repository(self, wildcards: Any) -> Repository:
        return self.datasets[wildcards.dataset].repositories[wildcards.repository]

    def place_repository_by_hand(self, wildcards: Any) -> str:
        return str(Path("data", str(self.datasets[wildcards.dataset].folder), wildcards.repository))

    def description(self, wildcards: Any) -> dict[str, Any]:
        return self.datasets[wildcards.dataset].model_dump(exclude={"train", "validation", "subset", "megabytes"})

    def place_by_hand(self, wildcards: Any) -> str:
        return next(f"data/{each.folder}" for each in self.datasets.values() if each.archive == wildcards.archive)


def locate(name: str, dataset: Dataset, data: Path, may_download: bool) -> Whereabouts:
    if dataset.folder is None:
        return Whereabouts(Path(DRAWINGS.format(dataset=name)), made_by_rule=True)
    folder = data / Path(dataset.folder).expanduser()
    if not folder.is_dir():
        if dataset.archive and may_download:
            return Whereabouts(Path(DOWNLOADS.format(archive=dataset.archive)), made_by_rule=True)
        if dataset.repositories and may_download:
            return Whereabouts(Path(CHECKOUTS.format(dataset=name, repository="")), made_by_rule=True)
        remedy = dataset.obtain or "Correct its `folder` in the config."
        if not may_download and not data.is_dir():
            remedy = "Point `data` at the folder that holds the data sets."
        raise InputError(f"{dataset.title} belongs in {folder}, but {describe_instead(folder)}. {remedy}")
    sheets = [sheet for sheet in (dataset.sheet, dataset.iam_forms) if sheet]
    for sheet in sheets:
        if not (folder / sheet).is_file():
            raise InputError(
                f"{dataset.title} needs {folder / sheet}, but {describe_instead(folder / sheet)}. {dataset.obtain}"
            )
    stamps = page_files(folder, dataset.descriptors, dataset.under_mib)
    layouts = [str(layout_file(folder / page, dataset.layouts)) for page in stamps] if dataset.layouts else []
    stamps |= {file: stamp_of(folder / file) for file in sheets + layouts}
    return Whereabouts(folder, made_by_rule=False, fingerprint=hashlib.sha256(repr(stamps).encode()).hexdigest()[:16])


def describe_instead(missing: Path) -> str:
    nearest = next(parent for parent in missing.parents if parent.is_dir())
    names = sorted(entry.name for entry in nearest.iterdir() if not entry.name.startswith("."))
    contents = ", ".join(names[:8]) + (f" and {len(names) - 8} more" if len(names) > 8 else "")
    return f"{nearest} has no {missing.relative_to(nearest).parts[0]} (it holds {contents or 'nothing'})"
