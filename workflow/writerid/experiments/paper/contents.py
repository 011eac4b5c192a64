"""What goes into a target's tables, figures and report. `wildcards` are those of the asking rule."""

import re
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

from writerid.config.experiments import Stages
from writerid.errors import plain_errors
from writerid.experiments.paper.wiring import StageWiring
from writerid.experiments.paths import files_of, listing_file, scores_file, with_files

LEAD = "proposed+esvm"  # the method whose times and worst queries are shown
CHARTS_OF_TABLES = {"figure5": "relevance", "figure6": "negatives", "poster_soft": "soft_criterion"}


class Chart(NamedTuple):
    function: str  # in charts.py or illustrations.py
    files: list[str]
    arguments: list[Any]


class Contents:
    def __init__(self, stages: StageWiring) -> None:
        self.stages, self.plan, self.settings = stages, stages.plan, stages.plan.settings
        texts = {"__all__": {"title", "caption"}}
        self.captions = self.settings.model_dump(include={"tables": texts, "figures": texts})
        shown = {*Stages.model_fields, "seed", "backend", "enabled", "samplings", "ubm", "exemplars"}
        self.shown_settings = self.settings.model_dump(include=shown)

    def texts(self, wildcards: Any) -> dict[str, Any]:
        own = {"target": wildcards.target, "not_run": self.plan.not_run(wildcards.target), "gaps": self.settings.gaps}
        return self.captions | own | {"settings": self.shown_settings}

    def rows(self, target: str, table: str) -> list[dict[str, Any]]:
        rows = []
        for row in self.plan.rows(target, table):
            dataset = self.settings.datasets[row.dataset]
            status = "synthetic" if dataset.drawing else "subset" if dataset.subset else "run"
            if self._has_seen(row.method, row.dataset):
                status = "fitted on these writers"
            rows.append(with_files(asdict(row) | {"status": "not run" if row.missing else status}))
            if target == "study" and (baseline := self.settings.study.baseline) not in (None, row.method):
                rows[-1] |= {"baseline": baseline, "baseline_scores": scores_file(row.dataset, str(baseline))}
        return rows

    def _has_seen(self, method: str, dataset: str) -> bool:
        model, beyond = self.plan.methods[method].model, self.settings.beyond
        first = self.settings.datasets[beyond.test].train
        return dataset in {"shipped": [*beyond.sources], "refitted": [first], "best": [first]}.get(str(model), [])

    def claims(self, wildcards: Any) -> list[dict[str, Any]]:
        return [
            claim.model_dump()
            | {
                "listing": listing_file(claim.dataset),
                "compared": " against ".join(self._title(method) for method in (claim.first, claim.second)),
                "scores": [scores_file(claim.dataset, method) for method in (claim.first, claim.second) if ran],
            }
            for claim, ran in self.plan.claims(wildcards.target)
        ]

    def _title(self, method: str) -> str:
        name, _, change = method.partition(".") if method not in self.settings.methods else (method, "", "")
        return ", ".join(filter(None, [self.plan.methods[name].title, re.sub("[-_]", " ", change)]))

    def claim_files(self, wildcards: Any) -> list[str]:
        return sorted({file for c in self.claims(wildcards) if c["scores"] for file in (c["listing"], *c["scores"])})

    def chart(self, wildcards: Any) -> Chart:
        target, name, relevance = wildcards.target, wildcards.figure, self.settings.relevance
        if name == "figure1":
            return Chart("adaptation", [], [relevance])
        if name == "figure2":
            background = self.stages.background_file(self.plan.lead(target), "proposed")
            return Chart("stages", [background], [background, self.stages.extractor("contour"), relevance])
        if name == "figure4":
            listings = {self.settings.datasets[each].title: listing_file(each) for each in self.plan.pictured(target)}
            return Chart("sample_lines", list(listings.values()), [listings])
        if name == "figure7":
            times = self._benchmarks(self.plan.lead(target))
            return Chart("stage_times", sum(times.values(), []), [self.plan.lead(target), times])
        if name == "poster_verification":
            rows = [row for row in self.rows(target, name) if not row["missing"]]
            return Chart("verification", files_of(rows), [rows])
        table = f"results/{target}/tables/{self.settings.figures[name].table}.csv"
        return Chart(CHARTS_OF_TABLES.get(name, name), [table], [table])

    @plain_errors()
    def report_inputs(self, wildcards: Any) -> dict[str, Any]:
        target, lead = wildcards.target, self.plan.lead(wildcards.target)
        return {
            "tables": [f"results/{target}/tables/{table}.csv" for table in self.plan.tables(target)],
            "figures": [f"results/{target}/figures/{figure}.png" for figure in self.plan.figures(target)],
            "claims": [] if target == "headline" else [f"results/{target}/tables/claims.csv"],
            "lead": [scores_file(lead, LEAD), self.stages.validation_file(lead, LEAD), listing_file(lead)],
        }

    def _benchmarks(self, dataset: str) -> dict[str, list[str]]:
        stages, train = self.stages, self.plan.train(dataset, LEAD)

        def of(rule: str, *files: str) -> list[str]:
            return [Path("results/benchmarks", rule, *Path(f).parts[2:]).with_suffix(".tsv").as_posix() for f in files]

        return {
            "Sampling descriptors": of("sample_descriptors", stages.sample_file(train, LEAD)),
            "PCA and UBM": of("fit_background", stages.background_file(dataset, LEAD)),
            "Training pages to statistics": of("page_statistics", *stages.statistics_files([train], train, LEAD)),
            "Test pages to statistics": of("page_statistics", *stages.statistics_files([dataset], train, LEAD)),
            "Validating C": of("validate_complexity", stages.validation_file(dataset, LEAD)),
            "Encoding and Exemplar-SVMs": of("score_pages", scores_file(dataset, LEAD)),
        }
