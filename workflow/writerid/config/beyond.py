"""Settings of the `default` model and of the `beyond` target. config/beyond.yaml explains each."""

from typing import Annotated, Literal

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt

from writerid.config.base import Name, Section

Copy = Literal["pen", "resolution", "size"]


class StreamSettings(Section):
    redrawn: bool
    bin_size: Annotated[int, Field(ge=2, le=16)]
    components: PositiveInt


class WhiteningSettings(Section):
    weights: dict[Name, NonNegativeFloat]
    copies: list[Copy]
    kept_dimensions: PositiveInt
    rank: NonNegativeInt
    between_writers: Annotated[float, Field(ge=0, le=1)]
    ridge: PositiveFloat


class Recipe(Section):
    """Everything that decides a model, but for its pages. A model file carries its recipe."""

    streams: dict[Name, StreamSettings]
    dimensions: Annotated[int, Field(ge=1, le=128)]
    descriptors: PositiveInt
    iterations: PositiveInt
    whitening: WhiteningSettings
