"""The whole config, validated before the first job."""

from typing import Any, Literal

from pydantic import NonNegativeInt, PositiveInt

from writerid.config.base import Name
from writerid.config.beyond import Beyond
from writerid.config.casework import Casework
from writerid.config.datasets import Archive, Datasets
from writerid.config.experiments import Claim, Exemplars, Figure, Sampling, Stages, Table, Ubm


class Settings(Stages):
    data: str | None
    enabled: list[Name]
    enabled_if_present: list[Name]
    seed: NonNegativeInt
    backend: Literal["kernel", "vlfeat"]
    chunk_pages: PositiveInt
    samplings: dict[Name, Sampling]
    ubm: Ubm
    exemplars: Exemplars
    methods: dict[Name, dict[str, Any]]  # checked as Method once the defaults are filled in
    tables: dict[Name, Table]
    claims: list[Claim]
    stand_ins: dict[Name, Name]
    figures: dict[Name, Figure]
    archives: dict[Name, Archive]
    datasets: Datasets
    beyond: Beyond
    casework: Casework
