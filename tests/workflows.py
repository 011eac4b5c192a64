"""Running the workflow as a user would."""

import json
import subprocess
from pathlib import Path

import pytest

from writerid.files import read_csv

ROOT = Path(__file__).parents[1]
SHARED_DATA = ROOT.parent / "shared/data"
needs_icdar = pytest.mark.skipif(not (SHARED_DATA / "icdar2013").is_dir(), reason="needs ../shared/data")

# `headline` on a few synthetic pages
SMALL = {
    "components": 16,
    "datasets": {"synthetic": {"writers": 6}, "synthetic-train": {"writers": 6}},
    "tables": {"headline": {"blocks": [{"dataset": "synthetic", "methods": ["proposed", "proposed+esvm"]}]}},
}


def command(directory, *arguments, config=None):
    directory.mkdir(parents=True, exist_ok=True)
    (directory / "config.json").write_text(json.dumps(config or {}))
    options = ["--snakefile", ROOT / "Snakefile", "--directory", directory, "--configfile", directory / "config.json"]
    return [str(part) for part in ("snakemake", *arguments, *options)]


def snakemake(directory, *arguments, config=None, succeeds=True, **options):
    """Returns all that was printed."""
    merged = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True, "timeout": 900, "cwd": ROOT}
    run = subprocess.run(command(directory, *arguments, config=config), **merged | options)
    assert (run.returncode == 0) == succeeds and "Traceback" not in run.stdout, run.stdout[-4000:]
    return run.stdout


def figures(directory, target, table):
    records = read_csv(directory / f"results/{target}/tables/{table}.csv")
    return {(r["dataset"], r["method"], r["metric"]): float(r["value"]) for r in records if r["value"]}
