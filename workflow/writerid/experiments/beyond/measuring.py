"""The data sets as the models that never met their writers see them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from writerid.arrays import Array
from writerid.experiments.beyond.holding_out import Unseen, is_unseen
from writerid.experiments.beyond.statistics import StoredStatistics
from writerid.experiments.paths import Params
from writerid.methods.default.method import DefaultMethod
from writerid.methods.model_file import load_as
from writerid.methods.sample import Sample


@dataclass(frozen=True)
class Part:
    """The pages of a data set whose writers are known, and new to the method."""

    method: DefaultMethod
    stored: StoredStatistics

    @cached_property
    def samples(self) -> list[Sample]:
        return self.stored.samples(self.method.embedding)

    @cached_property
    def documents(self) -> list[Sample]:
        return self.stored.documents(self.samples)

    @property
    def writers(self) -> Array:
        return self.stored.document_writers


def unseen_pages(row: Params, unseen: Unseen) -> StoredStatistics:
    stored = StoredStatistics.load(row["statistics"], row["listing"])
    return stored.only(lambda page: page.has_known_writer and is_unseen(unseen, row["dataset"], page.writer))


def measured_rows(rows: Sequence[Params]) -> Iterator[tuple[Params, list[Part]]]:
    """`rows` are the wiring's. Each comes with a part for each of its models."""
    for row in rows:
        models = row["models"].items()
        yield row, [Part(load_as(DefaultMethod, model), unseen_pages(row, unseen)) for model, unseen in models]


def cells_of(row: Params, condition: str = "pages", title: str = "") -> dict[str, str]:
    names = {"condition": row["condition"] or condition, "title": ": ".join(filter(None, [row["title"], title]))}
    return {"dataset": row["dataset"], "status": row["status"]} | names
