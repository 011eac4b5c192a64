"""The whole config, validated before the first job."""

from typing import Any

from pydantic import NonNegativeInt, ValidationError

from writerid.config.base import Name, Section
from writerid.config.datasets import Archive, Dataset
from writerid.errors import InputError


class Settings(Section):
    data: str | None
    seed: NonNegativeInt
    archives: dict[Name, Archive]
    datasets: dict[Name, Dataset]


def validate(config: dict[str, Any]) -> Settings:
    try:
        return Settings.model_validate(config)
    except ValidationError as error:
        raise InputError(str(error)) from error
