"""The data sets, files and parameters of the target `beyond`."""

from pathlib import Path
from typing import Any

from writerid.config.beyond import Source
from writerid.config.experiments import PaperRecipe, Stages
from writerid.errors import plain_errors
from writerid.experiments.beyond.holding_out import EVERYBODY, FOLDS, SHIPPED, unseen_by_each_model
from writerid.experiments.methods import require
from writerid.experiments.paths import listing_file, scores_file, with_files
from writerid.experiments.plan import Plan
from writerid.report.grids import BY_DATASET, Layout

TITLES = {
    "proposed": "The paper's method",
    "proposed+esvm": "The paper's method with Exemplar-SVMs",
    "default": "default",
    "best": "best (relies on the pen too)",
    "best+rerank": "best+rerank (uses the other pages)",
}
REFITTED = "default-refitted"
INK_TABLES = "ink", "upright", "layouts"
LAYOUTS: dict[str, Layout] = {
    "beyond": BY_DATASET,
    **dict.fromkeys(("robustness", "amounts"), (("dataset",), ("method", "metric"))),
    **dict.fromkeys(("evidence", "identification", "grouping", "passages"), ((), ("metric",))),
    **dict.fromkeys((*INK_TABLES, "stationery"), ((), ("metric",))),
    "conditions": ((), ("dataset",)),
    **dict.fromkeys(("ablation", "tuning"), BY_DATASET),
}
MODEL, STREAMS, RATIOS = "results/models/{model}.npz", "results/default/streams.npz", "results/beyond/ratios.npz"
CLEANED, STATISTICS = (f"results/default/{stage}/{{extent}}/{{dataset}}.npz" for stage in ("cleaned", "statistics"))
CORPUS = "results/default/corpus/{dataset}.npz"
FIGURES = {name: f"results/beyond/tables/{name}.csv" for name in ("robustness", "amounts")}
FIGURES |= {"tippett": RATIOS, "calibration": RATIOS}


class BeyondWiring:
    def __init__(self, plan: Plan, data: Path) -> None:
        self.plan, beyond, datasets = plan, plan.settings.beyond, plan.settings.datasets
        measured = [*plan.settings.ink.measured, beyond.test]
        self.test, self.train = beyond.test, datasets[beyond.test].train
        given = {name: source for name, source in beyond.sources.items() if source}
        require("data set", [*measured, *given, *beyond.collections], datasets)
        # The default sources go with the default test set. Another test set's training set takes the first place.
        first = given.get(self.train, Source(population=datasets[self.train].title))
        sources = {self.train: first} | given
        described = beyond.sources | dict.fromkeys(beyond.collections)
        require("source or collection", [*beyond.ranked, *beyond.ablated, *beyond.divided], described)
        self.status = dict.fromkeys([*sources, self.test], "development") | {self.train: "run", self.test: "run"}
        for name in {*beyond.collections, *beyond.sources, *measured} - set(self.status):
            there = (data / str(datasets[name].folder)).is_dir() and beyond.sources.get(name, True)
            self.status[name] = "development" if there else "not run"
        self.status |= {name: "synthetic" for name in self.status if datasets[name].drawing}
        collections = [name for name in beyond.collections if self.status[name] != "not run"]
        not_run = [name for name in beyond.collections if name not in collections]
        self.sources = {name: source.model_dump() for name, source in sources.items()}
        self.unseen = unseen_by_each_model(self.train, sources, [self.test, *collections], beyond.scripts)
        self.cases = [row for name in [self.test, *sources, *collections] if (row := self._case(name))["models"]]
        self.cases += [
            self._case(name, script) for script in beyond.scripts for name in self.unseen.get(f"no-{script}", ())
        ]
        divided = self.test, *beyond.divided
        self.divided = [row for row in self.cases if row["dataset"] in divided and not row["condition"]]
        self.ablation_unseen = {**self.unseen.get(FOLDS[0], {}), self.train: FOLDS[0]} | dict.fromkeys(
            collections, EVERYBODY
        )
        self.ablated = [self._case(name) for name in beyond.ablated if name in self.ablation_unseen]
        in_tables = [name for name in measured if datasets[name].layouts], measured, plan.settings.ink.compared
        self.ink_status = {
            table: {name: self.status[name] for name in measured if name in names}
            for table, names in zip(INK_TABLES, in_tables, strict=True)
        }
        self.measured = [name for name in measured if self.status[name] != "not run"]
        self.roles = {"train": self.train, "test": self.test, "not_run": not_run, "sources": list(sources)}
        self.rows = [
            with_files({"dataset": name, "status": self.status[name], "method": method, "title": title})
            | {"language": "", "part": "", "setting": None}
            | ({"scores": scores_file(name, REFITTED)} if method == "default" else {})
            for name in [self.test, *beyond.ranked]
            for method, title in TITLES.items()
        ]

    def _case(self, dataset: str, script: str = "") -> dict[str, Any]:
        """A data set with the models that measure it, and the writers that each has not seen."""
        models = [f"no-{script}"] if script else [SHIPPED, *FOLDS]
        in_lines = dataset in self.plan.settings.beyond.within_layouts
        return {
            "dataset": dataset,
            "status": self.status[dataset],
            "condition": script and f"no-{script}",
            "title": dataset + " with layouts" * in_lines + ", script left out" * bool(script),
            "models": {MODEL.format(model=m): self.unseen[m] for m in models if dataset in self.unseen.get(m, ())},
            "statistics": STATISTICS.format(extent="lines" if in_lines else "whole", dataset=dataset),
            "in_lines": in_lines,
            "listing": listing_file(dataset),
            "corpus": CORPUS.format(dataset=dataset) if dataset in self.sources and not script else "",
        }

    def needed(self, cases: list[dict[str, Any]]) -> list[str]:
        files = [
            file for case in cases for file in (*case["models"], case["statistics"], case["listing"], case["corpus"])
        ]
        return sorted(set(files) - {""})

    def material(self, count: int | None = None) -> dict[str, list[str]]:
        names = list(self.sources)[:count]
        return {"corpora": [CORPUS.format(dataset=name) for name in names], "listings": [*map(listing_file, names)]}

    def model_without(self, dataset: str) -> str:
        """The first model that has seen none of the data set. A set that is no source gets the shipped one."""
        whole = [model for model, unseen in self.unseen.items() if unseen.get(dataset) == EVERYBODY]
        return MODEL.format(model=SHIPPED if dataset not in self.sources or not whole else whole[0])

    @plain_errors()
    def paper_recipe(self, _wildcards: Any) -> dict[str, Any]:
        settings, method = self.plan.settings, self.plan.methods["proposed+esvm"]
        recipe = method.model_dump(include=set(Stages.model_fields)) | {
            "points": settings.samplings[method.sampling],
            "descriptors": settings.ubm.descriptors_for.get(self.train, settings.ubm.descriptors),
            "iterations": settings.ubm.iterations,
            "complexities": settings.exemplars.complexities,
        }
        return PaperRecipe.checked(recipe).model_dump()
