"""What the config asks for: each method in full, the rows of each table, and the background models behind them."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from writerid.config.experiments import Block, Claim, MethodSettings
from writerid.config.settings import Settings
from writerid.errors import GET_CYVLFEAT, InputError
from writerid.experiments.methods import kind_of, methods_of, plugins_of, require

CYVLFEAT = "cyvlfeat"


@dataclass(frozen=True)
class Row:
    """One method on one data set, in a table."""

    dataset: str
    language: str
    method: str
    title: str
    part: str
    setting: float | None  # the swept value
    missing: tuple[str, ...]  # data sets to enable, or CYVLFEAT, before it can run


class Plan:
    def __init__(self, settings: Settings, data: Path, caller: Path, has_cyvlfeat: bool) -> None:
        self.settings, self.caller, self.has_cyvlfeat = settings, caller, has_cyvlfeat
        require("data set", [*settings.enabled, *settings.enabled_if_present], settings.datasets)
        present = [n for n in settings.enabled_if_present if (data / str(settings.datasets[n].folder)).is_dir()]
        self.enabled = list(dict.fromkeys(settings.enabled + present))
        self.methods = methods_of(settings)
        self.blocks = [block for table in settings.tables.values() for block in table.blocks]
        require("data set", (block.dataset for block in self.blocks), settings.datasets)
        for block in self.blocks:
            require("method", block.methods, self.methods)
            self.methods |= {name: method for name, method, _ in self._variants(block)}
        self.plugins = plugins_of(self.methods, caller)
        self.kinds = {name: kind_of(method, self.plugins) for name, method in self.methods.items()}
        require("data set", (claim.dataset for claim in settings.claims), settings.datasets)
        require("method", [name for claim in settings.claims for name in (claim.first, claim.second)], self.methods)
        require("method", [settings.study.baseline, *settings.gaps], self.methods)
        require("table", settings.study.tables, settings.tables)

    def pattern(self, *kinds: str) -> str:
        """A wildcard's constraint to the methods of these kinds."""
        return "|".join(re.escape(name) for name, kind in self.kinds.items() if kind in kinds) or "(?!)"

    def sampling(self, method: str) -> str:
        """As a part of a file's name. No Python name holds a hyphen."""
        return self.methods[method].sampling.replace(":", "-")

    @cached_property
    def extractors(self) -> dict[str, dict[str, Any]]:
        backend = {"backend": self.settings.backend}
        ours = {name: sampling.model_dump() | backend for name, sampling in self.settings.samplings.items()}
        return ours | {name.replace(":", "-"): plugin for name, plugin in self.plugins.items()}

    def _variants(self, block: Block) -> Iterator[tuple[str, MethodSettings, float | None]]:
        for name in block.methods:
            method = self.methods[name]
            if not block.sweep:
                yield name, method, None
            for key, values in block.sweep.items():
                for value in values:
                    variant = MethodSettings.checked(method.model_dump() | {key: value}, "sweep")
                    yield name if variant == method else f"{name}.{key}-{value}", variant, value

    def rows(self, target: str, table: str) -> list[Row]:
        rows = []
        for block in self.settings.tables[table].blocks:
            for dataset in self._datasets(target, block):
                for name, method, value in self._variants(block):
                    available = [self.pages(negatives) or math.inf for negatives in self.negatives(dataset, name)]
                    if (method.negative_count or 0) > sum(available):
                        continue
                    missing = self._missing(target, dataset, method)
                    title = ", ".join([method.title, *(f"{key.replace('_', ' ')} {value}" for key in block.sweep)])
                    rows.append(Row(dataset, block.language, name, title, block.part, value, missing))
        return rows

    def tables(self, target: str) -> list[str]:
        if target == "study":
            return self.settings.study.tables
        names = ["headline"] if target == "headline" else self.settings.tables
        names = [name for name in names if name not in self.settings.study.tables or target == "headline"]
        return [name for name in names if name == target or self.rows(target, name)]

    def figures(self, target: str) -> list[str]:
        if target == "headline":
            return ["headline"]
        tables = [table for table in self.tables(target) if not all(row.missing for row in self.rows(target, table))]
        figures = [name for name, figure in self.settings.figures.items() if figure.table in (None, *tables)]
        # These two show pages, which a set of descriptors doesn't have.
        lacking = {
            "figure2": self.settings.datasets[self.lead(target)].descriptors,
            "figure4": not self.pictured(target),
        }
        return [name for name in figures if not lacking.get(name)]

    def pictured(self, target: str) -> list[str]:
        datasets = dict.fromkeys(row.dataset for row in self.runs(target))
        return [name for name in datasets if not self.settings.datasets[name].descriptors]

    def lead(self, target: str) -> str:
        """The data set whose times and worst queries are shown."""
        runs = [row.dataset for row in self.runs(target) if row.method == "proposed+esvm"]
        if not runs:
            raise InputError(f"No table has a data set that is `enabled` ({', '.join(self.enabled) or 'none is'}).")
        return runs[0]

    def claims(self, target: str) -> list[tuple[Claim, bool]]:
        """Each claim, and whether the target's tables have both of its sides."""
        ran = {(row.dataset, row.method) for row in self.runs(target)}
        claims = self.settings.claims
        if target == "demo":
            stand_ins = self.settings.stand_ins
            claims = [c.model_copy(update={"dataset": stand_ins[c.dataset]}) for c in claims if c.dataset in stand_ins]
        return [(claim, {(claim.dataset, claim.first), (claim.dataset, claim.second)} <= ran) for claim in claims]

    def runs(self, target: str) -> list[Row]:
        return [row for table in self.tables(target) for row in self.rows(target, table) if not row.missing]

    def _missing(self, target: str, dataset: str, method: MethodSettings) -> tuple[str, ...]:
        if target == "reproduce":
            needed = [dataset, *method.negatives]
            return tuple(name for name in needed if not {name, name.removesuffix("-train")} & set(self.enabled))
        # The demo must also work in a plain pip installation.
        needs_cyvlfeat = target == "demo" and self.extractors.get(method.sampling, {}).get("kind") == "keypoint"
        return (CYVLFEAT,) if needs_cyvlfeat and not self.has_cyvlfeat else ()

    def not_run(self, target: str) -> dict[str, str]:
        """What was left out, and the step that enables it."""
        steps = {}
        for name in (name for table in self.tables(target) for row in self.rows(target, table) for name in row.missing):
            if name == CYVLFEAT:
                steps["Keypoint SIFT"] = GET_CYVLFEAT
            else:
                dataset = self.settings.datasets[name]
                steps[dataset.title] = f"{dataset.obtain} Add {name} to `enabled` in the config."
        return steps

    def _datasets(self, target: str, block: Block) -> list[str]:
        if target == "demo":
            return [stand_in for real, stand_in in self.settings.stand_ins.items() if real == block.dataset]
        if block.dataset:
            return [block.dataset]
        if target == "study":
            return self.settings.enabled
        negatives = {name for method in self.methods.values() for name in method.negatives}
        used = {block.dataset for block in self.blocks} | negatives
        return [name for name in self.enabled if name not in used]

    def pages(self, dataset: str) -> int | None:
        known = self.settings.datasets[dataset]
        return 4 * known.writers if known.drawing and known.writers else known.pages

    def chunks(self, dataset: str) -> int:
        return math.ceil((self.pages(dataset) or 1) / self.settings.chunk_pages)

    def train(self, dataset: str, method: str) -> str:
        """A training set is scored under its own UBM, as in the paper's Tables 1 and 2."""
        require("data set", [dataset], self.settings.datasets)
        return self.methods[method].train or self.settings.datasets[dataset].train

    def negatives(self, dataset: str, method: str) -> list[str]:
        return self.methods[method].negatives or [self.train(dataset, method)]

    def validation(self, dataset: str, method: str) -> tuple[str, str]:
        """The training set and method whose C this one uses. Methods that differ only in their negatives share one."""
        train = self.train(dataset, method)
        own = {"title", "train", "negatives", "negative_count"}
        wanted = self.methods[method].model_dump(exclude=own)
        first = next(name for name, other in self.methods.items() if other.model_dump(exclude=own) == wanted)
        return self.settings.exemplars.validate_on.get(train, train), first

    def background(self, method: str) -> str:
        """The name of the method's PCA and UBM, which holds all that its row can change about them."""
        m = self.methods[method]
        projection = "none" if m.projection == "none" else f"{m.projection}{m.dimensions}"
        kind = "rootsift" if m.root else "sift"
        mixture = f"{m.dictionary}{m.components}-floor{m.variance_floor}"
        return f"{self.sampling(method)}-{kind}-{projection}-{mixture}-seed{self.seed(method)}"

    def seed(self, method: str) -> int:
        return self.settings.seed + self.methods[method].seed_offset

    @cached_property
    def backgrounds(self) -> dict[str, str]:
        """A method that uses each background."""
        return {self.background(method): method for method in self.methods}

    @cached_property
    def _shared_batches(self) -> dict[tuple[str, str, str], set[str]]:
        batches: dict[tuple[str, str, str], set[str]] = {}
        for row in (row for target in ("reproduce", "demo", "study") for row in self.runs(target)):
            method, train = self.methods[row.method], self.train(row.dataset, row.method)
            if self.kinds[row.method] == "statistics" and self.background(row.method) != self.background("proposed"):
                negatives = self.negatives(row.dataset, row.method) * method.needs_negatives
                for dataset in [row.dataset, *negatives]:
                    batches.setdefault((dataset, train, self.sampling(row.method)), set()).add(
                        self.background(row.method)
                    )
        return batches

    def batch(self, dataset: str, train: str, method: str) -> str:
        """The backgrounds of one sampling share a pass over the pages, so that descriptors are computed once.

        The proposed method's has a pass of its own, or `headline` would wait for all the others.
        """
        sampling, background = self.sampling(method), self.background(method)
        return sampling if background in self._shared_batches.get((dataset, train, sampling), ()) else background

    def batch_backgrounds(self, dataset: str, train: str, batch: str) -> list[str]:
        return sorted(self._shared_batches.get((dataset, train, batch), [batch]))
