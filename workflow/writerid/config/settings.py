"""The whole config, validated before the first job."""

from functools import reduce
from pathlib import Path
from typing import Any, Literal

import yaml
from pydantic import NonNegativeInt, PositiveInt

from writerid.config import experiments
from writerid.config.base import Name
from writerid.config.beyond import Beyond
from writerid.config.casework import Casework
from writerid.config.datasets import Archive, Datasets
from writerid.config.ink import InkSettings

FILES = "config", "datasets", "experiments", "beyond", "ink", "casework"


def with_defaults(given: dict[str, Any], folder: Path) -> dict[str, Any]:
    """Snakemake's `configfile` would be passed over in a module that is given a config."""
    defaults = [yaml.safe_load((folder / f"{name}.yaml").read_bytes()) for name in FILES]
    return reduce(_merged, [*defaults, given])


def _merged(old: Any, new: Any) -> Any:
    if isinstance(old, dict) and isinstance(new, dict):
        return old | {key: _merged(old.get(key), value) for key, value in new.items()}
    return new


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
    study: experiments.Study
    gaps: dict[Name, str]
    claims: list[experiments.Claim]
    stand_ins: dict[Name, Name]
    figures: dict[Name, experiments.FigureSettings]
    archives: dict[Name, Archive]
    datasets: Datasets
    beyond: Beyond
    ink: InkSettings
    casework: Casework
