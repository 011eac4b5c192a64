import numpy as np
import yaml

from workflows import ROOT, figures, snakemake
from writerid.experiments.publishing import publish
from writerid.files import read_csv


def test_it_ends_with_its_table_the_report_and_the_real_command(demo):
    ending = (demo / "printed.txt").read_text()[-1200:]
    for expected in "synthetic", "Proposed + E-SVM", str(demo / "results/demo/report.html"), "./run snakemake headline":
        assert expected in ending


def test_it_runs_every_method_and_they_differ(demo):
    methods = yaml.safe_load((ROOT / "config/experiments.yaml").read_text())["methods"]
    tables = [table.stem for table in (demo / "results/demo/tables").glob("*.csv") if table.stem != "claims"]
    ran = {method for table in tables for _, method, _ in figures(demo, "demo", table)}
    assert {name for name, changes in methods.items() if not {"train", "model"} & set(changes)} <= ran
    table1 = figures(demo, "demo", "table1")
    assert table1["synthetic-train", "sv2014", "mAP"] + 5 < table1["synthetic-train", "contour-whiten", "mAP"] < 99


def test_no_published_figure_stands_beside_a_synthetic_one(demo):
    assert {(row["status"], row["published"]) for row in read_csv(demo / "results/demo/tables/table4.csv")} == {
        ("synthetic", "")
    }


def test_the_exports_give_the_tables_figure(demo):
    stored, encoded = (np.load(demo / f"results/{kind}/synthetic/proposed.npz") for kind in ("scores", "encodings"))
    assert list(stored["pages"]) == list(encoded["pages"])
    assert np.allclose(encoded["encodings"] @ encoded["encodings"].T, stored["scores"], atol=1e-5)
    precisions = [float(row["AP"]) for row in read_csv(demo / "results/queries/synthetic/proposed.csv")]
    assert round(np.mean(precisions), 2) == figures(demo, "demo", "headline")["synthetic", "proposed", "mAP"]


def test_a_second_run_does_nothing(demo):
    assert "Nothing to be done" in snakemake(demo)


def test_a_changed_relevance_factor_reruns_no_descriptors(demo):
    planned = snakemake(demo, "--dry-run", "--config", "relevance=32")
    assert "rule score_pages" in planned
    assert not any(f"rule {rule}" in planned for rule in ("sample_descriptors", "fit_background", "page_statistics"))


def test_snakemakes_own_report_builds(demo, tmp_path):
    snakemake(demo, "--report", tmp_path / "report.html")
    assert "Relevance factor" in (tmp_path / "report.html").read_text()


def test_published_copies_leave_out_the_sample_lines(demo, tmp_path):
    publish(demo / "results/demo/report.html", tmp_path, {"tables": {}, "figures": {}})
    assert (tmp_path / "figures/figure5.png").exists() and not (tmp_path / "figures/figure4.png").exists()
    mean_ap = figures(demo, "demo", "headline")["synthetic", "proposed", "mAP"]
    assert f"**{mean_ap:.1f}**" in (tmp_path / "README.md").read_text()
