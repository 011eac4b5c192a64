"""The settings of search, identify, verify and train. config/casework.yaml explains each."""

import os
from pathlib import Path
from typing import Literal, Self

from pydantic import PositiveInt

from writerid.config.base import Section

PATH_SETTINGS = ["pages", "questioned", "known", "a", "b", "labels", "model"]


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

    def out_of(self, command: str) -> Path:
        return Path(self.out or f"results/{command}")

    def located(self, caller: Path) -> Self:
        """Relative paths are the caller's. `out` stays relative, to keep users' names out of Snakemake's patterns."""
        paths = {name: str(caller / path) for name in PATH_SETTINGS if (path := getattr(self, name))}
        return self.model_copy(update={**paths, "out": self.out and os.path.relpath(caller / self.out)})
