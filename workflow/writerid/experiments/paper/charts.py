"""The papers' charts, from tables, scores and benchmarks."""

import csv
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import NormalDist
from typing import Any

import numpy as np

from writerid.arrays import Array
from writerid.experiments.paths import Params
from writerid.experiments.scored import Scored
from writerid.files import read_csv
from writerid.metrics.verification import error_rates, pair_scores
from writerid.report.plots import METHODS, colours_of, figure

Records = list[dict[str, str]]


def draw_figure(figure: str, chart: str, arguments: Sequence[Any]) -> None:
    """`chart` names a function here or among the illustrations, whose kernels are slow to import."""
    if chart in globals():
        return globals()[chart](figure, *arguments)
    from writerid.experiments.paper import illustrations

    getattr(illustrations, chart)(figure, *arguments)


def measured(table: str) -> Records:
    return [record for record in read_csv(table) if record["value"]]


def grouped(records: Sequence[Any], key: str) -> dict[str, list[Any]]:
    groups: dict[str, list[Any]] = {}
    for record in records:
        groups.setdefault(record[key], []).append(record)
    return groups


def numbers(records: Records, name: str) -> Array:
    return np.array([float(record[name] or "nan") for record in records])


def colour(row: Mapping[str, str]) -> str | None:
    """None leaves the choice to matplotlib. A swept method has its plain one's colour."""
    return colours_of(METHODS).get(row["method"].partition(".")[0])


def headline(path: str, table: str) -> None:
    methods = grouped(measured(table), "title")
    with figure(path, 7.5, 3.4) as axes:
        for shift, (title, records) in zip(np.linspace(-0.15, 0.15, len(methods)), methods.items(), strict=True):
            rows = np.arange(len(records)) + shift
            dots = axes.plot(numbers(records, "value"), rows, "o", color=colour(records[0]), label=title)[0]
            axes.hlines(rows, numbers(records, "low"), numbers(records, "high"), dots.get_color())
            axes.plot(numbers(records, "published"), rows, "kx")
        if any(record["published"] for record in records):
            axes.plot([], [], "kx", label="Published")
        axes.set_yticks(range(len(records)), [record["metric"] for record in records])
        axes.set(xlabel=f"Percent, on {records[0]['dataset']}", ylim=(len(records) - 0.5, -0.5))
        axes.legend(loc="upper left")


def sweep(axes: Any, records: Records, label: str) -> None:
    settings = numbers(records, "setting")
    axes.plot(settings, numbers(records, "value"), "o-", color=colour(records[0]))
    axes.fill_between(settings, numbers(records, "low"), numbers(records, "high"), color=colour(records[0]), alpha=0.15)
    axes.set(xscale="log", xlabel=label, ylabel=f"{records[0]['metric']} on {records[0]['dataset']}")
    axes.set_xticks(settings, [f"{setting:g}" for setting in settings])
    axes.minorticks_off()


def relevance(path: str, table: str) -> None:
    with figure(path, 6, 3.2) as axes:
        sweep(axes, measured(table), "Relevance factor r")


def negatives(path: str, table: str) -> None:
    with figure(path, 8.5, 3.2, columns=2) as panels:
        for axes, records in zip(panels, grouped(measured(table), "metric").values(), strict=True):
            sweep(axes, records, "Negatives")
        panels[1].set_ylim(0, 1.1 * panels[1].get_ylim()[1])


def benchmark_seconds(benchmark: str | Path) -> float:
    with Path(benchmark).open(newline="") as file:
        return float(next(csv.DictReader(file, delimiter="\t"))["s"])


def stage_times(path: str, dataset: str, stages: Mapping[str, Sequence[str]]) -> None:
    seconds = [sum(map(benchmark_seconds, benchmarks)) for benchmarks in stages.values()]
    with figure(path, 7, 2.8) as axes:
        axes.bar_label(axes.barh(list(stages), seconds), fmt="%.1f", padding=3)
        axes.invert_yaxis()
        axes.set_xlabel(f"Seconds, on {dataset}")


def soft_criterion(path: str, table: str) -> None:
    datasets = grouped(measured(table), "dataset")
    with figure(path, 6 * len(datasets), 3.4, columns=len(datasets), squeeze=False) as panels:
        for axes, (dataset, all_records) in zip(panels[0], datasets.items(), strict=True):
            for title, records in grouped(all_records, "title").items():
                ranks = [int(record["metric"][2:]) for record in records]
                axes.plot(ranks, numbers(records, "value"), "o-", color=colour(records[0]), label=title)
            axes.set(xlabel="k", ylabel=f"Soft Top-k on {dataset} (%)")
            axes.legend()


def probit(percent: Any) -> Array:
    return np.vectorize(NormalDist().inv_cdf)(np.clip(percent, 1e-4, 100 - 1e-4) / 100)


def verification(path: str, rows: Sequence[Params]) -> None:
    datasets, ticks = grouped(rows, "dataset"), [0.1, 1, 5, 20, 50]
    with figure(path, 10, 4.2 * len(datasets), len(datasets), 2, squeeze=False) as panels:
        for (roc, det), (dataset, its_rows) in zip(panels, datasets.items(), strict=True):
            for row in its_rows:
                scored = Scored.load(row["scores"], row["listing"])
                acceptance, rejection = error_rates(*pair_scores(scored.scores, scored.writers))
                roc.plot(acceptance, 100 - rejection, color=colour(row), label=row["title"])
                det.plot(probit(acceptance), probit(rejection), color=colour(row))
            roc.set(xscale="log", xlim=(0.01, 100), xlabel="False acceptance (%)", ylabel="True acceptance (%)")
            roc.set_xticks([0.01, 0.1, 1, 10, 100], ["0.01", "0.1", "1", "10", "100"])
            roc.set_title(f"ROC on {dataset}")
            roc.legend(loc="lower right", fontsize="small")
            limits = probit([0.02, 70])
            det.plot(limits, limits, "k:", linewidth=1)
            det.set(xlim=limits, ylim=limits, xlabel="False acceptance (%)", ylabel="False rejection (%)")
            det.set_title(f"DET on {dataset}")
            for axis in det.xaxis, det.yaxis:
                axis.set_ticks(probit(ticks), map(str, ticks))
