"""Where a data set's pages are, and how their names or a label sheet give the writers."""

import re
from typing import Annotated, Self

from pydantic import AfterValidator, Field, PositiveInt, ValidationInfo, field_validator, model_validator

from writerid.config.base import Name, Section


class Archive(Section):
    url: Annotated[str, Field(pattern=r"^https?://")]
    sha256: Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]


class Repository(Section):
    url: Annotated[str, Field(pattern=r"^(https?|file)://")]
    commit: Annotated[str, Field(pattern=r"^[0-9a-f]{40}$")]


class Drawing(Section):
    """Synthetic pages: four for each of the set's writers, who are numbered from `first_writer`."""

    first_writer: PositiveInt
    lines: PositiveInt
    width: Annotated[int, Field(ge=300)]


class Dataset(Section):
    title: str
    folder: str | None = None  # under `data`, or absolute
    pattern: str | None = None  # matches the end of a page's path; its groups are writer, document and text
    sheet: str | None = None  # a label sheet, relative to `folder`
    iam_forms: str | None = None  # IAM's forms.txt, relative to `folder`
    many_hands: list[str] = []  # labels that cover several people, so that each of their pages counts as a writer
    layouts: str | None = None  # the ALTO files' folder, relative to a page's folder, whose name is {folder}
    under_mib: PositiveInt | None = None  # larger files are no part of the set
    crop_forms: bool = False  # keep only the handwritten field of an IAM form
    descriptors: bool = False  # the pages are .npy arrays, with a row for each local descriptor
    language: str = ""
    languages: dict[str, str] = {}  # by the pattern's `text` group, where it differs from `language`
    pages: PositiveInt | None = None
    writers: PositiveInt | None = None
    train: Name = "icdar2013-train"  # but itself, if it is another's
    validation: Name | None = None
    subset: bool = False  # part of a benchmark, so its figures can't be compared with published ones
    archive: Name | None = None
    repositories: dict[Name, Repository] = {}  # by their folders' names within `folder`
    drawing: Drawing | None = None
    megabytes: PositiveInt | None = None  # of its pages, roughly
    obtain: str = ""

    @field_validator("pattern")
    @classmethod
    def captures_the_writer(cls, pattern: str | None) -> str | None:
        try:
            if pattern is not None and "writer" not in re.compile(pattern).groupindex:
                raise ValueError("the pattern needs a group (?P<writer>...)")
        except re.error as error:
            raise ValueError(f"not a regular expression: {error}") from error
        return pattern

    @model_validator(mode="after")
    def has_pages_and_labels(self) -> Self:
        if [self.pattern, self.sheet, self.iam_forms].count(None) != 2:
            raise ValueError("give the writers by either `pattern` or `sheet`")
        if (self.folder is None) == (self.drawing is None):
            raise ValueError("give the `folder` that holds the pages")
        if self.archive and self.repositories:
            raise ValueError("give either an `archive` or `repositories` to download")
        if self.drawing and not self.writers:
            raise ValueError("give the number of `writers` to draw")
        return self


def with_known_references(datasets: dict[str, Dataset], info: ValidationInfo) -> dict[str, Dataset]:
    for name in {dataset.train for dataset in datasets.values()} & set(datasets):
        if "train" not in datasets[name].model_fields_set:
            datasets[name] = datasets[name].model_copy(update={"train": name})
    for name, dataset in datasets.items():
        if dataset.archive and dataset.archive not in info.data.get("archives", [dataset.archive]):
            raise ValueError(f"{name} names the archive {dataset.archive}, which `archives` doesn't have")
        for other in filter(None, (dataset.train, dataset.validation)):
            if other not in datasets:
                raise ValueError(f"{name} names the data set {other}, which `datasets` doesn't have")
            if datasets[other].descriptors != dataset.descriptors:
                raise ValueError(f"{name} is trained on {other}, so both or neither must hold `descriptors`")
    return datasets


Datasets = Annotated[dict[Name, Dataset], AfterValidator(with_known_references)]
