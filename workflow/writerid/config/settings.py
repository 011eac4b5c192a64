"""The whole config, validated before the first job."""

from typing import Any, Literal

from pydantic import NonNegativeInt, PositiveInt

from writerid.config import experiments
from writerid.config.base import Name
from writerid.config.beyond import Beyond
from writerid.config.casework import Casework
from writerid.config.datasets import Archive, Datasets
from writerid.config.ink import InkSettings


class Settings(experiments.Stages):
    data: str | None
    enabled: list[Name]
    enabled_if_present: list[Name]
    seed: NonNegativeInt
    backend: Literal["kernel", "vlfeat"]
    chunk_pages: PositiveInt
    samplings: dict[Name, experiments.Sampling]
    ubm: experiments.UbmSettings
    exemplars: experiments.ExemplarSettings
    methods: dict[Name, dict[str, Any]]  # checked as MethodSettings once the defaults are filled in
    tables: dict[Name, experiments.TableSettings]
    claims: list[experiments.Claim]
    stand_ins: dict[Name, Name]
    figures: dict[Name, experiments.FigureSettings]
    archives: dict[Name, Archive]
    datasets: Datasets
    beyond: Beyond
    ink: InkSettings
    casework: Casework
