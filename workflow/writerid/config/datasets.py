"""Where a data set's pages are, and how their names or a label sheet give the writers."""

import re
from typing import Annotated, Self

from pydantic import Field, PositiveInt, field_validator, model_validator

from writerid.config.base import Name, Section


class Archive(Section):
    url: Annotated[str, Field(pattern=r"^https?://")]
    sha256: Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]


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
    crop_forms: bool = False  # keep only the handwritten field of an IAM form
    language: str = ""
    languages: dict[str, str] = {}  # by the pattern's `text` group, where it differs from `language`
    pages: PositiveInt | None = None
    writers: PositiveInt | None = None
    train: Name = "icdar2013-train"
    validation: Name | None = None
    subset: bool = False  # part of a benchmark, so its figures can't be compared with published ones
    archive: Name | None = None
    drawing: Drawing | None = None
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
        if self.drawing and not self.writers:
            raise ValueError("give the number of `writers` to draw")
        return self
