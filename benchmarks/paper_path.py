"""The paper's method: the Snakemake targets, one page, and the Exemplar-SVMs."""

import shlex
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import yaml

from measuring import Cost, measure
from writerid.config.experiments import Sampling
from writerid.datasets.listing import read_listing
from writerid.experiments.paper.charts import benchmark_seconds
from writerid.experiments.paper.statistics import store_statistics

ROOT = Path(__file__).parents[1]
Figures = Iterator[tuple[str, object]]


def run_target(target: str, data: Path, directory: Path, *options: str) -> Cost:
    workflow = ["--snakefile", ROOT / "Snakefile", "--directory", directory]
    return measure(["snakemake", target, *options, *workflow, "--config", f"data={data}"])


def gigabytes_in(folder: Path) -> float:
    """A file with several links counts once."""
    return sum({file.stat().st_ino: file.stat().st_size for file in folder.rglob("*") if file.is_file()}.values()) / 1e9


def target(name: str, data: Path, scratch: Path) -> Figures:
    cost = run_target(name, data, scratch)
    yield f"`{name}` from nothing", f"{cost}, {gigabytes_in(scratch):.2f} GB of disk"
    yield f"`{name}` with nothing to do", run_target(name, data, scratch)


def headline(data: Path, scratch: Path, baseline: str | None) -> Figures:
    run_target("headline", data, scratch / "warm-up")  # compiles the kernels, and brings the pages into memory
    cost, results = run_target("headline", data, scratch / "timed"), scratch / "timed/results"
    yield "`headline` from nothing", cost
    for rule in sorted((results / "benchmarks").iterdir(), key=lambda folder: folder.stat().st_mtime):
        yield f"- of which `{rule.name}`", f"{sum(map(benchmark_seconds, rule.rglob('*.tsv'))):.1f} s"
    yield "`headline` with nothing to do", run_target("headline", data, scratch / "timed")
    if baseline:
        theirs = measure(shlex.split(baseline))
        yield "The baseline", theirs
        yield "The baseline over `headline`", f"{theirs.seconds / cost.seconds:.1f} times"
    yield "1,000 Exemplar-SVMs", f"{np.load(results / 'scores/icdar2013/proposed+esvm.npz')['seconds']:.1f} s"
    one, two = (page_milliseconds(results, threads) for threads in (1, 2))
    yield "An ICDAR page from file to statistics", f"{one:.1f} ms on one core; two cores give {one / two:.2f} times one"


def page_milliseconds(results: Path, threads: int) -> float:
    listing, backgrounds = str(results / "pages/icdar2013.csv"), [str(next((results / "backgrounds").rglob("*.npz")))]
    contour = Sampling(**yaml.safe_load((ROOT / "config/config.yaml").read_text())["samplings"]["contour"]).model_dump()
    first_chunk = partial(store_statistics, listing, backgrounds, str(results / "timed.npz"), contour, "0")
    first_chunk(250, threads)
    start = time.perf_counter()
    first_chunk(1, threads)
    return 1000 * (time.perf_counter() - start) / len(read_listing(listing))
