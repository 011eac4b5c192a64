"""The data sets, files and parameters of the target `beyond`."""

from pathlib import Path
from typing import Any

from writerid.config.experiments import PaperRecipe, Stages
from writerid.errors import plain_errors
from writerid.experiments.paths import listing_file, with_files
from writerid.experiments.plan import Plan, require
from writerid.report.grids import BY_DATASET, Layout

TITLES = {
    "proposed": "The paper's method",
    "proposed+esvm": "The paper's method with Exemplar-SVMs",
    "default": "default",
    "best": "best (relies on the pen too)",
    "best+rerank": "best+rerank (uses the other pages)",
}
INK_TABLES = "ink", "upright", "layouts"
LAYOUTS: dict[str, Layout] = {
    "beyond": BY_DATASET,
    **dict.fromkeys(("robustness", "amounts"), (("dataset",), ("method", "metric"))),
    **dict.fromkeys(("evidence", "identification", "grouping"), ((), ("metric",))),
    **dict.fromkeys((*INK_TABLES, "stationery"), ((), ("metric",))),
    "ablation": BY_DATASET,
}
STATISTICS, RATIOS = "results/default/statistics/{dataset}.npz", "results/default/ratios.npz"
FIGURES = {name: f"results/beyond/tables/{name}.csv" for name in ("robustness", "amounts")}
FIGURES |= {"tippett": RATIOS, "calibration": RATIOS}


class BeyondWiring:
    def __init__(self, plan: Plan, data: Path) -> None:
        self.plan, beyond, datasets = plan, plan.settings.beyond, plan.settings.datasets
        measured = [*plan.settings.ink.measured, beyond.test]
        require("data set", [*measured, *beyond.collections], datasets)
        self.test, self.train = beyond.test, datasets[beyond.test].train
        self.status = dict.fromkeys([self.train, self.test], "run")
        for name in [*beyond.collections, *plan.settings.ink.measured]:
            self.status[name] = "development" if (data / str(datasets[name].folder)).is_dir() else "not run"
        self.status |= {name: "synthetic" for name in self.status if datasets[name].drawing}
        self.collections = [name for name in beyond.collections if self.status[name] != "not run"]
        not_run = [name for name in beyond.collections if name not in self.collections]
        in_tables = [name for name in measured if datasets[name].layouts], measured, plan.settings.ink.compared
        self.ink_status = {
            table: {name: self.status[name] for name in measured if name in names}
            for table, names in zip(INK_TABLES, in_tables, strict=True)
        }
        self.measured = [name for name in measured if self.status[name] != "not run"]
        self.roles = {"train": self.train, "test": self.test, "not_run": not_run}
        self.rows = [
            with_files({"dataset": name, "status": self.status[name], "method": method, "title": title})
            | {"language": "", "part": "", "setting": None}
            for name in [self.test, *beyond.collections]
            for method, title in TITLES.items()
        ]

    def files(self, datasets: list[str]) -> dict[str, list[str]]:
        statistics = [STATISTICS.format(dataset=name) for name in datasets]
        return {"statistics": statistics, "listings": [listing_file(name) for name in datasets]}

    @plain_errors()
    def recipes(self, _wildcards: Any) -> dict[str, Any]:
        settings, method = self.plan.settings, self.plan.methods["proposed+esvm"]
        recipe = method.model_dump(include=set(Stages.model_fields)) | {
            "points": settings.samplings[method.sampling],
            "descriptors": settings.ubm.descriptors_for.get(self.train, settings.ubm.descriptors),
            "iterations": settings.ubm.iterations,
            "complexities": settings.exemplars.complexities,
        }
        return {"default": settings.beyond.recipe.model_dump(), "paper": PaperRecipe.checked(recipe).model_dump()}
