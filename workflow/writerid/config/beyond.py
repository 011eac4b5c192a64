"""Settings of the `default` model and of the `beyond` target. config/beyond.yaml explains each."""

from typing import Annotated, Any, Literal

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt, model_validator

from writerid.config.base import Name, Section

Copy = Literal["pen", "resolution", "size", "two-lines", "line", "conditions"]


class StreamSettings(Section):
    redrawn: bool
    bin_size: Annotated[int, Field(ge=2, le=16)]
    components: PositiveInt


class WhiteningSettings(Section):
    weights: dict[Name, NonNegativeFloat]
    copies: list[Copy]
    copy_strength: Annotated[float, Field(gt=0, le=1)]
    kept_dimensions: PositiveInt
    rank: NonNegativeInt
    between_writers: Annotated[float, Field(ge=0, le=1)]
    ridge: PositiveFloat


class Caution(Section):
    """All zero leaves the regression's ratios as they are."""

    always: NonNegativeFloat
    novel: NonNegativeFloat
    poor: NonNegativeFloat
    pencil: NonNegativeFloat
    ruling_out: NonNegativeFloat
    ruling_out_poor: NonNegativeFloat
    most_novelty: Annotated[float, Field(gt=1)]


class StreamsRecipe(Section):
    streams: dict[Name, StreamSettings]
    dimensions: Annotated[int, Field(ge=1, le=128)]
    descriptors: PositiveInt
    iterations: PositiveInt


class DefaultRecipe(StreamsRecipe):
    """Everything that decides a model, but for its pages. A model file carries its recipe."""

    whitening: WhiteningSettings
    caution: Caution

    @model_validator(mode="after")
    def _weighs_its_streams(self) -> DefaultRecipe:
        if set(self.whitening.weights) != set(self.streams):
            raise ValueError(f"whitening.weights must name the streams {', '.join(self.streams)}")
        if not any(stream.redrawn for stream in self.streams.values()):
            raise ValueError("at least one stream must be redrawn")
        return self

    def with_whitening(self, changes: dict[str, Any]) -> DefaultRecipe:
        return DefaultRecipe.model_validate(self.model_dump() | {"whitening": dict(self.whitening) | changes})


class Ablation(Section):
    title: str
    whitening: dict[str, Any] = {}
    corrected: bool = True
    all_sources: bool = True


class Source(Section):
    population: str
    held_out: Literal["whole", "writers"] = "writers"
    in_whitening: PositiveFloat = 1
    in_calibration: PositiveFloat = 1


class Beyond(Section):
    test: Name
    sources: dict[Name, Source | None]
    collections: list[Name]
    ranked: list[Name]
    ablated: list[Name]
    divided: list[Name]
    within_layouts: list[Name]
    scripts: dict[Name, list[Name]]
    population: str
    recipe: DefaultRecipe
    best: dict[str, Any]
    best_rivals: dict[str, dict[str, Any]]
    ablations: dict[Name, Ablation]

    @model_validator(mode="after")
    def _changes_apply(self) -> Beyond:
        for changes in (
            self.best,
            *self.best_rivals.values(),
            *(ablation.whitening for ablation in self.ablations.values()),
        ):
            self.recipe.with_whitening(changes)
        return self
