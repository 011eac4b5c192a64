"""The settings of search, identify, verify and train. config/casework.yaml explains each."""

from pathlib import Path
from typing import Any

from pydantic import PositiveInt

from writerid.config.base import Section

PATH_SETTINGS = ["pages", "questioned", "known", "a", "b", "out", "like", "confirmed", "labels", "layout", "model"]


class Casework(Section):
    pages: str | None
    questioned: str | None
    known: str | None
    a: str | None
    b: str | None
    out: str | None
    labels: str | None
    layout: str | None
    zones: str | list[str] | None
    writers_from_folders: bool
    model: str | None
    method: str
    top: PositiveInt
    adapt: bool
    only_new: bool
    exclude_same: str | None
    like: str | None
    confirmed: str | None
    population: str | None
    jobs: PositiveInt

    def out_of(self, command: str) -> Path:
        return Path(self.out or f"results/{command}")

    def located(self, caller: Path) -> dict[str, Any]:
        """As plain values, with relative paths made the caller's."""
        return self.model_dump() | {name: str(caller / path) for name in PATH_SETTINGS if (path := getattr(self, name))}
