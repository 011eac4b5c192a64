"""The settings of search, identify, verify and train. config/casework.yaml explains each."""

from typing import Literal

from pydantic import PositiveInt

from writerid.config.base import Section


class Casework(Section):
    pages: str | None
    questioned: str | None
    known: str | None
    a: str | None
    b: str | None
    out: str | None
    labels: str | None
    writers_from_folders: bool
    model: str | None
    method: Literal["default", "paper"]
    top: PositiveInt
    adapt: bool
    only_new: bool
    exclude_same: str | None
    population: str | None
    jobs: PositiveInt
