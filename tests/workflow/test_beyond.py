"""The whole target on a few synthetic pages."""

from contextlib import chdir

import numpy as np
import pytest
import yaml

from workflows import ROOT, figures, snakemake
from writerid.arrays import load_arrays
from writerid.datasets.listing import read_listing
from writerid.files import read_csv
from writerid.ink.alterations import ALTERATIONS
from writerid.methods.model_file import load_method
from writerid.metrics.retrieval import retrieve

FEW = {"descriptors": 10_000, "iterations": 2}
BEYOND = yaml.safe_load((ROOT / "config/beyond.yaml").read_bytes())["beyond"]
MINIATURE = {
    "beyond": {
        "test": "synthetic",
        "sources": dict.fromkeys(BEYOND["sources"]),
        "population": "synthetic writers",
        "recipe": FEW,
    },
    "ubm": FEW,
    "datasets": {"synthetic": {"writers": 6}, "synthetic-train": {"writers": 12}},
}


@pytest.mark.long
def test_beyond_makes_a_model_and_reports_what_that_model_does(tmp_path):
    printed = snakemake(tmp_path, "beyond", config=MINIATURE)
    results = tmp_path / "results"
    assert "Report: results/beyond/report.html" in printed

    model, pages = load_method(results / "models/default.npz"), read_listing(results / "pages/synthetic.csv")
    stored = load_arrays(results / "scores/synthetic/default-refitted.npz")
    assert stored["pages"].tolist() == [page.page for page in pages]
    with chdir(tmp_path):
        samples = [model.encode(page.grey())[0] for page in pages[:5]]
        paper = load_method(results / "models/default.npz", "paper")
        theirs = [paper.encode(page.grey())[0] for page in pages[:5]]
    np.testing.assert_allclose(model.scores(samples, samples), stored["scores"][:5, :5], atol=1e-3)
    proposed = load_arrays(results / "scores/synthetic/proposed.npz")["scores"]
    np.testing.assert_allclose(paper.scores(theirs, theirs), proposed[:5, :5], atol=1e-4)

    mean_precision = retrieve(stored["scores"], np.array([page.writer for page in pages])).mean("mAP")
    assert figures(tmp_path, "beyond", "beyond")["synthetic", "default", "mAP"] == pytest.approx(
        mean_precision, abs=0.01
    )
    tables = {path.stem: read_csv(path) for path in (results / "beyond/tables").iterdir()}
    assert {row["status"] for row in tables["beyond"] if row["dataset"] == "wills"} == {"not run"}
    top1 = {(r["method"], r["condition"]): float(r["value"]) for r in tables["robustness"] if r["metric"] == "S-1"}
    assert len(top1) == 2 * len(ALTERATIONS) and top1["default", "600dpi"] > top1["proposed", "600dpi"]
    costs = {row["condition"]: float(row["value"]) for row in tables["evidence"] if row["metric"] == "Cllr"}
    assert costs["pages"] < 0.9 and costs["word"] > costs["pages"]

    divided = {row["metric"]: float(row["value"]) for row in tables["passages"]}
    assert divided["split"] < divided["change-found"] and divided["split-trials"] == len(pages)

    turned = {row["metric"]: float(row["value"]) for row in tables["upright"] if row["dataset"] == "synthetic"}
    assert turned["pages"] == len(pages) and turned["turned-come-upright"] > 75 and turned["upright-get-turned"] == 0
    assert {row["status"] for row in tables["ink"]} == {"not run"}
    assert {row["value"] for row in tables["stationery"] if row["metric"] == "writers"} == {"6.0"}

    report = (results / "beyond/report.html").read_text()
    assert model.version in report and report.count("<img") == 4 and "Not run" in report


def test_an_ablation_with_a_mistyped_key_stops_before_any_job(tmp_path):
    config = {"beyond": {"ablations": {"mine": {"title": "Mine", "whitening": {"rnak": 3}}}}}
    assert "rnak" in snakemake(tmp_path, "beyond", config=config, succeeds=False)
