"""The inputs and parameters of the rules from descriptors to scores. `wildcards` are those of the asking rule."""

from dataclasses import dataclass
from typing import Any

from writerid.errors import plain_errors
from writerid.experiments.paths import listing_file
from writerid.experiments.plan import Plan

MAX_THREADS = 8  # beyond this, the Python between the kernels is the limit


@dataclass(frozen=True)
class StageWiring:
    plan: Plan

    def sample_file(self, train: str, method: str) -> str:
        return f"results/samples/{train}/{self.plan.methods[method].sampling}/seed{self.plan.seed(method)}.npy"

    @plain_errors()
    def background_file(self, dataset: str, method: str) -> str:
        return f"results/backgrounds/{self.plan.train(dataset, method)}/{self.plan.background(method)}.npz"

    def statistics_files(self, datasets: list[str], train: str, method: str) -> list[str]:
        return [
            f"results/statistics/{dataset}/{train}/{self.plan.batch(dataset, train, method)}/{chunk}.npz"
            for dataset in datasets
            for chunk in range(self.plan.chunks(dataset))
        ]

    def validation_file(self, dataset: str, method: str) -> str:
        return "results/validation/{}/{}.csv".format(*self.plan.validation(dataset, method))

    def extractor(self, sampling: str) -> dict[str, Any]:
        return self.plan.settings.samplings[sampling].model_dump() | {"backend": self.plan.settings.backend}

    def threads(self, sampling: str) -> int:
        extractor = self.extractor(sampling)  # cyvlfeat holds the interpreter's lock
        return 1 if extractor["backend"] == "vlfeat" or extractor["kind"] == "keypoint" else MAX_THREADS

    def background_settings(self, wildcards: Any) -> dict[str, Any]:
        method = self.plan.backgrounds[wildcards.background]
        fitting = {"iterations": self.plan.settings.ubm.iterations, "seed": self.plan.seed(method)}
        return self.plan.methods[method].of_background() | fitting

    def backgrounds_of_batch(self, wildcards: Any) -> list[str]:
        names = self.plan.batch_backgrounds(wildcards.dataset, wildcards.train, wildcards.batch)
        return [f"results/backgrounds/{wildcards.train}/{name}.npz" for name in names]

    def sampling_of_batch(self, wildcards: Any) -> str:
        first = self.plan.batch_backgrounds(wildcards.dataset, wildcards.train, wildcards.batch)[0]
        return self.plan.methods[self.plan.backgrounds[first]].sampling

    def scoring(self, wildcards: Any) -> dict[str, Any]:
        method, seed = self.plan.methods[wildcards.method], self.plan.seed(wildcards.method)
        return {"encoding": method.of_encoding(), "scorer": method.scorer, "count": method.negative_count, "seed": seed}

    def encoding_inputs(self, wildcards: Any) -> dict[str, Any]:
        dataset, method = wildcards.dataset, wildcards.method
        return {
            "background": self.background_file(dataset, method),
            "statistics": self.statistics_files([dataset], self.plan.train(dataset, method), method),
        }

    def scoring_inputs(self, wildcards: Any) -> dict[str, Any]:
        dataset, method, inputs = wildcards.dataset, wildcards.method, self.encoding_inputs(wildcards)
        if self.plan.methods[method].scorer == "cosine":
            return inputs | {"negatives": [], "validation": []}
        train = self.plan.train(dataset, method)
        negatives = self.statistics_files(self.plan.negatives(dataset, method), train, method)
        return inputs | {"negatives": negatives, "validation": [self.validation_file(dataset, method)]}

    def validation_inputs(self, wildcards: Any) -> dict[str, Any]:
        train, method, datasets = wildcards.train, wildcards.method, self.plan.settings.datasets.values()
        held_out = [each.validation for each in datasets if each.train == train and each.validation][:1]
        return {
            "background": f"results/backgrounds/{train}/{self.plan.background(method)}.npz",
            "statistics": self.statistics_files([train], train, method),
            "listing": listing_file(train),
            "held_out": [*map(listing_file, held_out), *self.statistics_files(held_out, train, method)],
        }
