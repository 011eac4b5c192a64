"""The paper's methods, and the tables and claims that compare them."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt, model_validator

from writerid.config.base import Name, NameOrFunction, Section

Metric = Annotated[str, Field(pattern=r"^(mAP|EER|seconds|[SH]-[1-9]\d*)$")]
# The names in encoding/encodings.py, which can't be imported while the workflow is read
OF_STATISTICS = "sv-w", "sv-m", "sv-c", "sv-mc", "sv-wmc", "fisher", "vlad", "gaussianized"
OF_DESCRIPTORS = ("gmp",)


class Sampling(Section):
    kind: Literal["contour", "dense", "keypoint"]
    bins: Annotated[list[Annotated[int, Field(ge=1, le=32)]], Field(min_length=1)] = [4]
    step: PositiveInt = 1
    blur: Annotated[float, Field(ge=0, le=1)] = 0
    window: Annotated[float, Field(ge=0.25)] = 1.5
    min_contrast: NonNegativeFloat = 0
    first_octave: Annotated[int, Field(ge=-1, le=2)] = 0  # of the keypoint detector


class UbmSettings(Section):
    descriptors: PositiveInt
    descriptors_for: dict[Name, PositiveInt]
    iterations: PositiveInt


class ExemplarSettings(Section):
    complexities: Annotated[list[PositiveFloat], Field(min_length=1)]
    validate_on: dict[Name, Name]


class Stages(Section):
    """The choices along the pipeline, which the config's top level holds for the proposed method."""

    sampling: NameOrFunction
    root: bool
    projection: Literal["none", "pca", "whiten"]
    dimensions: Annotated[int, Field(ge=1, le=4096)]
    dictionary: Literal["gmm", "kmeans"]
    components: Annotated[int, Field(ge=1, le=4096)]
    variance_floor: Annotated[float, Field(ge=1e-6, le=1)]
    encoding: NameOrFunction
    normalisation: Literal["l2", "ssr", "intra", "kl"]
    relevance: NonNegativeFloat
    scorer: Literal["cosine", "esvm", "esvm-centred", "esvm-plain", "esvm-encoder", "elda", "rerank"]

    @model_validator(mode="after")
    def kl_has_no_weights(self) -> Self:
        if self.normalisation == "kl" and self.encoding.startswith("sv-w"):
            raise ValueError(f"kl normalisation is defined for means and covariances; use ssr with {self.encoding}")
        return self

    def of_background(self) -> dict[str, Any]:
        keys = {"root", "projection", "dimensions", "dictionary", "components", "variance_floor"}
        return self.model_dump(include=keys)

    def of_encoding(self) -> dict[str, Any]:
        return self.model_dump(include={"encoding", "normalisation", "relevance"})


class PaperRecipe(Stages):
    """Everything that decides a model of the paper's method, but for its pages. A model file carries its recipe."""

    scorer: Literal["esvm"]  # once there are negatives
    points: Sampling  # the row that `sampling` names
    descriptors: PositiveInt
    iterations: PositiveInt
    complexities: list[PositiveFloat]
    complexity: PositiveFloat | None = None  # once validated

    @model_validator(mode="after")
    def has_points_and_means(self) -> Self:
        if self.points.kind != "contour" or len(self.points.bins) > 1 or self.encoding != "sv-m":
            raise ValueError("a model needs contour sampling with one bin size, and the encoding sv-m")
        return self


class MethodSettings(Stages):
    title: str
    train: Name | None = None  # for the PCA and the UBM; by default the data set's own training set
    negatives: list[Name] = []  # by default the training set
    negative_count: Annotated[int, Field(ge=2)] | None = None
    seed_offset: NonNegativeInt = 0
    # `model`, `vectors` and `scores` each take the place of all the stages before the scorer.
    model: Literal["shipped", "refitted", "best"] | None = None
    across_alphabets: NonNegativeFloat = 0  # added to the score where the model takes two pages for two alphabets
    vectors: dict[Name, str] = {}  # a file for each data set
    scores: dict[Name, str] = {}

    @property
    def needs_negatives(self) -> bool:
        return self.scorer not in ("cosine", "rerank")


class Study(Section):
    title: str
    tables: list[Name]
    baseline: Name | None


class Block(Section):
    methods: list[Name]
    dataset: Name | None = None
    part: str = ""
    language: str = ""
    sweep: Annotated[dict[str, list[int | float]], Field(max_length=1)] = {}


class TableSettings(Section):
    title: str
    caption: str = ""
    metrics: list[Metric]
    blocks: list[Block]
    published_as: Name | None = None


class Claim(Section):
    text: str
    section: str
    dataset: Name
    first: Name
    second: Name
    metric: Annotated[str, Field(pattern=r"^(mAP|[SH]-[1-9]\d*)$")] = "mAP"
    within: PositiveFloat | None = None


class FigureSettings(Section):
    title: str
    caption: str
    table: Name | None = None
