"""The inputs and parameters of the rules from descriptors to scores. `wildcards` are those of the asking rule."""

import math
from dataclasses import dataclass
from typing import Any

from writerid.datasets.sources import DataSources
from writerid.errors import InputError, plain_errors, too_many_dimensions
from writerid.experiments.methods import given_file
from writerid.experiments.paths import encodings_file, listing_file
from writerid.experiments.plan import Plan

MAX_THREADS = 8  # beyond this, the Python between the kernels is the limit
SIFT_DIMENSIONS = 128


@dataclass(frozen=True)
class StageWiring:
    plan: Plan
    data: DataSources

    def sample_file(self, train: str, method: str) -> str:
        return f"results/samples/{train}/{self.plan.sampling(method)}/seed{self.plan.seed(method)}.npy"

    @plain_errors()
    def background_file(self, dataset: str, method: str) -> str:
        return f"results/backgrounds/{self.plan.train(dataset, method)}/{self.plan.background(method)}.npz"

    def statistics_files(self, datasets: list[str], train: str, method: str) -> list[str]:
        """Or the files of the vectors, for a method that has no statistics."""
        if self.plan.kinds[method] != "statistics":
            for dataset in datasets:
                if self.plan.kinds[method] == "descriptors" and self.plan.train(dataset, method) != train:
                    raise InputError(f"The method {method} needs {dataset} under the UBM of {train}. Set its `train`.")
            return [encodings_file(dataset, method) for dataset in datasets]
        return [
            f"results/statistics/{dataset}/{train}/{self.plan.batch(dataset, train, method)}/{chunk}.npz"
            for dataset in datasets
            for chunk in range(self.plan.chunks(dataset))
        ]

    def validation_file(self, dataset: str, method: str) -> str:
        return "results/validation/{}/{}.csv".format(*self.plan.validation(dataset, method))

    def extractor(self, sampling: str, train: str = "") -> dict[str, Any]:
        extractor = self.plan.extractors[sampling]
        quick = extractor.get("kind") == "keypoint" and train and self.plan.settings.datasets[train].drawing
        return extractor | {"first_octave": 0} if quick else extractor

    def threads(self, sampling: str) -> int:
        extractor = self.extractor(
            sampling
        )  # cyvlfeat holds the interpreter's lock, and a plug-in may not allow threads
        return (
            1
            if "function" in extractor or extractor["backend"] == "vlfeat" or extractor["kind"] == "keypoint"
            else MAX_THREADS
        )

    @plain_errors()
    def background_settings(self, wildcards: Any) -> dict[str, Any]:
        method = self.plan.backgrounds[wildcards.background]
        wanted, sift = self.plan.methods[method], "function" not in self.extractor(self.plan.sampling(method))
        width = self.data.descriptor_width(wildcards.train) or (SIFT_DIMENSIONS if sift else math.inf)
        if wanted.projection != "none" and wanted.dimensions > width:
            raise InputError(too_many_dimensions(wanted.dimensions, int(width)))
        fitting = {"iterations": self.plan.settings.ubm.iterations, "seed": self.plan.seed(method)}
        return self.plan.methods[method].of_background() | fitting

    def backgrounds_of_batch(self, wildcards: Any) -> list[str]:
        names = self.plan.batch_backgrounds(wildcards.dataset, wildcards.train, wildcards.batch)
        return [f"results/backgrounds/{wildcards.train}/{name}.npz" for name in names]

    def sampling_of_batch(self, wildcards: Any) -> str:
        first = self.plan.batch_backgrounds(wildcards.dataset, wildcards.train, wildcards.batch)[0]
        return self.plan.sampling(self.plan.backgrounds[first])

    def encoding(self, wildcards: Any) -> dict[str, Any]:
        method = self.plan.methods[wildcards.method]
        return method.of_encoding() | {"plugin": self.plan.plugins.get(method.encoding)}

    def scoring(self, wildcards: Any) -> dict[str, Any]:
        method, seed = self.plan.methods[wildcards.method], self.plan.seed(wildcards.method)
        scorer = "dot" if method.model and method.scorer == "cosine" else method.scorer  # their lengths are meant
        own = {"scorer": scorer, "count": method.negative_count, "seed": seed, "bonus": method.across_alphabets}
        return own | {"encoding": self.encoding(wildcards)}

    @plain_errors()
    def given_file(self, wildcards: Any) -> str:
        return given_file(wildcards.method, self.plan.methods[wildcards.method], wildcards.dataset, self.plan.caller)

    def _ubm_file(self, train: str, method: str) -> str | list[str]:
        wanted = self.plan.kinds[method] == "statistics"
        return f"results/backgrounds/{train}/{self.plan.background(method)}.npz" if wanted else []

    @plain_errors()
    def encoding_inputs(self, wildcards: Any) -> dict[str, Any]:
        dataset, method = wildcards.dataset, wildcards.method
        train = self.plan.train(dataset, method)
        return {
            "background": self._ubm_file(train, method),
            "statistics": self.statistics_files([dataset], train, method),
        }

    @plain_errors()
    def scoring_inputs(self, wildcards: Any) -> dict[str, Any]:
        dataset, method, inputs = wildcards.dataset, wildcards.method, self.encoding_inputs(wildcards)
        if not self.plan.methods[method].needs_negatives:
            return inputs | {"negatives": [], "validation": []}
        train = self.plan.train(dataset, method)
        negatives = self.statistics_files(self.plan.negatives(dataset, method), train, method)
        return inputs | {"negatives": negatives, "validation": [self.validation_file(dataset, method)]}

    @plain_errors()
    def validation_inputs(self, wildcards: Any) -> dict[str, Any]:
        train, method, datasets = wildcards.train, wildcards.method, self.plan.settings.datasets.values()
        held_out = [each.validation for each in datasets if each.train == train and each.validation][:1]
        return {
            "background": self._ubm_file(train, method),
            "statistics": self.statistics_files([train], train, method),
            "listing": listing_file(train),
            "held_out": [*map(listing_file, held_out), *self.statistics_files(held_out, train, method)],
        }
