"""The figures of the target `beyond`."""

from collections.abc import Iterator

import numpy as np

from writerid.arrays import Array, load_arrays
from writerid.files import read_csv
from writerid.metrics.evidence import observed_ratios
from writerid.report.plots import colours_of, figure

LEGEND = {"default": "default", "proposed": "The paper's method"}


def draw_beyond_figure(picture: str, source: str, figure: str) -> None:
    {"tippett": tippett, "calibration": calibration}.get(figure, top1)(picture, source)


def top1(path: str, table: str) -> None:
    rows = [row for row in read_csv(table) if row["metric"] == "S-1"]
    titles = list(dict.fromkeys(row["title"] for row in rows))
    with figure(path, 8, 1.2 + 0.4 * len(titles)) as axes:
        for shift, (method, label) in zip((-0.2, 0.2), LEGEND.items(), strict=True):
            values = [float(row["value"]) for row in rows if row["method"] == method]
            bars = axes.barh(
                np.arange(len(titles)) + shift, values, 0.38, color=colours_of(LEGEND)[method], label=label
            )
            axes.bar_label(bars, fmt="%.1f", padding=3, fontsize="small")
        axes.set_yticks(range(len(titles)), titles)
        axes.set(xlim=(0, 108), ylim=(len(titles) - 0.5, -0.5), xlabel=f"Top-1 (%), {rows[0]['dataset']}")
        axes.figure.legend(loc="outside upper right", ncols=2)


def tippett(path: str, ratios: str) -> None:
    levels = np.linspace(-3.5, 3.5, 281)
    with figure(path, 8, 4.5) as axes:
        for number, (dataset, same, different) in enumerate(_sides(ratios)):
            for side, style, label in (same, "-", dataset), (different, "--", None):
                above = 100 * (1 - np.searchsorted(np.sort(side), levels) / len(side))
                axes.plot(levels, above, style, color=f"C{number}", label=label)
        axes.set(xlabel="log10 likelihood ratio", ylabel="Pairs with at least this ratio (%)")
        axes.set_title("Solid: the same writer. Dashed: different writers.")
        axes.figure.legend(loc="outside right center")


def calibration(path: str, ratios: str) -> None:
    with figure(path, 8, 4.5) as axes:
        axes.axline((0, 0), slope=1, color="0.7", linewidth=1)
        for dataset, same, different in _sides(ratios):
            axes.plot(*observed_ratios(same, different, np.arange(-3.25, 3.5, 0.5)), "o-", label=dataset)
        axes.set(xlabel="Stated log10 likelihood ratio", ylabel="Observed log10 likelihood ratio")
        axes.figure.legend(loc="outside right center")


def _sides(ratios: str) -> Iterator[tuple[str, Array, Array]]:
    different = load_arrays(ratios, "different/")
    return ((dataset, same, different[dataset]) for dataset, same in load_arrays(ratios, "same/").items())
